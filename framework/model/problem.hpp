#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/model/curvature.hpp>
#include <gramsmith/framework/model/plan.hpp>

// A planned problem with its types erased, so that the numerics are compiled once. Calls go out a
// column or a matrix at a time; the work on each entry is inlined on the far side.
namespace gramsmith::detail {

/// A set of any kind. Only the member of its kind is filled.
struct AnySet : SetTraits {
  std::string name;
  /// Whether it stands for where the objective is finite, and is none of the user's sets.
  bool is_domain = false;
  /// Tightens the bounds of a column's entries from the diagonal down.
  std::function<void(arma::uword column, std::span<double> lower, std::span<double> upper)>
      narrow{};
  /// The same bounds for one entry. An objective's domain has none.
  std::function<Interval(arma::uword i, arma::uword j)> bounds{};
  std::function<void(arma::vec&)> project_spectrum{};
  std::function<double(arma::uword)> row_sum{};
  std::function<void(arma::mat&)> project{};
};

/// An objective with one of its two proximal maps.
struct AnyObjective : ObjectiveTraits {
  std::string name;
  Curvature curvature{};
  std::function<double(const arma::mat& graph, const arma::mat& input)> value{};
  /// Acts on a column's entries from the diagonal down.
  std::function<void(arma::uword column, double step, const double* input, std::span<double>)>
      column_prox{};
  std::function<void(arma::mat&, double step, const arma::mat& input)> matrix_prox{};

  /// Whichever of the two it has, on a whole symmetric matrix.
  [[nodiscard]] arma::mat prox(arma::mat point, double step, const arma::mat& input) const;
};

struct Problem {
  AnyObjective objective;
  std::vector<AnySet> sets{};
  Plan plan{};

  [[nodiscard]] bool convex_sets() const;
  [[nodiscard]] bool convex() const { return objective.convex && convex_sets(); }

  [[nodiscard]] Members all() const;

  /// Whether the spectral block has row sums that the graph step could impose as well.
  [[nodiscard]] bool may_share_rows() const;

  [[nodiscard]] Members of_kind(const Members& members, SetKind kind) const;

  /// "a", "a and b", "a, b and c".
  [[nodiscard]] std::string names(const Members& members) const;

  /// The plan in words, a line for each step.
  [[nodiscard]] std::string describe() const;

  /// Makes the plan, once the objective and the sets are in.
  void replan(bool fused);
};

/// The n sums that a row-sum set asks for.
arma::vec tabulate_row_sums(const AnySet& set, arma::uword n);

}  // namespace gramsmith::detail
