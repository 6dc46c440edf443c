#include <algorithm>
#include <cmath>

#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {
namespace {

/// Far beyond any limit that matters at this scale, with ten digits left for the answer.
constexpr double probe_distance = 1e6;

/// Zeros, but for the first value.
arma::vec spike(arma::uword n, double height) {
  arma::vec values(n);
  values.front() = height;
  return values;
}

arma::vec image_in(const AnySet& set, arma::vec values) {
  project_spectrum(set, values);
  return values;
}

}  // namespace

std::optional<double> eigenvalue_floor(const AnySet& set, arma::uword n, double scale) {
  const double low = image_in(set, spike(n, -probe_distance * scale)).min();
  if (low == image_in(set, spike(n, -3 * probe_distance * scale)).min()) {
    return set.implies_psd ? std::max(low, 0.0) : low;
  }
  return set.implies_psd ? std::optional(0.0) : std::nullopt;
}

// The nonnegative vectors are mixes of zero and of spikes in any place.
bool holds_psd_cone(const AnySet& set, arma::uword n, double scale) {
  const auto holds = [&](const arma::vec& values) {
    return arma::accu(image_in(set, values) != values) == 0;
  };
  return set.convex && holds(arma::zeros(n)) && holds(spike(n, probe_distance * scale));
}

// With any point, such a set holds the one that has its mean in every place.
double trace_violation(const AnySet& set, arma::uword n, double trace) {
  const arma::vec even(n, arma::fill::value(trace / static_cast<double>(n)));
  return std::abs(arma::accu(image_in(set, even) - even));
}

// If a spike of height ±h projects to x, the normal there gives |λ_i| ≤ |x_1| + ‖x‖‖λ‖ / h for
// every feasible λ.
double spectral_norm_limit(const std::vector<const AnySet*>& sets, arma::uword n, double scale) {
  const double root = std::sqrt(static_cast<double>(n));
  const double height = probe_distance * scale;
  double largest = scale / root;
  for (const double sign : {-1.0, 1.0}) {
    const ProjectedSpectrum found = project_spectrum(sets, spike(n, sign * height), std::nullopt);
    if (!found.converged || 4 * root * arma::norm(found.values) > height) {
      return arma::datum::inf;
    }
    largest = std::max(largest, std::abs(found.values.front()));
  }
  return 2 * root * largest;
}

}  // namespace gramsmith::detail
