#include <iomanip>

#include <gramsmith/experiments/cli/catalogue.hpp>
#include <gramsmith/experiments/cli/list.hpp>
#include <gramsmith/experiments/cli/methods.hpp>
#include <gramsmith/framework/errors.hpp>

namespace gramsmith::detail {

ExitCode run_list(const Console& console) {
  const auto row = [&](const std::string& name, const auto&... rest) {
    console.out << concat("  ", std::left, std::setw(32), name, rest..., '\n');
  };
  console.out << "Sets, for --constraints A,B,…\n";
  for (const CatalogueItem& set : catalogue_sets()) {
    row(concat(set.name, set.usage), std::setw(11), set.kind, set.formula);
  }
  console.out << "\nObjectives, for --objective\n";
  for (const CatalogueItem& objective : catalogue_objectives()) {
    row(concat(objective.name, objective.usage), objective.formula);
  }
  console.out << "\nMethods, for --method\n";
  for (const std::string& name : method_names()) {
    row(name, describe_method(name));
  }
  return ExitCode::done;
}

}  // namespace gramsmith::detail
