#include <gramsmith/framework/graphs/sparse_trace_norm.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/shrinkage.hpp>
#include <gramsmith/projections/trace_norm_ball.hpp>

namespace gramsmith {

TraceNormBall::TraceNormBall(double radius)
    : radius_(detail::checked_radius(radius, "the trace-norm radius")) {}

TraceNormBall TraceNormBall::default_for(const arma::mat& input) {
  return TraceNormBall{detail::default_radius(trace_norm(input), input)};
}

void TraceNormBall::project_spectrum(arma::vec& eigenvalues) const {
  detail::shrink_to_sum(eigenvalues, radius_);
}

double trace_norm(const arma::mat& matrix) {
  // Not arma::norm: OpenBLAS's dasum rounds differently with the address of its input.
  return arma::accu(
      arma::abs(detail::eigenvalues(detail::checked_symmetric_part(matrix, "the matrix"))));
}

template <std::same_as<arma::sp_mat> Sparse>
double trace_norm(const Sparse& matrix) {
  return detail::sparse_trace_norm(matrix).value;
}

template <std::same_as<arma::sp_mat> Sparse>
TraceNormBall TraceNormBall::default_for(const Sparse& input) {
  return TraceNormBall{detail::default_radius(trace_norm(input), input)};
}

template double trace_norm(const arma::sp_mat&);
template TraceNormBall TraceNormBall::default_for(const arma::sp_mat&);

}  // namespace gramsmith
