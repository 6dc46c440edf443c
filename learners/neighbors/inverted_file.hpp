#pragma once

#include <span>
#include <vector>

#include <armadillo>

#include <gramsmith/learners/neighbors/packed_points.hpp>
#include <gramsmith/learners/neighbors/quantizer.hpp>

namespace gramsmith::detail {

/// Points in the cells of a k-means clustering. A query is compared only with the points of the
/// cells whose centres are nearest to it, which it is said to probe.
class InvertedFile {
 public:
  InvertedFile(const Quantizer& quantizer, const arma::fmat& points, arma::uword cells);

  [[nodiscard]] const std::vector<PackedPoints>& cells() const { return cells_; }
  [[nodiscard]] const std::vector<PointId>& cell_of_point() const { return cell_of_point_; }

  [[nodiscard]] std::vector<PointId> nearest_cells(const arma::fmat& queries) const;

  /// A column for each list, with the cells to probe in order.
  [[nodiscard]] arma::Mat<std::int64_t> cells_to_probe(std::span<const Shortlist> lists,
                                                       arma::uword probes) const;

  /// It is fastest if the queries lie near each other.
  void scan(std::span<Shortlist> lists, arma::uword probes) const;

 private:
  const Quantizer& quantizer_;
  arma::fmat centers_;
  std::vector<PointId> cell_of_point_;
  std::vector<PackedPoints> cells_;
};

}  // namespace gramsmith::detail
