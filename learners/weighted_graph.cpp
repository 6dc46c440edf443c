#include <algorithm>
#include <cmath>

#include <gramsmith/framework/components.hpp>
#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/kernels/laplacian_solver.hpp>
#include <gramsmith/framework/matrix_checks.hpp>
#include <gramsmith/learners/weighted_graph.hpp>

namespace gramsmith {
namespace {

constexpr std::string_view what = "a learner's graph";

/// A weight this small is no edge, since its inverse would overflow the scores.
double negligible(double largest) {
  if (largest > 1e100) {
    detail::reject(what, " has the weight ", largest, "; rescale it to at most 1e100");
  }
  return 1e-290 * std::max(largest, 1.0);
}

}  // namespace

WeightedGraph::WeightedGraph(arma::mat weights) {
  detail::require_square(weights, what);
  detail::require_nonnegative(weights, what);
  warning_ = detail::symmetrize(weights);
  loops_ = weights.diag();
  weights.clean(negligible(weights.max()));
  weights.diag().zeros();
  dense_ = std::make_shared<arma::mat>(std::move(weights));
}

WeightedGraph::WeightedGraph(const arma::sp_mat& weights) {
  if (!weights.is_square() || weights.is_empty()) {
    detail::reject(what, " must be square and not empty, but has ", weights.n_rows, " rows and ",
                   weights.n_cols, " columns");
  }
  for (auto entry = weights.begin(); entry != weights.end(); ++entry) {
    if (!std::isfinite(*entry) || *entry < 0.0) {
      detail::reject(what, " must be finite and nonnegative, but row ", entry.row() + 1,
                     ", column ", entry.col() + 1, " holds ", *entry);
    }
  }
  arma::sp_mat symmetric = weights;
  warning_ = detail::symmetrize(symmetric);
  loops_ = symmetric.diag();
  symmetric.clean(negligible(symmetric.max()));
  symmetric.diag().zeros();
  sparse_ = std::make_shared<arma::sp_mat>(std::move(symmetric));
}

arma::mat WeightedGraph::times(const arma::mat& block) const {
  return dense_ ? arma::mat(*dense_ * block) : arma::mat(*sparse_ * block);
}

std::vector<arma::uvec> WeightedGraph::components() const {
  const detail::Components found =
      dense_ ? detail::connected_components(*dense_) : detail::connected_components(*sparse_);
  const arma::uvec nodes = arma::stable_sort_index(found.of_node);
  std::vector<arma::uvec> members;
  members.reserve(found.sizes.n_elem);
  arma::uword first = 0;
  for (const arma::uword count : found.sizes) {
    members.emplace_back(nodes.subvec(first, first + count - 1));
    first += count;
  }
  return members;
}

WeightedGraph WeightedGraph::subgraph(const arma::uvec& nodes) const {
  if (nodes.n_elem == size()) {
    return *this;
  }
  WeightedGraph part;
  part.loops_ = loops_(nodes);
  if (dense_) {
    part.dense_ = std::make_shared<arma::mat>((*dense_)(nodes, nodes));
    return part;
  }
  std::vector<arma::uword> rows;
  std::vector<double> values;
  arma::uvec starts(nodes.n_elem + 1);
  sparse_->sync();
  for (arma::uword j = 0; j < nodes.n_elem; ++j) {
    for (arma::uword k = sparse_->col_ptrs[nodes[j]]; k < sparse_->col_ptrs[nodes[j] + 1]; ++k) {
      const arma::uword row = sparse_->row_indices[k];
      const auto* found = std::ranges::lower_bound(nodes, row);
      if (found != nodes.end() && *found == row) {
        rows.push_back(static_cast<arma::uword>(found - nodes.begin()));
        values.push_back(sparse_->values[k]);
      }
    }
    starts[j + 1] = rows.size();
  }
  part.sparse_ = std::make_shared<arma::sp_mat>(arma::uvec(rows), starts, arma::vec(values),
                                                nodes.n_elem, nodes.n_elem);
  return part;
}

std::function<arma::mat(const arma::mat&)> WeightedGraph::solver(const arma::vec& excess) const {
  if (excess.n_elem != size() || !arma::all(excess >= 0.0)) {
    detail::reject("the excess must have a nonnegative entry for each of the ", size(), " nodes");
  }
  arma::vec grounded = excess;
  // Any node can be held at zero, but all others would hang on the faint link of an outlier.
  if (excess.is_zero()) {
    const arma::vec strengths = degrees();
    grounded[strengths.index_max()] = strengths.max();
  }
  return dense_ ? detail::laplacian_solver(*dense_, grounded)
                : detail::laplacian_solver(*sparse_, grounded);
}

}  // namespace gramsmith
