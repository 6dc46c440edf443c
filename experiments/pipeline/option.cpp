#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>

#include <gramsmith/experiments/pipeline/settings.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::string_view auto_count = "auto";

/// In words, what an option takes, unless `value` is that.
std::optional<std::string> wanted_instead(const Option& option, const OptionValue& value) {
  const auto unless = [](bool fits, const std::string& wanted) {
    return fits ? std::nullopt : std::optional(wanted);
  };
  const auto* count = std::get_if<std::uint64_t>(&value);
  const auto* text = std::get_if<std::string>(&value);
  const bool is_count = count != nullptr && *count >= option.details.least;
  const std::string counts = concat("a whole number of ", option.details.least, " or more");
  switch (option.type()) {
    case OptionType::flag:
      return unless(std::holds_alternative<bool>(value), "a Boolean, true or false");
    case OptionType::count:
      return unless(is_count, counts);
    case OptionType::count_or_auto:
      return unless(is_count || (text != nullptr && *text == auto_count), counts + ", or auto");
    case OptionType::number:
      return unless(std::holds_alternative<double>(value), "a number");
    case OptionType::list:
      return unless(std::holds_alternative<Texts>(value), "a list");
    case OptionType::text:
      break;
  }
  const Texts& choices = option.choices();
  if (choices.empty()) {
    return unless(text != nullptr, "a text");
  }
  return unless(text != nullptr && std::ranges::count(choices, *text) > 0,
                "one of " + boost::algorithm::join(choices, ", "));
}

/// A text that does not have the option's type stays a text.
OptionValue value_in_text(const Option& option, const std::string& text) {
  const char* const end = text.data() + text.size();
  switch (option.type()) {
    case OptionType::flag:
      return text == "true" || text == "false" ? OptionValue(text == "true") : text;
    case OptionType::count:
    case OptionType::count_or_auto: {
      std::uint64_t count = 0;
      const auto [stop, error] = std::from_chars(text.data(), end, count);
      return stop == end && error == std::errc() ? OptionValue(count) : lower_case(text);
    }
    case OptionType::number: {
      // Stored studies hold numbers that were rounded through long double.
      char* stop = nullptr;
      const auto number = static_cast<double>(std::strtold(text.c_str(), &stop));
      return stop == end && !text.empty() ? OptionValue(number) : text;
    }
    case OptionType::list: {
      Texts items;
      boost::algorithm::split(items, text, boost::algorithm::is_any_of(","));
      std::erase(items, "");
      return items;
    }
    case OptionType::text:
      break;
  }
  return option.choices().empty() ? text : lower_case(text);
}

}  // namespace

std::size_t index_of_name(const std::string& name, const Texts& valid, std::string_view what) {
  const auto found = std::ranges::find(valid, name);
  if (found == valid.end()) {
    reject("the ", what, ' ', excerpt(name), " is unknown; the valid ones are ",
           boost::algorithm::join(valid, ", "));
  }
  return static_cast<std::size_t>(found - valid.begin());
}

OptionType Option::type() const {
  return details.if_auto != nullptr ? OptionType::count_or_auto : field.type;
}

const Texts& Option::choices() const {
  return details.choices.empty() ? field.choices : details.choices;
}

std::string Option::json_name() const { return boost::algorithm::replace_all_copy(name, "-", "_"); }

std::string Option::python_name() const {
  return details.python_name.empty() ? json_name() : details.python_name;
}

std::string Option::help_in(Places place) const {
  const bool other = (details.other_in & place) != 0;
  const std::string& text = other && !details.other_help.empty() ? details.other_help : help;
  const std::string& value = other ? details.other_default : details.by_default;
  return value.empty() ? text : concat(text, " [", value, ']');
}

OptionValue Option::first_value() const { return field.get(Settings()); }

void Option::give(Settings& settings, const OptionValue& value, const std::string& shown) const {
  if (const auto wanted = wanted_instead(*this, value)) {
    reject(OptionName{name}, " must be ", *wanted, ", but is ", shown);
  }
  settings.given.push_back(name);
  if (details.if_auto != nullptr && std::holds_alternative<std::string>(value)) {
    settings.*details.if_auto = true;
  } else {
    field.set(settings, value);
  }
}

void Option::give_text(Settings& settings, const std::string& text) const {
  give(settings, value_in_text(*this, text), excerpt(text));
}

const std::vector<Option>& option_table() {
  static const std::vector<Option> table = [] {
    std::vector<Option> all;
    for (const auto& [group, options] : option_groups()) {
      for (const Option& option : options) {
        all.emplace_back(option).group = group;
      }
    }
    return all;
  }();
  return table;
}

std::vector<Option> options_in(Places places) {
  std::vector<Option> found;
  std::ranges::copy_if(option_table(), std::back_inserter(found),
                       [&](const Option& option) { return (option.places & places) != 0; });
  return found;
}

const Option& option_named(const std::string& name) {
  const auto found = std::ranges::find_if(option_table(), [&](const Option& option) {
    return option.name == name || option.details.letter == name;
  });
  if (found == option_table().end()) {
    throw std::logic_error("the option table lacks " + name);
  }
  return *found;
}

void settle_options(Settings& settings) {
  const auto is_given = [&](const std::string& name) {
    return std::ranges::count(settings.given, name) > 0;
  };
  for (const std::string& name : settings.given) {
    const OptionDetails& details = option_named(name).details;
    if (is_given(details.excludes)) {
      reject(OptionName{details.excludes}, " excludes ", OptionName{name}, ": give one, not both");
    }
  }
  if (settings.command == Command::cluster && !settings.clusters && !settings.counts_clusters) {
    if (!settings.resolution) {
      reject(OptionName{"k"}, " is required: give the number of clusters, or auto");
    }
    settings.counts_clusters = true;
  }
  if (settings.resolution &&
      (*settings.resolution <= 0.0 || !std::isfinite(*settings.resolution))) {
    reject(OptionName{"resolution"}, " must be a finite number above 0, but is ",
           *settings.resolution);
  }
  if (settings.counts_clusters) {
    // Until the graph is built, this is the least that there can be.
    settings.clusters = 1;
    settings.max_clusters = settings.max_clusters.value_or(default_most_clusters);
  } else if (settings.max_clusters || settings.resolution) {
    reject(settings.resolution ? OptionName{"resolution"} : OptionName{"max-clusters"}, " needs ",
           OptionName{"k", "auto"});
  }
}

}  // namespace gramsmith::detail
