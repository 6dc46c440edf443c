#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/kernels/views.hpp>
#include <gramsmith/framework/matrix_checks.hpp>
#include <gramsmith/projections/trace_norm_ball.hpp>

namespace gramsmith {

TraceNormBall::TraceNormBall(double radius) : radius_(radius) {
  if (std::isnan(radius) || radius < 0.0) {
    detail::reject("the trace-norm radius must be zero or more, but is ", radius);
  }
}

TraceNormBall TraceNormBall::default_for(const arma::mat& input) {
  return TraceNormBall{trace_norm(input) / 2};
}

void TraceNormBall::project_spectrum(arma::vec& eigenvalues) const {
  const arma::vec sizes = arma::sort(arma::abs(eigenvalues), "descend");
  if (arma::accu(sizes) <= radius_) {
    return;
  }
  double threshold = sizes.front() - radius_;
  for (arma::uword kept = 1; kept < sizes.n_elem && sizes[kept] > threshold; ++kept) {
    threshold += (sizes[kept] - threshold) / static_cast<double>(kept + 1);
  }
  eigenvalues -= arma::clamp(eigenvalues, -std::abs(threshold), std::abs(threshold));
}

double trace_norm(const arma::mat& matrix) {
  detail::require_square(matrix, "the matrix");
  return arma::norm(detail::eigenvalues((matrix + matrix.t()) / 2), 1);
}

}  // namespace gramsmith
