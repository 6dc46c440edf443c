#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/conjugate_gradients.hpp>

namespace gramsmith::detail {

arma::mat solve_by_products(const BlockProduct& times, const arma::vec& diagonal,
                            const arma::mat& right, double tolerance) {
  const arma::vec inverse = 1.0 / arma::vec(diagonal).replace(0.0, arma::datum::inf);
  const auto precondition = [&](const arma::mat& residual, arma::mat& result) {
    result = residual.each_col() % inverse;
  };
  ConjugateGradients<arma::mat> cg;
  cg.start(right, precondition);
  const arma::rowvec goal = tolerance * tolerance * cg.energy;
  for (arma::uword step = 0; arma::any(cg.energy > goal) || cg.energy.has_nan(); ++step) {
    if (step > 1'000 + right.n_rows || cg.energy.has_nan()) {
      reject("conjugate gradients did not converge: parts of the graph are too weakly linked");
    }
    cg.search.cols(arma::find(cg.energy <= goal)).zeros();
    cg.image = cg.search.each_col() % diagonal - times(cg.search);
    cg.step(cg.curvature(), precondition);
  }
  return std::move(cg.solution);
}

}  // namespace gramsmith::detail
