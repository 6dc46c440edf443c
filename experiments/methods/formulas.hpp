#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <gramsmith/experiments/methods/combination.hpp>
#include <gramsmith/solvers/alternation/rounds.hpp>

namespace gramsmith::detail {

/// A block of an alternation, beside that of the graph.
struct ChosenBlock {
  std::string_view name;
  std::function<AnyBlock(const PartContext&)> make;
  std::vector<NamedWeight> weights{};
  /// Whether an ablation may leave it out.
  bool is_optional = true;
};

/// A published method that is solved from its parts, so that `--param` can set their weights.
struct Formula {
  std::string_view name;
  /// Of its alias.
  Problem (*outline)();
  /// Those of its parts that are not the catalogue's plain ones.
  std::vector<ChosenPart> parts;
  InputForm takes = InputForm::dense_graph;
  MethodTraits traits{};
  EdgeRule edges{};
  /// If it alternates. The outline and the parts are then those of its graph.
  std::vector<ChosenBlock> blocks{};
};

inline ChosenPart weighted_term(std::string_view term, const NamedWeight& weight) {
  return times_named_weight(default_part(term), weight);
}

/// Those that are one solve for a symmetric graph.
std::vector<Formula> symmetric_formulas();
/// Those whose graph is directed, or that alternate.
std::vector<Formula> clustering_formulas();

/// All of them.
std::span<const Formula> formulas();

/// Null if no formula has this name.
const Formula* formula_named(std::string_view name);

}  // namespace gramsmith::detail
