#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/cli/flags.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {
namespace {

std::string type_in_help(const Option& option) {
  if (!option.choices().empty()) {
    return concat("TEXT:{", boost::algorithm::join(option.choices(), ","), '}');
  }
  if (option.type() == OptionType::count) {
    return "UINT";
  }
  return option.type() == OptionType::number ? "FLOAT" : "TEXT";
}

/// Only a member that starts with a choice or a count has one.
std::string first_value_in_help(const Option& option) {
  const OptionValue value = option.first_value();
  if (const auto* count = std::get_if<std::uint64_t>(&value)) {
    return std::to_string(*count);
  }
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : "";
}

CLI::Option* add_table_flag(CLI::App& command, const Option& option, const std::string& help,
                            Settings& settings) {
  const std::string& letter = option.details.letter;
  const std::string names =
      concat(letter.empty() ? "" : concat('-', letter, ','), "--", option.name);
  if (option.type() == OptionType::flag) {
    return command.add_flag_callback(
        names, [option, &settings] { option.give_text(settings, "true"); }, help);
  }
  if (option.type() == OptionType::list) {
    return command
        .add_option_function<Texts>(
            names, [option, &settings](const Texts& items) { option.give(settings, items, ""); },
            help)
        ->delimiter(',')
        ->allow_extra_args(false);
  }
  const auto give = [option, &settings](const std::string& text) {
    // A script may pass an empty variable for a number that it does not mean to set.
    if (!text.empty() || option.type() != OptionType::number) {
      option.give_text(settings, text);
    }
  };
  return command.add_option_function<std::string>(names, give, help)
      ->type_name(type_in_help(option))
      ->default_str(first_value_in_help(option));
}

}  // namespace

CLI::Validator whole_number(std::uint64_t least) {
  return {[least](std::string& text) {
            const auto count = parse_count(text);
            if (!count || *count < least) {
              return concat("'", text, "' is not a whole number of ", least, " or more");
            }
            text = std::to_string(*count);
            return std::string();
          },
          ""};
}

void add_flags(CLI::App& command, Places place, Settings& settings) {
  for (const Option& option : options_in(place)) {
    const OptionDetails& details = option.details;
    // The few flags of predict need no headings.
    if (place != used_in::predict) {
      command.option_defaults()->group(option.group);
    }
    CLI::Option* flag = add_table_flag(command, option, option.help_in(place), settings);
    flag->required((details.required_in & place) != 0);
    if (!details.excludes.empty()) {
      flag->excludes("--" + details.excludes);
    }
    if (!details.opposite_help.empty()) {
      const auto turn_off = [option, &settings] { option.give_text(settings, "false"); };
      command.add_flag_callback("--no-" + option.name, turn_off, details.opposite_help)
          ->excludes(flag);
    }
  }
}

void add_input_files(CLI::App& command, Settings& settings) {
  command
      .add_option("input", settings.inputs,
                  "A table, an edge list, .npy, .npz, .mat, .mtx, ARFF, LIBSVM, GML or PHYLIP; "
                  "text may be gzipped, and - is standard input; FILE:VARIABLE picks a variable; "
                  "several for views or kernels")
      ->required();
}

}  // namespace gramsmith::detail
