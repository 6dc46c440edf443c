#include <algorithm>
#include <utility>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/learners/neighbors/inverted_file.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword training_points_per_cell = 32;
constexpr int training_rounds = 6;
constexpr arma::uword points_assigned_at_once = 256;
/// These come first for all queries, which leaves few points of the other cells within the limits.
constexpr arma::uword first_probes = 2;

arma::fmat some_columns_of(const arma::fmat& points, arma::uword count) {
  return points.cols(arma::conv_to<arma::uvec>::from(some_points(points.n_cols, count)));
}

arma::fmat trained_centers(const Quantizer& quantizer, const arma::fmat& points,
                           arma::uword cells) {
  const arma::fmat sample = some_columns_of(points, training_points_per_cell * cells);
  arma::fmat centers = some_columns_of(sample, cells);
  LongStep step("dividing the points into cells", training_rounds);
  const SerialBlas serial;
  for (int round = 0; round < training_rounds; ++round) {
    quantizer.move_centers(whole(sample), whole(centers));
    step.advance();
  }
  return centers;
}

}  // namespace

InvertedFile::InvertedFile(const Quantizer& quantizer, const arma::fmat& points, arma::uword cells)
    : quantizer_(quantizer),
      centers_(trained_centers(quantizer, points, cells)),
      cell_of_point_(nearest_cells(points)) {
  std::vector<std::vector<PointId>> members(centers_.n_cols);
  for (PointId point = 0; point < points.n_cols; ++point) {
    members[cell_of_point_[point]].push_back(point);
  }
  LongStep step("filling the cells", members.size());
  for (std::vector<PointId>& cell : members) {
    cells_.emplace_back(points, std::move(cell));
    step.advance();
  }
}

std::vector<PointId> InvertedFile::nearest_cells(const arma::fmat& queries) const {
  arma::Row<std::int64_t> cells(queries.n_cols);
  for_each_block("finding each point's cell", queries.n_cols, points_assigned_at_once,
                 [&](std::size_t first, std::size_t end) {
                   quantizer_.find_cells(whole(queries).some_columns(first, end - first),
                                         whole(centers_),
                                         whole(cells).some_columns(first, end - first));
                 });
  return {cells.begin(), cells.end()};
}

arma::Mat<std::int64_t> InvertedFile::cells_to_probe(std::span<const Shortlist> lists,
                                                     arma::uword probes) const {
  arma::fmat queries(centers_.n_rows, lists.size(), arma::fill::none);
  for (arma::uword query = 0; query < queries.n_cols; ++query) {
    std::copy_n(lists[query].query(), queries.n_rows, queries.colptr(query));
  }
  arma::Mat<std::int64_t> cells(std::min(probes, centers_.n_cols), queries.n_cols);
  quantizer_.find_cells(whole(queries), whole(centers_), whole(cells));
  return cells;
}

// Cell by cell, so that each is read once for all the queries that probe it.
void InvertedFile::scan(std::span<Shortlist> lists, arma::uword probes) const {
  const arma::Mat<std::int64_t> probed = cells_to_probe(lists, probes);
  std::vector<std::vector<Shortlist*>> visitors(cells_.size());
  const auto visit = [&](arma::uword first, arma::uword end) {
    for (std::size_t query = 0; query < lists.size(); ++query) {
      for (arma::uword rank = first; rank < std::min(end, probed.n_rows); ++rank) {
        visitors[probed.at(rank, query)].push_back(&lists[query]);
      }
    }
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      cells_[cell].scan(visitors[cell]);
      visitors[cell].clear();
    }
  };
  visit(0, first_probes);
  visit(first_probes, probes);
}

}  // namespace gramsmith::detail
