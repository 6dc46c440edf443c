#pragma once

#include <limits>
#include <span>
#include <vector>

#include <gramsmith/learners/neighbors/candidates.hpp>

namespace gramsmith::detail {

/// Of the points that it is offered, keeps each that may be among the `count` nearest to a query,
/// ties included, or the nearest that is no copy of it. The squared distances are in single
/// precision, and it allows for all their rounding.
class Shortlist {
 public:
  /// `query` must outlive it.
  Shortlist(std::span<const float> query, std::size_t count);

  [[nodiscard]] const float* query() const { return query_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// A point that is further than this need not be offered.
  [[nodiscard]] float limit() const { return limit_; }

  void offer(PointId point, float square) {
    points_[size_] = point;
    squares_[size_] = square;
    if (++size_ == points_.size()) {
      make_room();
    }
  }

  [[nodiscard]] Candidates finish();

  /// The nearest first, without copies of the query.
  [[nodiscard]] Candidates nearest_others(std::size_t most) const;

 private:
  void drop_far_points();
  void make_room();

  const float* query_;
  float limit_ = std::numeric_limits<float>::infinity();
  std::size_t size_ = 0;
  std::vector<PointId> points_;
  std::vector<float> squares_;
  std::size_t count_;
  /// A distance d is off by less than `absolute_error_` + d · `relative_error_`.
  double absolute_error_;
  double relative_error_;
};

}  // namespace gramsmith::detail
