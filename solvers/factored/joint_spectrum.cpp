#include <algorithm>

#include <gramsmith/solvers/factored/joint_spectrum.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>

namespace gramsmith::detail {

JointSpectrum::JointSpectrum(const Problem& problem, arma::uword n, double unit)
    : members_(spectral_members(problem, problem.plan.blocks.front().sets)),
      sets_(sets_at(problem, members_)),
      row_sum_(common_row_sum(
          problem, problem.of_kind(problem.plan.blocks.front().sets, SetKind::row_sums), n)),
      count_(row_sum_ ? n - 1 : n),
      unit_(unit) {}

std::optional<double> JointSpectrum::pinned() const {
  return row_sum_ ? std::optional(*row_sum_ / unit_) : std::nullopt;
}

ProjectedSpectrum JointSpectrum::project_all(const arma::vec& values) const {
  return over_unit(project_spectrum(sets_, unit_ * values, row_sum_));
}

ProjectedSpectrum JointSpectrum::corrections(const arma::vec& values) const {
  const arma::vec given = unit_ * values;
  return over_unit(
      without_idle_sets(sets_, given, row_sum_, project_spectrum(sets_, given, row_sum_)));
}

ProjectedSpectrum JointSpectrum::over_unit(ProjectedSpectrum found) const {
  found.values /= unit_;
  found.pin_correction /= unit_;
  for (arma::vec& correction : found.corrections) {
    correction /= unit_;
  }
  return found;
}

ProjectedSpectrum JointSpectrum::project_padded(const arma::vec& seen, double padding) const {
  arma::vec values(count_, arma::fill::value(padding));
  values.tail(seen.n_elem) = seen;
  return project_all(values);
}

std::optional<arma::vec> JointSpectrum::project(const arma::vec& seen, double padding) const {
  // Sorted here, the values need no sorting for each set in each sweep.
  const arma::uvec order = arma::stable_sort_index(seen);
  const ProjectedSpectrum found = project_padded(seen(order), padding);
  arma::vec projected(seen.n_elem);
  projected(order) = found.values.tail(seen.n_elem);
  return found.converged ? std::optional(projected) : std::nullopt;
}

std::optional<double> JointSpectrum::threshold(const arma::vec& seen, double low) const {
  const arma::vec sorted = arma::sort(seen);
  const auto vanishes = [&](double padding) {
    const ProjectedSpectrum trial = project_padded(sorted, padding);
    return trial.converged && trial.values.front() == 0.0;
  };
  const ProjectedSpectrum first = project_padded(sorted, low);
  if (!first.converged || first.values.front() != 0.0) {
    return std::nullopt;
  }
  // It lies between the last value that vanishes and the first that does not.
  const arma::uword dropped = arma::accu(first.values.tail(sorted.n_elem) == 0.0);
  double high = dropped < sorted.n_elem ? sorted[dropped] : sorted.back() + (sorted.back() - low);
  if (dropped > 0 && vanishes(sorted[dropped - 1])) {
    low = sorted[dropped - 1];
  }
  for (int halving = 0; halving < 10; ++halving) {
    const double middle = (low + high) / 2;
    (vanishes(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace gramsmith::detail
