#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/projections/fantope.hpp>

namespace gramsmith {

Fantope::Fantope(double k) : k_(detail::checked_radius(k, "the k of fantope")) {}

void Fantope::project_spectrum(arma::vec& eigenvalues) const {
  const auto excess = [&](double shift) {
    const arma::vec kept = arma::clamp(eigenvalues - shift, 0.0, 1.0);
    return arma::accu(kept) - k_;
  };
  // The excess falls as θ grows, and is linear between these kinks.
  const arma::vec kinks = arma::sort(arma::join_cols(eigenvalues - 1.0, eigenvalues));
  const double* after = std::partition_point(kinks.begin() + 1, kinks.end() - 1,
                                             [&](double kink) { return excess(kink) > 0.0; });
  const double before = *std::prev(after);
  const double drop = excess(before) - excess(*after);
  const double shift = drop > 0.0 ? before + ((*after - before) * excess(before) / drop) : before;
  eigenvalues = arma::clamp(eigenvalues - shift, 0.0, 1.0);
}

void Fantope::check_points(arma::uword points) const {
  if (k_ > static_cast<double>(points)) {
    detail::reject("the k of fantope must be at most the ", points, " points, but is ", k_);
  }
}

}  // namespace gramsmith
