#pragma once

#include <armadillo>

#include <gramsmith/learners/neighbors/candidates.hpp>

namespace gramsmith::detail {

/// An exact search by a point's keys to all points, which grow with the distance and are zero for
/// its copies.
class KeySearch {
 public:
  /// The key of i and j is off by at most `errors[i] + errors[j]`. They must outlive the search.
  explicit KeySearch(const arma::vec& errors);

  /// Each point that may be among the `count` nearest, or the nearest that is no copy.
  Candidates candidates(PointId point, const arma::vec& keys, arma::uword count);

 private:
  /// Calls `visit` with each point whose key may be within `limit`, which `visit` may lower.
  template <class Visit>
  void visit_within(const arma::vec& keys, const double& limit, const Visit& visit) const;

  const arma::vec& errors_;
  /// The least of each group of keys.
  arma::vec floors_;
};

}  // namespace gramsmith::detail
