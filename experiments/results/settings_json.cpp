#include <gramsmith/experiments/results/settings_json.hpp>

namespace gramsmith::detail {
namespace {

struct ValueAsJson {
  Json operator()(std::monostate /*unset*/) const { return nullptr; }
  Json operator()(const auto& value) const { return value; }
};

}  // namespace

Json options_of(const Settings& settings) {
  Json json{{"inputs", settings.inputs}};
  for (const Option& option : option_table()) {
    if (!option.details.is_output) {
      json[option.json_name()] = std::visit(ValueAsJson{}, option.field.get(settings));
    }
  }
  return json;
}

Json recorded_options(const Settings& settings, Places places) {
  Json json = Json::object();
  for (const Option& option : options_in(places)) {
    const OptionValue value = option.field.get(settings);
    const Recorded when = option.details.recorded;
    if (when == Recorded::always ||
        (when == Recorded::unless_default && value != option.first_value())) {
      json[option.json_name()] = std::visit(ValueAsJson{}, value);
    }
  }
  return json;
}

}  // namespace gramsmith::detail
