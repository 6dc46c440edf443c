#include <algorithm>
#include <cmath>

#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/solvers/admm/iterates.hpp>

namespace gramsmith::detail {

arma::mat relevant_input(const AnyObjective& objective, const arma::mat& input) {
  if (objective.squared_distance || !objective.entrywise) {
    return input;
  }
  arma::mat relevant =
      objective.prox(arma::zeros(arma::size(input)), 1.0 / objective.curvature.typical, input);
  std::ranges::transform(relevant, input, relevant.begin(),
                         [](double pulled, double entry) { return pulled == 0.0 ? 0.0 : entry; });
  return relevant;
}

double objective_slope(const Problem& problem, const arma::mat& input, const arma::mat& graph,
                       double penalty) {
  arma::mat move = problem.objective.prox(graph, 1.0 / penalty, input);
  move -= graph;
  const double whole = arma::norm(move, "fro");
  const bool has_rows = !problem.of_kind(problem.all(), SetKind::row_sums).empty();
  const double absorbed = has_rows ? row_shift_norm(row_shift(arma::sum(move).t())) : 0.0;
  return penalty *
         std::sqrt(std::max((whole - absorbed) * (whole + absorbed), 1e-12 * whole * whole));
}

}  // namespace gramsmith::detail
