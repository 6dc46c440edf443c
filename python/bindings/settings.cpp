#include <map>

#include "bindings.hpp"

namespace gramsmith::detail {
namespace {

template <class Value>
OptionValue cast_or_unset(nb::handle given) {
  Value value{};
  return nb::try_cast(given, value) ? OptionValue(value) : OptionValue();
}

/// It is unset if the parameter has another type than the option.
OptionValue value_of_parameter(const Option& option, nb::handle given) {
  switch (option.type()) {
    case OptionType::flag:
      return cast_or_unset<bool>(given);
    case OptionType::count:
      return cast_or_unset<std::uint64_t>(given);
    case OptionType::count_or_auto:
      return nb::isinstance<nb::str>(given) ? cast_or_unset<std::string>(given)
                                            : cast_or_unset<std::uint64_t>(given);
    case OptionType::number:
      return cast_or_unset<double>(given);
    case OptionType::list:
      return cast_or_unset<Texts>(given);
    case OptionType::text:
      break;
  }
  return cast_or_unset<std::string>(given);
}

Places estimator_of(Command command) {
  if (command == Command::cluster) {
    return used_in::clustering;
  }
  return command == Command::classify ? used_in::classifier : used_in::transformer;
}

/// The name, the type, the default and the help of each that an estimator has.
nb::list describe_parameters(const std::string& command) {
  const Texts types{"flag", "count", "count", "number", "text", "list"};
  const Places place = estimator_of(enum_named<Command>(command));
  nb::list parameters;
  for (const Option& option : options_in(place)) {
    const OptionValue first = option.first_value();
    const auto* on = std::get_if<bool>(&first);
    parameters.append(
        nb::make_tuple(option.python_name(), types.at(static_cast<std::size_t>(option.type())),
                       on != nullptr ? nb::cast(*on) : nb::none(), option.help_in(place)));
  }
  return parameters;
}

}  // namespace

std::string as_parameter(const OptionName& option) {
  // Python says these in other ways than by a parameter of the option's name.
  static const std::map<std::pair<std::string, std::string>, std::string> phrases{
      {{"kind", ""}, "affinity= and metric="},
      {{"kind", "similarity"}, "affinity='precomputed'"},
      {{"kind", "distance"}, "metric='precomputed'"},
      {{"pairs", ""}, "pairs="},
      {{"labels", ""}, "known labels"},
      {{"history", ""}, "callback="},
      {{"constraints", "trace=3"}, "Trace(3)"}};
  if (const auto phrase = phrases.find({option.name, option.value}); phrase != phrases.end()) {
    return phrase->second;
  }
  return concat(option_named(option.name).python_name(), '=',
                option.value.empty() ? "" : concat('\'', option.value, '\''));
}

Settings read_parameters(const nb::dict& parameters) {
  Settings settings;
  settings.speller = as_parameter;
  settings.command = enum_named<Command>(nb::cast<std::string>(parameters["command"]));
  if (parameters.contains("kind")) {
    settings.kind = enum_named<DataKind>(nb::cast<std::string>(parameters["kind"]));
  }
  for (Option& option : options_in(estimator_of(settings.command))) {
    // Python turns this choice into a kind, but a complaint must list it.
    if (option.name == "affinity") {
      option.field.choices.insert(option.field.choices.begin(), "precomputed");
    }
    if (const nb::object given = parameters.get(option.python_name().c_str(), nb::none());
        !given.is_none()) {
      option.give(settings, value_of_parameter(option, given), nb::repr(given).c_str());
    }
  }
  // A callback sees each iteration, as the command's history does.
  if (!parameters.get("callback", nb::none()).is_none()) {
    settings.given.emplace_back("history");
  }
  settle_options(settings);
  return settings;
}

void bind_settings(nb::module_& module) {
  module.def("parameters", describe_parameters);
  module.def("method_names", method_names);
}

Labels labels_of_codes(nb::handle codes, std::vector<std::string> names) {
  std::vector<std::optional<arma::uword>> classes;
  for (const arma::sword code : copy_vector<arma::ivec>(codes)) {
    classes.push_back(code < 0 ? std::nullopt : std::optional<arma::uword>(code));
    while (std::ssize(names) <= code) {
      names.push_back(std::to_string(names.size()));
    }
  }
  return {std::move(classes), std::move(names)};
}

arma::ivec codes_of_labels(const Labels& labels) {
  arma::ivec codes(labels.size());
  for (arma::uword point = 0; point < codes.n_elem; ++point) {
    const auto label = labels[point];
    codes[point] = label ? static_cast<arma::sword>(*label) : -1;
  }
  return codes;
}

}  // namespace gramsmith::detail
