#pragma once

#include <array>
#include <span>
#include <vector>

#include <armadillo>

#include <gramsmith/learners/neighbors/shortlist.hpp>

namespace gramsmith::detail {

/// The numbers in this processor's widest vector: 4, 8 or 16.
std::size_t widest_lanes();

/// Some points, laid out so that vector instructions compare many with a query at once.
class PackedPoints {
 public:
  static constexpr std::size_t panel_width = 32;

  /// One coordinate of the points of a panel.
  struct alignas(64) Row {
    std::array<float, panel_width> values;
  };

  /// Those of the columns of `all`.
  PackedPoints(const arma::fmat& all, std::vector<PointId> points);

  /// Offers each list the points within its limit.
  void scan(std::span<Shortlist* const> lists, std::size_t lanes = widest_lanes()) const;

 private:
  std::size_t dimensions_;
  std::vector<PointId> points_;
  std::vector<Row> rows_;
};

}  // namespace gramsmith::detail
