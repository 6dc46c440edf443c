#include <gramsmith/experiments/methods/answers.hpp>
#include <gramsmith/experiments/methods/named_methods.hpp>
#include <gramsmith/experiments/results/settings_json.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::detail {
namespace {

std::string valid_text_for(const Option& option) {
  if (!option.choices().empty()) {
    return option.choices().back();
  }
  return option.type() == OptionType::flag ? "true" : "7";
}

TEST_CASE("each option sets a member of its own") {
  for (const Option& option : option_table()) {
    CAPTURE(option.name);
    Settings settings;
    option.give_text(settings, valid_text_for(option));
    for (const Option& other : option_table()) {
      CHECK((other.field.get(settings) != other.first_value()) == (other.name == option.name));
    }
    CHECK(options_of(settings).contains(option.json_name()) != option.details.is_output);
  }
}

// One key more would keep every stored study from resuming.
TEST_CASE("a manifest records only these options while they have their defaults") {
  CHECK(
      as_text(recorded_options({}, ~Places{0})) ==
      R"({"class_mass":false,"method":"","adapt_alpha":false,"algorithm":"fused","time_limit":null})");
}

TEST_CASE("an error keeps its options while it gains a prefix, and a user's dashes are none") {
  Message message;
  try {
    naming_file("a --b.csv",
                [] { reject(OptionName{"drop"}, " needs ", OptionName{"kind", "edges"}); });
  } catch (const InputError& error) {
    CHECK(std::string(error.what()) == "a --b.csv: --drop needs --kind edges");
    message = Message(error);
  }
  CHECK(message.subject() == "drop");
  CHECK(message.spell(as_key) == "a --b.csv: drop needs kind = \"edges\"");
}

TEST_CASE("an unknown learner or method is an error") {
  Settings settings;
  CHECK_REJECTS(option_named("learner").give_text(settings, "poison"), "must be one of gfhf, ");
  CHECK_REJECTS(make_classifier(WeightedGraph(test::cliques(2, 2)), settings), "no classifier");
  settings.method = "nkl";
  CHECK_REJECTS(chosen_method(settings, {}), "the method 'nkl' is unknown");
}

}  // namespace
}  // namespace gramsmith::detail
