#include <memory>

#include <gramsmith/framework/graphs/laplacian_solver.hpp>
#include <gramsmith/framework/linalg/conjugate_gradients.hpp>

namespace gramsmith::detail {

LinearSolver laplacian_solver(arma::mat weights, const arma::vec& excess) {
  return [factor = std::make_shared<DenseElimination>(std::move(weights), excess)](
             const arma::mat& right) { return factor->solve(right, arma::abs(right)); };
}

LinearSolver factorized_laplacian(const arma::sp_mat& weights, const arma::vec& excess,
                                  arma::uword max_core) {
  const auto outer = std::make_shared<SparseElimination>(weights, excess);
  if (outer->core().n_elem > max_core) {
    return nullptr;
  }
  return [outer, core = std::make_shared<DenseElimination>(outer->factor_core())](
             const arma::mat& right) { return outer->solve(right, *core); };
}

LinearSolver laplacian_solver(const arma::sp_mat& weights, const arma::vec& excess,
                              arma::uword max_core) {
  if (LinearSolver factorized = factorized_laplacian(weights, excess, max_core)) {
    return factorized;
  }
  const arma::vec diagonal = arma::rowvec(arma::sum(weights)).t() + excess;
  return [weights, diagonal](const arma::mat& right) {
    return solve_by_products(
        [&](const arma::mat& block) { return symmetric_times(weights, block); }, diagonal, right);
  };
}

}  // namespace gramsmith::detail
