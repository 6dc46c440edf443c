#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <gramsmith/experiments/pipeline/combination.hpp>

namespace gramsmith::detail {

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
};

std::span<const Formula> formulas();

/// Null if no formula has this name.
const Formula* formula_named(std::string_view name);

}  // namespace gramsmith::detail
