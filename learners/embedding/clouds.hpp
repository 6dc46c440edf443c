#pragma once

#include <optional>

#include <armadillo>

#include <gramsmith/learners/embedding/gap_scores.hpp>

// A cloud is a group of points that does not divide further. It may be round or a long curve.
namespace gramsmith::detail {

inline constexpr arma::uword least_counted_points = 4;

/// For up to `most` clusters. Trims the fragments that the cuts show. The graph must have
/// `least_counted_points` distinct points.
GapScores scores_without_fragments(TrimmedGraph& trimmed, arma::uword most);

/// The number of clouds, if the graph is one or clearly falls into several.
std::optional<arma::uword> count_clouds(const TrimmedGraph& trimmed, const GapScores& found);

/// Whether the graph is more than one cloud.
bool has_groups(const WeightedGraph& graph);

}  // namespace gramsmith::detail
