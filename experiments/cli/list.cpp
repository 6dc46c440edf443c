#include <iomanip>

#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/data/sources.hpp>
#include <gramsmith/experiments/methods/catalogue.hpp>
#include <gramsmith/experiments/methods/named_methods.hpp>
#include <gramsmith/experiments/results/build_facts.hpp>
#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::detail {

ExitCode run_list(const Console& console) {
  const auto row = [&](const std::string& name, const auto&... rest) {
    console.out << concat("  ", std::left, std::setw(32), name, rest..., '\n');
  };
  console.out << "Sets, for --constraints A,B,…\n";
  for (const CatalogueItem& set : catalogue_sets()) {
    row(concat(set.name, set.usage()), std::setw(11), set.kind, set.formula);
  }
  console.out << "\nTerms, for --objective \"A + 0.01 * B + …\"\n";
  for (const CatalogueItem& objective : catalogue_objectives()) {
    row(concat(objective.name, objective.usage()), objective.formula);
  }
  console.out << "\nMaps, for a term or a set as in squared-norm(laplacian)\n";
  for (const auto& [map, formula] : catalogue_maps()) {
    row(map.name, formula);
  }
  console.out << "\nMethods, for --method, with the names for --param in brackets\n";
  for (const std::string& name : method_names()) {
    row(name, describe_method(name));
  }
  console.out << "\nData sets, for fetch and a study's source\n";
  for (const DataSource& source : data_sources()) {
    row(source.key, source.title, ". ", source.credit);
  }
  console.out << "\nExperiments, for reproduce\n";
  for (const ShippedStudy& study : shipped_studies()) {
    console.out << "  " << study.name << '\n';
  }
  return ExitCode::done;
}

}  // namespace gramsmith::detail
