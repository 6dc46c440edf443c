#include <boost/algorithm/string/replace.hpp>

#include <gramsmith/experiments/study_files/entries.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t most_settings = 1000;

/// One list of sets is a single choice, and a list of such lists a sweep.
Texts constraint_choices(const StudyTable& table) {
  const auto values = table.values("constraints");
  const auto joined = [&](const auto& items) {
    std::string text;
    for (const toml::node& item : items) {
      text += concat(text.empty() ? "" : ",", table.spelling("constraints", item));
    }
    return text;
  };
  if (!std::ranges::all_of(values, &toml::node::is_array)) {
    const toml::node& value = *table.find("constraints");
    return {value.is_array() ? joined(*value.as_array()) : table.spelling("constraints", value)};
  }
  Texts choices;
  for (const toml::node* value : values) {
    if (choices.emplace_back(joined(*value->as_array())).empty()) {
      table.refuse("constraints",
                   "a list of constraints is empty; for no set, add the method none");
    }
  }
  return choices;
}

/// A key with the values that it takes in turn. `param` is one such for each of its names.
struct SweepAxis {
  std::string key;
  Texts choices;
};

void add_weight_axes(const StudyTable& table, const toml::node& weights,
                     std::vector<SweepAxis>& axes) {
  if (!weights.is_table()) {
    table.refuse("param", "param must be a table, as in param = { lambda = [0.01, 0.1] }");
  }
  const StudyTable names = table.tables("param", "").front();
  for (const auto& [name, values] : *weights.as_table()) {
    SweepAxis& axis = axes.emplace_back(SweepAxis{"param", {}});
    for (const std::string& value :
         names.spellings(StudyTable::canonical(std::string(name.str())))) {
      axis.choices.push_back(concat(name.str(), '=', value));
    }
  }
}

std::vector<SweepAxis> axes_of(const StudyTable& table, const Texts& keys) {
  std::vector<SweepAxis> axes;
  for (const auto& [key, value] : table.entries()) {
    if (std::ranges::count(keys, key) == 0) {
      continue;
    }
    if (key == "param") {
      add_weight_axes(table, *value, axes);
    } else {
      axes.push_back(
          {key, key == "constraints" ? constraint_choices(table) : table.spellings(key)});
    }
  }
  return axes;
}

/// The axes of one key are adjacent, and their choices make up its list.
void add_choice(const std::string& key, const std::string& choice, SweepPoint& point) {
  if (!point.values.empty() && point.values.back().first == key) {
    point.values.back().second += ',' + choice;
  } else {
    point.values.emplace_back(key, choice);
  }
}

std::string label_of_choice(const std::string& key, const std::string& choice) {
  if (key == "param") {
    return choice;
  }
  return key == "constraints" ? boost::algorithm::replace_all_copy(choice, ",", " + ")
                              : concat(key, '=', choice);
}

Swept::value_type swept_choice(const std::string& key, const std::string& choice) {
  const std::size_t equals = choice.find('=');
  return key == "param" ? std::pair(choice.substr(0, equals), choice.substr(equals + 1))
                        : std::pair(key, choice);
}

}  // namespace

std::vector<SweepPoint> sweep(const StudyTable& table, const Texts& keys) {
  std::vector<SweepPoint> points(1);
  for (const auto& [key, choices] : axes_of(table, keys)) {
    if (points.size() * choices.size() > most_settings) {
      table.refuse(key, "the lists of this table make over ", most_settings, " settings; split it");
    }
    for (const SweepPoint& before : std::exchange(points, {})) {
      for (const std::string& choice : choices) {
        SweepPoint& point = points.emplace_back(before);
        add_choice(key, choice, point);
        if (choices.size() > 1) {
          point.label += (point.label.empty() ? "" : ", ") + label_of_choice(key, choice);
          point.swept.push_back(swept_choice(key, choice));
        }
      }
    }
  }
  return points;
}

Texts keys_in(Places place, Texts keys) {
  std::ranges::transform(options_in(place), std::back_inserter(keys), &Option::name);
  return keys;
}

Settings settings_from(const SweepPoint& point, const StudyTable& table) {
  Settings settings;
  settings.speller = as_key;
  try {
    for (const auto& [key, value] : point.values) {
      option_named(key).give_text(settings, value);
    }
    settle_options(settings);
  } catch (const OptionError& error) {
    table.refuse(error.message().subject(), error.message());
  }
  return settings;
}

}  // namespace gramsmith::detail
