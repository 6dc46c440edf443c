#include <boost/algorithm/string/replace.hpp>

#include <gramsmith/experiments/frontend/flags.hpp>
#include <gramsmith/experiments/study/recipes.hpp>
#include <gramsmith/experiments/study_files/sweep.hpp>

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

Texts choices_for(const StudyTable& table, const std::string& key) {
  if (key == "constraints") {
    return constraint_choices(table);
  }
  Texts choices;
  for (const toml::node* value : table.values(key)) {
    choices.push_back(table.spelling(key, *value));
  }
  return choices;
}

void add_as_flag(const CLI::App& app, const std::string& key, const std::string& value,
                 const StudyTable& table, Texts& arguments) {
  const std::string flag = concat("--", key);
  if (app.get_option(flag)->get_expected_min() > 0) {
    arguments.push_back(concat(flag, '=', value));
  } else if (value == "true") {
    arguments.push_back(flag);
  } else if (value != "false") {
    table.refuse(key, key, " must be true or false");
  } else if (const std::string opposite = concat("--no-", key);
             app.get_option_no_throw(opposite) != nullptr) {
    arguments.push_back(opposite);
  }
}

}  // namespace

std::vector<SweepPoint> sweep(const StudyTable& table, const Texts& keys) {
  std::vector<SweepPoint> points(1);
  for (const StudyTable::Entry& entry : table.entries()) {
    if (std::ranges::count(keys, entry.key) == 0) {
      continue;
    }
    const Texts choices = choices_for(table, entry.key);
    if (points.size() * choices.size() > most_settings) {
      table.refuse(entry.key, "the lists of this table make over ", most_settings,
                   " settings; split it");
    }
    for (const SweepPoint& before : std::exchange(points, {})) {
      for (const std::string& choice : choices) {
        SweepPoint& point = points.emplace_back(before);
        point.values.emplace_back(entry.key, choice);
        if (choices.size() > 1) {
          point.label += concat(point.label.empty() ? "" : ", ",
                                entry.key == "constraints"
                                    ? boost::algorithm::replace_all_copy(choice, ",", " + ")
                                    : concat(entry.key, '=', choice));
        }
      }
    }
  }
  return points;
}

Texts method_keys() {
  Settings unused;
  CLI::App app;
  app.set_help_flag();
  add_method_options(app, unused);
  add_solver_options(app, unused);
  Texts keys;
  for (const CLI::Option* option : std::as_const(app).get_options()) {
    keys.push_back(option->get_lnames().front());
  }
  return keys;
}

Settings settings_from(const SweepPoint& point, const StudyTable& table) {
  Settings settings;
  CLI::App app;
  for (const auto add : {add_input_options, add_method_options, add_learner_options,
                         add_cut_options, add_solver_options}) {
    add(app, settings);
  }
  Texts arguments;
  for (const auto& [key, value] : point.values) {
    add_as_flag(app, key, value, table, arguments);
  }
  try {
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    const std::string message = error.what();
    const auto named = std::ranges::find_if(point.values, [&](const auto& given) {
      return message.find(concat("--", given.first)) != std::string::npos;
    });
    table.refuse(named == point.values.end() ? "" : named->first, as_keys(message, table.place()));
  }
  return settings;
}

}  // namespace gramsmith::detail
