#include <algorithm>
#include <cmath>

#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/solvers/admm/probes.hpp>

namespace gramsmith::detail {
namespace {

arma::mat prox_of(const AnyObjective& objective, const arma::mat& input, arma::mat point,
                  double step) {
  if (!objective.entrywise) {
    objective.matrix_prox(point, step, input);
    return point;
  }
  for (arma::uword j = 0; j < point.n_cols; ++j) {
    objective.column_prox(j, step, input.colptr(j) + j, {point.colptr(j) + j, point.n_rows - j});
  }
  mirror_lower(point, point);
  return point;
}

double distance_from_zero(const Problem& problem, std::size_t member, arma::uword n) {
  const AnySet& set = problem.sets[member];
  if (set.kind == SetKind::row_sums) {
    return row_shift_norm(row_shift(tabulate_row_sums(set, n)));
  }
  if (set.kind == SetKind::spectral) {
    arma::vec values(n);
    set.project_spectrum(values);
    return arma::norm(values);
  }
  arma::mat point(n, n);
  if (set.kind == SetKind::general) {
    set.project(point);
  } else {
    EntryBounds(problem, {member}, n).clamp(point);
  }
  return arma::norm(point, "fro");
}

}  // namespace

arma::mat heeded_input(const AnyObjective& objective, const arma::mat& input) {
  if (objective.squared_distance || !objective.entrywise) {
    return input;
  }
  arma::mat heeded =
      prox_of(objective, input, arma::zeros(arma::size(input)), 1.0 / objective.curvature.typical);
  std::ranges::transform(heeded, input, heeded.begin(),
                         [](double pulled, double entry) { return pulled == 0.0 ? 0.0 : entry; });
  return heeded;
}

double objective_slope(const Problem& problem, const arma::mat& input, const arma::mat& graph,
                       double penalty) {
  arma::mat move = prox_of(problem.objective, input, graph, 1.0 / penalty);
  move -= graph;
  const double whole = arma::norm(move, "fro");
  const bool has_rows = !problem.of_kind(problem.all(), SetKind::row_sums).empty();
  const double absorbed = has_rows ? row_shift_norm(row_shift(arma::sum(move).t())) : 0.0;
  return penalty *
         std::sqrt(std::max((whole - absorbed) * (whole + absorbed), 1e-12 * whole * whole));
}

double least_feasible_norm(const Problem& problem, arma::uword n) {
  double least = 0.0;
  for (const std::size_t member : problem.all()) {
    // A projection that scales its point may have no answer for zero.
    least = std::fmax(least, distance_from_zero(problem, member, n));
  }
  return least;
}

}  // namespace gramsmith::detail
