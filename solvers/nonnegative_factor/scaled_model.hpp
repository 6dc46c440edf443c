#pragma once

#include <cstdint>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/padded_rows.hpp>
#include <gramsmith/solvers/nonnegative_factor/factor_model.hpp>
#include <gramsmith/solvers/nonnegative_factor/sparse_rows.hpp>

namespace gramsmith::detail {

/// A model as the descent works on it. Its rows are ordered for the cache, and its numbers are
/// scaled to about 1, which single precision needs and which makes the run free of units.
template <class Real>
struct ScaledModel {
  /// `warm` is empty, or a nonnegative factor to start from.
  ScaledModel(const FactorModel& model, const arma::mat& warm);

  /// The factor in the model's own units and order, with its trace within the bounds.
  [[nodiscard]] arma::mat unscaled(const PaddedRows<Real>& factor) const;

  arma::uword width;
  /// Each point's row.
  std::vector<std::uint32_t> places{};
  /// The model's G and T are these multiples of ours.
  double graph_unit = 1.0;
  double target_unit = 1.0;
  /// −T, and about its spectral norm.
  SparseRows<Real> pulls{};
  double pull_norm = 0.0;
  double curvature = 0.0;
  Interval trace{};
  arma::vec row_sums{};
  /// The descent takes it over.
  PaddedRows<Real> start{0, 0};
};

}  // namespace gramsmith::detail
