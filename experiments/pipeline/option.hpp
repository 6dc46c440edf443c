#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <gramsmith/experiments/pipeline/message.hpp>
#include <gramsmith/framework/base/text.hpp>

// What describes an option. The table of them is in settings.hpp.
namespace gramsmith::detail {

struct Settings;

/// An enum whose values have names: `names_of` lists them, in the order of the enumerators.
template <class Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) { names_of(value); };

template <NamedEnum Enum>
std::string enum_name(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

/// The place of `name` among the `valid` ones. Refuses any other as an unknown `what`.
std::size_t index_of_name(const std::string& name, const Texts& valid, std::string_view what);

template <NamedEnum Enum>
Enum enum_named(const std::string& name, std::string_view what = "value") {
  return static_cast<Enum>(index_of_name(name, names_of(Enum{}), what));
}

enum class OptionType : unsigned char { flag, count, count_or_auto, number, text, list };

/// It is empty if the option is not set. An enum's value is its name.
using OptionValue = std::variant<std::monostate, bool, std::uint64_t, double, std::string, Texts>;

/// The member of `Settings` that holds an option, with its type erased.
class OptionField {
 public:
  template <class Member>
  OptionField(Member Settings::* member)  // NOLINT(google-explicit-constructor): for the table.
      : get([member](const Settings& settings) { return value_of(settings.*member); }),
        set([member](Settings& settings, const OptionValue& value) {
          assign(settings.*member, value);
        }) {
    describe(Member{});
  }

  OptionType type = OptionType::text;
  /// The valid texts, if not any will do.
  Texts choices;
  std::function<OptionValue(const Settings&)> get;
  std::function<void(Settings&, const OptionValue&)> set;

 private:
  template <class Value>
  using Stored = std::conditional_t<std::is_integral_v<Value> && !std::is_same_v<Value, bool>,
                                    std::uint64_t, Value>;

  template <class Value>
  void describe(const std::optional<Value>& /*member*/) {
    describe(Value{});
  }

  template <class Value>
  void describe([[maybe_unused]] const Value& member) {
    if constexpr (std::is_enum_v<Value>) {
      choices = names_of(member);
    } else if constexpr (std::is_same_v<Value, bool>) {
      type = OptionType::flag;
    } else if constexpr (std::is_arithmetic_v<Value>) {
      type = std::is_integral_v<Value> ? OptionType::count : OptionType::number;
    } else if constexpr (std::is_same_v<Value, Texts>) {
      type = OptionType::list;
    }
  }

  template <class Value>
  static OptionValue value_of(const std::optional<Value>& member) {
    return member ? value_of(*member) : OptionValue();
  }

  template <class Value>
  static OptionValue value_of(const Value& member) {
    if constexpr (std::is_enum_v<Value>) {
      return names_of(member).at(static_cast<std::size_t>(member));
    } else {
      return OptionValue(std::in_place_type<Stored<Value>>, member);
    }
  }

  template <class Value>
  static void assign(std::optional<Value>& member, const OptionValue& value) {
    assign(member.emplace(), value);
  }

  template <class Value>
  static void assign(Value& member, const OptionValue& value) {
    if constexpr (std::is_enum_v<Value>) {
      member = enum_named<Value>(std::get<std::string>(value));
    } else {
      member = std::get<Stored<Value>>(value);
    }
  }
};

/// A set of the places where an option can be given.
using Places = unsigned;

namespace used_in {
// The commands.
inline constexpr Places forge = 1U << 0U;
inline constexpr Places cluster = 1U << 1U;
inline constexpr Places classify = 1U << 2U;
inline constexpr Places predict = 1U << 3U;
inline constexpr Places ablate = 1U << 4U;
// The tables of a study file.
inline constexpr Places study_data = 1U << 5U;
inline constexpr Places study_graph = 1U << 6U;
inline constexpr Places study_method = 1U << 7U;
inline constexpr Places study_learner = 1U << 8U;
// Python's estimators.
inline constexpr Places transformer = 1U << 9U;
inline constexpr Places clustering = 1U << 10U;
inline constexpr Places classifier = 1U << 11U;

inline constexpr Places single_runs = forge | cluster | classify;
inline constexpr Places estimators = transformer | clustering | classifier;
inline constexpr Places all_readers = single_runs | predict | ablate | study_data;
inline constexpr Places all_graphs = single_runs | ablate | study_graph | estimators;
inline constexpr Places all_methods = single_runs | ablate | study_method | estimators;
inline constexpr Places all_learners = classify | study_learner | classifier;
}  // namespace used_in

/// When a study's manifest holds an option.
enum class Recorded : unsigned char {
  /// A later release's option then leaves the manifest of a stored study as it is.
  unless_default,
  always,
  never
};

/// What giving an option means to the default method of `cluster` and `classify`.
enum class ForDefaultMethod : unsigned char {
  nothing,
  asks_for_nlk,
  asks_for_factor,
  has_no_effect
};

/// What only some options need.
struct OptionDetails {
  /// For the help, where the pipeline fills in the default. Any other is the member's first value.
  std::string by_default{};
  /// These commands have `other_default`, and `other_help` unless that is empty.
  Places other_in = 0;
  std::string other_default{};
  std::string other_help{};
  /// Of a flag that can also be turned off, as --no-NAME.
  std::string opposite_help{};
  std::string letter{};
  /// If it is not the name with underscores.
  std::string python_name{};
  /// Of a count.
  std::uint64_t least = 1;
  /// Of a count that may be "auto": the member that is then set.
  bool Settings::* if_auto = nullptr;
  /// In place of the field's.
  Texts choices{};
  Places required_in = 0;
  /// The name of an option that stands earlier in the table.
  std::string excludes{};
  ForDefaultMethod for_default_method = ForDefaultMethod::nothing;
  Recorded recorded = Recorded::unless_default;
  /// The report does not list the files that a command writes.
  bool is_output = false;
};

struct Option {
  /// The flag without its dashes, which is the key of a study file too.
  std::string name;
  OptionField field;
  Places places;
  std::string help;
  OptionDetails details{};
  /// Its heading in a command's help.
  std::string group{};

  [[nodiscard]] OptionType type() const;
  [[nodiscard]] const Texts& choices() const;
  /// With underscores, as in a report and a manifest.
  [[nodiscard]] std::string json_name() const;
  [[nodiscard]] std::string python_name() const;
  /// With the default in brackets.
  [[nodiscard]] std::string help_in(Places place) const;
  /// What `Settings` holds if the option is not given.
  [[nodiscard]] OptionValue first_value() const;

  /// Sets what the user gave. Refuses a value of another type or out of range, and calls it
  /// `shown`.
  void give(Settings& settings, const OptionValue& value, const std::string& shown) const;
  /// The same, from the text of a flag or a key. Commas separate the items of a list.
  void give_text(Settings& settings, const std::string& text) const;
};

const std::vector<Option>& option_table();

/// Those that can be given in one of the `places`.
std::vector<Option> options_in(Places places);

/// By its name or its letter.
const Option& option_named(const std::string& name);

/// Once all options are given, refuses those that exclude each other.
void settle_options(Settings& settings);

}  // namespace gramsmith::detail
