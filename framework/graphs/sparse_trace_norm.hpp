#pragma once

#include <armadillo>

#include <gramsmith/framework/graphs/input_matrix.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {

struct MeasuredNorm {
  double value = 0.0;
  bool estimated = false;
};

/// Of the symmetric part. Components of up to `max_exact` nodes are decomposed, and larger ones
/// estimated by Lanczos quadrature on seeded random probes.
MeasuredNorm sparse_trace_norm(const arma::sp_mat& matrix,
                               arma::uword max_exact = max_direct_points);

/// The largest size of an eigenvalue of the symmetric part, from below, by power iteration.
double spectral_norm(const InputMatrix& matrix);

/// Half of the trace norm. Where one eigenvalue is over a quarter of that norm, as in a wide
/// Gaussian kernel, half would leave little else, so the radius also has room for it in full.
double default_radius(double trace_norm, const InputMatrix& matrix);

}  // namespace gramsmith::detail
