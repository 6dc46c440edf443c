#include <algorithm>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include <boost/pending/disjoint_sets.hpp>

#include <gramsmith/framework/linalg/multigrid.hpp>

namespace gramsmith::detail {
namespace {

/// A correction that is constant on each group is too stiff, by about this factor.
constexpr double coarse_stretch = 1.5;

/// Its blocks have a column for each node.
struct GridLevel {
  arma::sp_mat weights;
  arma::vec degrees;
  /// Each node's place on the next level. A node without edges has none there.
  std::vector<arma::uword> groups;
  arma::uword group_count = 0;

  /// Adds Σ_j w_ij x_j to `sum`.
  void add_neighbors(arma::uword node, const arma::mat& values, double* sum) const {
    for (arma::uword k = weights.col_ptrs[node]; k < weights.col_ptrs[node + 1]; ++k) {
      const double* other = values.colptr(weights.row_indices[k]);
      for (arma::uword c = 0; c < values.n_rows; ++c) {
        sum[c] += weights.values[k] * other[c];
      }
    }
  }

  /// One sweep of Gauss and Seidel.
  void relax(const arma::mat& right, bool forward, arma::mat& values) const {
    for (arma::uword place = 0; place < degrees.n_elem; ++place) {
      const arma::uword node = forward ? place : degrees.n_elem - 1 - place;
      if (degrees[node] > 0.0) {
        double* own = values.colptr(node);
        std::copy_n(right.colptr(node), right.n_rows, own);
        add_neighbors(node, values, own);
        std::transform(own, own + values.n_rows, own,
                       [&](double sum) { return sum / degrees[node]; });
      }
    }
  }
};

GridLevel level_of(arma::sp_mat weights) {
  weights.sync();
  const arma::uword n = weights.n_cols;
  GridLevel level{{}, arma::vec(n), std::vector<arma::uword>(n, n)};
  boost::disjoint_sets_with_storage<> merged(n);
  for (arma::uword node = 0; node < n; ++node) {
    const double* first = weights.values + weights.col_ptrs[node];
    const double* end = weights.values + weights.col_ptrs[node + 1];
    level.degrees[node] = std::accumulate(first, end, 0.0);
    if (first != end) {
      merged.union_set(node, weights.row_indices[std::max_element(first, end) - weights.values]);
    }
  }
  for (arma::uword node = 0; node < n; ++node) {
    if (arma::uword& group = level.groups[merged.find_set(node)]; level.degrees[node] > 0.0) {
      group = group == n ? level.group_count++ : group;
      level.groups[node] = group;
    }
  }
  level.weights = std::move(weights);
  return level;
}

/// The weights between groups, without loops.
arma::sp_mat merged_weights(const arma::sp_mat& weights, const std::vector<arma::uword>& groups,
                            arma::uword count) {
  arma::umat places(2, weights.n_nonzero);
  arma::vec values(weights.n_nonzero);
  arma::uword used = 0;
  for (auto entry = weights.begin(); entry != weights.end(); ++entry) {
    places.at(0, used) = groups[entry.row()];
    places.at(1, used) = groups[entry.col()];
    values[used] = *entry;
    used += places.at(0, used) != places.at(1, used) ? 1 : 0;
  }
  return {true, places.head_cols(used).eval(), values.head(used).eval(), count, count};
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level.
arma::mat cycle(std::span<const GridLevel> levels, const arma::mat& right) {
  arma::mat values(arma::size(right));
  if (levels.empty()) {
    return values;
  }
  const GridLevel& level = levels.front();
  level.relax(right, true, values);
  arma::mat residuals(right.n_rows, level.group_count);
  for (arma::uword node = 0; node < right.n_cols; ++node) {
    if (level.degrees[node] > 0.0) {
      double* sum = residuals.colptr(level.groups[node]);
      level.add_neighbors(node, values, sum);
      for (arma::uword c = 0; c < right.n_rows; ++c) {
        sum[c] += right.at(c, node) - (level.degrees[node] * values.at(c, node));
      }
    }
  }
  const arma::mat coarse = cycle(levels.subspan(1), residuals);
  for (arma::uword node = 0; node < right.n_cols; ++node) {
    for (arma::uword c = 0; c < right.n_rows && level.degrees[node] > 0.0; ++c) {
      values.at(c, node) += coarse_stretch * coarse.at(c, level.groups[node]);
    }
  }
  level.relax(right, false, values);
  return values;
}

}  // namespace

BlockProduct laplacian_multigrid(const arma::sp_mat& weights) {
  const auto levels = std::make_shared<std::vector<GridLevel>>();
  arma::sp_mat graph = weights;
  graph.diag().zeros();
  while (graph.n_nonzero > 0) {
    const GridLevel& level = levels->emplace_back(level_of(std::move(graph)));
    graph = merged_weights(level.weights, level.groups, level.group_count);
  }
  return [levels](const arma::mat& block) -> arma::mat { return cycle(*levels, block.t()).t(); };
}

}  // namespace gramsmith::detail
