#include <algorithm>

#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/experiments/frontend/term.hpp>
#include <gramsmith/experiments/pipeline/named_methods.hpp>
#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::detail {
namespace {

struct Choice {
  const CatalogueItem* item;
  Term term;
};

Choice choose(const std::string& text, bool as_objective) {
  const OptionName flag{as_objective ? "objective" : "constraints"};
  const auto items = as_objective ? catalogue_objectives() : catalogue_sets();
  const auto others = as_objective ? catalogue_sets() : catalogue_objectives();
  const Term term = Term::parse(text);
  const auto item = std::ranges::find(items, term.name, &CatalogueItem::name);
  if (item == items.end()) {
    if (std::ranges::count(others, term.name, &CatalogueItem::name) > 0) {
      reject(flag, ": ", term.name, " belongs in ",
             OptionName{as_objective ? "constraints" : "objective"});
    }
    std::string names;
    for (const CatalogueItem& valid : items) {
      names += concat(names.empty() ? "" : ", ", valid.name);
    }
    reject(flag, ": '", term.name, "' is unknown; the valid names are ", names,
           " (see gramsmith list)");
  }
  if (!item->takes_value() && term.value) {
    reject(flag, ": write ", item->name, " without a value");
  }
  if (item->takes_value() &&
      (term.value ? term.value->empty() : item->parameters.front().must_be_written())) {
    reject(flag, ": write ", item->name, item->usage());
  }
  return {&*item, term};
}

std::vector<Choice> choices_of(const Settings& settings) {
  std::vector<Choice> choices;
  choices.reserve(settings.constraints.size() + 1);
  for (const std::string& text : settings.constraints) {
    choices.push_back(choose(text, false));
  }
  if (settings.objective) {
    choices.push_back(choose(*settings.objective, true));
  }
  return choices;
}

}  // namespace

std::vector<std::string> constraint_files(const Settings& settings) {
  std::vector<std::string> files;
  for (const auto& [item, term] : choices_of(settings)) {
    if (term.value) {
      files.push_back(term.file_and_number().first);
    }
  }
  return files;
}

std::vector<ChosenPart> listed_parts(const Settings& settings) {
  std::vector<ChosenPart> parts;
  for (const Choice& choice : choices_of(settings)) {
    parts.push_back(catalogue_part(
        *choice.item, choice.term.value.has_value(), [choice](const PartContext& context) {
          const auto& parameters = choice.item->parameters;
          const bool takes_bound = parameters.size() > 1 && parameters.front().is_file();
          return std::make_unique<TermParameters>(context, choice.term, takes_bound);
        }));
  }
  return parts;
}

Method method_of(const Settings& settings) {
  return chosen_method(settings, listed_parts(settings));
}

}  // namespace gramsmith::detail
