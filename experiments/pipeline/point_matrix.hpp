#pragma once

#include <span>
#include <string>

#include <gramsmith/experiments/pipeline/input.hpp>

// The squared distances, the covariance or the inner products of the points, for a method that
// takes no graph.
namespace gramsmith::detail {

struct PointMatrix {
  arma::mat values;
  /// What it was computed from, in a few words.
  std::string source;
};

/// `data` is a view whose graph is built, with the `metrics` that this learned.
PointMatrix point_matrix_of_view(const Dataset& data, std::span<const MappedPoints> metrics,
                                 const Settings& settings, InputForm form, std::size_t views);

/// "covariance" and so on.
std::string_view name_of_matrix(InputForm form);

PointMatrix point_matrix_of_similarity(const arma::mat& similarity, InputForm form);

/// The squared distances between points that have these inner products.
arma::mat distances_in_kernel(const arma::mat& kernel);

/// A point without variance keeps its zero row.
arma::mat correlations(const arma::mat& covariance);

}  // namespace gramsmith::detail
