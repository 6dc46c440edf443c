#pragma once

#include <string_view>
#include <vector>

#include <armadillo>

#include <gramsmith/learners/affinities/missing_codes.hpp>

// Features have one row for each point.
namespace gramsmith {

enum class Scaling : unsigned char {
  /// The columns keep their units.
  given,
  /// Each column is divided by its range.
  range,
  /// Each column is divided by its standard deviation.
  deviation,
  /// Each row gets length 1, so that only its direction counts. Sparse features stay sparse.
  cosine
};

std::string_view to_string(Scaling scaling);

/// A map from features to coordinates, in which distances are Euclidean. Its steps are `codes`,
/// `weights`, and then the other members in order.
struct Metric {
  /// Only `cosine` is a step; the other scalings are in `scale`.
  Scaling scaling = Scaling::given;
  /// Each column is clamped between these, unless they are empty.
  arma::rowvec lowest{};
  arma::rowvec highest{};
  /// x becomes (x − center) ∘ scale.
  arma::rowvec center{};
  arma::rowvec scale{};
  /// x becomes x · axes, unless this is empty.
  arma::mat axes{};
  /// x becomes x / ‖x‖^power, with a power from 0 to 1.
  double power = 0.0;
  /// Each is replaced by its estimate.
  std::vector<MissingCode> codes{};
  /// For `cosine`: x becomes x ∘ weights, unless this is empty.
  arma::rowvec weights{};

  [[nodiscard]] arma::mat map(const arma::mat& features) const;
  [[nodiscard]] arma::mat map(const arma::sp_mat& features) const;
};

/// Points, and the metric that gave them their coordinates.
struct MappedPoints {
  Metric metric;
  arma::mat coordinates;
};

/// The scaling alone: nothing is clamped, and no dimension is dropped.
Metric plain_metric(const arma::mat& features, Scaling scaling);

namespace detail {

/// Gives `metric` its centre and scale, for the features as it clamps them.
void fit_scaling(Metric& metric, const arma::mat& features);

/// Refuses members that do not fit together.
void check_metric(const Metric& metric);

arma::mat dense_features(const arma::sp_mat& features);
// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it must not copy.
inline const arma::mat& dense_features(const arma::mat& features) { return features; }
arma::mat shorten_rows(arma::mat rows, double power);

}  // namespace detail

}  // namespace gramsmith
