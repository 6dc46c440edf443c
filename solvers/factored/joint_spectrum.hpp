#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {

/// The spectral block's sets, for eigenvalues of which only the top ones of each component are
/// seen. Values go in and come out over `unit`.
class JointSpectrum {
 public:
  JointSpectrum(const Problem& problem, arma::uword n, double unit);

  /// The spectral sets, in the order of `ProjectedSpectrum::corrections`.
  [[nodiscard]] const Members& members() const { return members_; }

  /// The eigenvalue that row sums give the constant vector.
  [[nodiscard]] std::optional<double> pinned() const;

  /// Takes the values in any order, with `padding` for all the unseen ones. Returns nothing if
  /// the projection failed.
  [[nodiscard]] std::optional<arma::vec> project(const arma::vec& seen, double padding) const;

  /// How large the unseen values may be without changing the projection, searched from `low` up.
  /// Returns nothing if `low` is too large already.
  [[nodiscard]] std::optional<double> threshold(const arma::vec& seen, double low) const;

  [[nodiscard]] ProjectedSpectrum project_all(const arma::vec& values) const;

  /// The same, with no correction for a set that the others make needless.
  [[nodiscard]] ProjectedSpectrum corrections(const arma::vec& values) const;

 private:
  [[nodiscard]] ProjectedSpectrum over_unit(ProjectedSpectrum found) const;
  [[nodiscard]] ProjectedSpectrum project_padded(const arma::vec& seen, double padding) const;

  Members members_;
  std::vector<const AnySet*> sets_;
  std::optional<double> row_sum_;
  arma::uword count_;
  double unit_;
};

}  // namespace gramsmith::detail
