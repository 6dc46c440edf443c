#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <armadillo>

// A search names the points that may be a query's nearest, and its caller measures those exactly.
// Points and queries are columns.
namespace gramsmith::detail {

using PointId = std::uint32_t;
using Candidates = std::vector<PointId>;

/// Takes some queries, and the candidates of each. Several threads call it at a time.
using TakeCandidates =
    std::function<void(std::span<const PointId> queries, std::span<const Candidates> candidates)>;

/// After an approximate search: the share of the ten nearest neighbours that it finds, on a sample
/// of the queries. Empty after an exact one.
using Recall = std::optional<double>;

/// The lower of the two, where an exact search counts as the highest.
inline Recall least_recall(Recall one, Recall other) {
  return one.value_or(2.0) < other.value_or(2.0) ? one : other;
}

/// The times behind these are in docs/large-data.md.
struct SearchEffort {
  /// The search is exact unless both the points and the queries are more than this.
  arma::uword most_exact = 40'000;
  /// About how many dense points a query is compared with at least, or how many stored entries of
  /// sparse ones.
  arma::uword comparisons = 16'384;
};

inline constexpr arma::uword recalled_neighbors = 10;
inline constexpr arma::uword recall_queries = 500;
/// A search works harder until its sample reaches this, but at most so many times as hard.
inline constexpr double wanted_recall = 0.97;
inline constexpr arma::uword most_extra_effort = 8;

/// `count` of the points below `n`, or all, ascending. They are drawn with a fixed seed.
std::vector<PointId> some_points(arma::uword n, arma::uword count);

}  // namespace gramsmith::detail
