#include <algorithm>
#include <cmath>

#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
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

}  // namespace

arma::mat relevant_input(const AnyObjective& objective, const arma::mat& input) {
  if (objective.squared_distance || !objective.entrywise) {
    return input;
  }
  arma::mat relevant =
      prox_of(objective, input, arma::zeros(arma::size(input)), 1.0 / objective.curvature.typical);
  std::ranges::transform(relevant, input, relevant.begin(),
                         [](double pulled, double entry) { return pulled == 0.0 ? 0.0 : entry; });
  return relevant;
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

}  // namespace gramsmith::detail
