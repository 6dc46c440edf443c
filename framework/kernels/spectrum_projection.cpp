#include <algorithm>

#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/kernels/spectrum_projection.hpp>

namespace gramsmith::detail {
namespace {

constexpr int max_sweeps = 5'000;

}  // namespace

void project_spectrum(const AnySet& set, arma::vec& values) {
  const arma::uvec order = arma::stable_sort_index(values);
  arma::vec sorted = values(order);
  set.project_spectrum(sorted);
  if (sorted.n_elem != values.n_elem || !sorted.is_finite()) {
    reject("project_spectrum of the set ", set.name, " must leave ", values.n_elem,
           " finite values");
  }
  values(order) = sorted;
}

ProjectedSpectrum project_spectrum(const std::vector<const AnySet*>& sets, const arma::vec& values,
                                   std::optional<double> pinned) {
  arma::vec point = pinned ? arma::vec(arma::join_cols(values, arma::vec{*pinned})) : values;
  std::vector<arma::vec> corrections(sets.size(), arma::vec(point.n_elem));
  const double input_scale = arma::norm(point, "inf");
  double rounding = 0.0;
  bool converged = false;
  for (int sweep = 0; sweep < max_sweeps && !converged; ++sweep) {
    // When no set moves the point, it lies in all of them and the corrections are its normals.
    double movement = 0.0;
    for (std::size_t k = 0; k < sets.size(); ++k) {
      const arma::vec shifted = point + corrections[k];
      arma::vec projected = shifted;
      project_spectrum(*sets[k], projected);
      movement = std::max(movement, arma::norm(projected - point, "inf"));
      corrections[k] = shifted - projected;
      point = projected;
    }
    if (pinned) {
      movement = std::max(movement, std::abs(point.back() - *pinned));
      point.back() = *pinned;
    }
    rounding = 1e-13 * std::max(input_scale, arma::norm(point, "inf"));
    converged = movement <= rounding || (sets.size() == 1 && !pinned);
  }
  point.clean(rounding);
  return {point.head(values.n_elem), corrections, converged};
}

}  // namespace gramsmith::detail
