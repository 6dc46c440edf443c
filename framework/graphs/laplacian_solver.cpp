#include <memory>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/elimination.hpp>
#include <gramsmith/framework/graphs/laplacian_solver.hpp>

namespace gramsmith::detail {
namespace {

/// With the diagonal as preconditioner. Each right side is a row here, so that one pass over the
/// weights serves them all.
arma::mat conjugate_gradients(const arma::sp_mat& weights, const arma::rowvec& diagonal,
                              const arma::mat& right) {
  const auto ratio = [](const arma::vec& above, const arma::vec& below) -> arma::vec {
    return above / (below + arma::conv_to<arma::vec>::from(below == 0.0));
  };
  arma::mat residual = right.t();
  arma::mat solution(arma::size(residual));
  arma::mat direction = residual.each_row() / diagonal;
  arma::vec size = arma::sum(residual % direction, 1);
  const arma::vec goal = 1e-22 * size;
  for (arma::uword step = 0; arma::any(size > goal) || size.has_nan(); ++step) {
    if (step > 1'000 + weights.n_rows) {
      reject("conjugate gradients did not converge: parts of the graph are too weakly linked");
    }
    direction.rows(arma::find(size <= goal)).zeros();
    const arma::mat image = direction.each_row() % diagonal - direction * weights;
    const arma::vec length = ratio(size, arma::sum(direction % image, 1));
    solution += direction.each_col() % length;
    residual -= image.each_col() % length;
    const arma::mat scaled = residual.each_row() / diagonal;
    const arma::vec next = arma::sum(residual % scaled, 1);
    direction = scaled + direction.each_col() % ratio(next, size);
    size = next;
  }
  return solution.t();
}

}  // namespace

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
  const arma::rowvec diagonal = arma::rowvec(arma::sum(weights)) + excess.t();
  return [weights, diagonal](const arma::mat& right) {
    return conjugate_gradients(weights, diagonal, right);
  };
}

}  // namespace gramsmith::detail
