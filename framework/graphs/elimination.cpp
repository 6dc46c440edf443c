#include <algorithm>
#include <cmath>
#include <set>

#include <boost/range/adaptor/reversed.hpp>

#include <gramsmith/framework/graphs/laplacian_solver.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>

namespace gramsmith::detail {

namespace {

/// Sources and sinks that cancel leave a rounding error, which a weak link would magnify.
void drop_rounding(arma::mat& flows, const arma::mat& sizes) {
  flows(arma::find(arma::abs(flows) <= 1e-13 * sizes)).zeros();
}

}  // namespace

DenseElimination::DenseElimination(arma::mat weights, arma::vec excess)
    : factor_(std::move(weights)) {
  constexpr arma::uword width = 48;
  const arma::uword n = factor_.n_rows;
  arma::uvec is_grounded(n);
  for (arma::uword first = 0; first < n; first += width) {
    const arma::uword count = std::min(width, n - first);
    // Rows from `first` down. A finished column holds its weights over the root of its pivot.
    arma::mat panel(n - first, count);
    for (arma::uword k = 0; k < count; ++k) {
      const arma::uword node = first + k;
      const arma::uword below = n - node - 1;
      arma::vec column = factor_.col(node).tail(n - first) + panel * panel.row(k).t();
      column.head(k + 1).zeros();
      double pivot = excess[node] + arma::accu(column);
      if (pivot == 0.0) {
        is_grounded[node] = 1;
        pivot = 1.0;
      }
      excess.tail(below) += excess[node] / pivot * column.tail(below);
      panel.col(k) = column / std::sqrt(pivot);
      factor_.at(node, node) = std::sqrt(pivot);
      factor_.col(node).tail(below) = -panel.col(k).tail(below);
    }
    if (const arma::uword rest = n - first - count; rest > 0) {
      add_outer({lower(factor_).from_diagonal(first + count), rest, n}, 1.0, 1.0,
                columns(panel.tail_rows(rest)));
    }
  }
  mirror_lower(factor_, factor_);
  grounded_ = arma::find(is_grounded);
}

arma::mat DenseElimination::solve(const arma::mat& right, const arma::mat& sizes) const {
  if (factor_.is_empty()) {
    return right;
  }
  arma::mat half = arma::solve(arma::trimatl(factor_), right, arma::solve_opts::fast);
  drop_rounding(half, arma::solve(arma::trimatl(factor_), sizes, arma::solve_opts::fast));
  half.rows(grounded_).zeros();
  return arma::solve(arma::trimatu(factor_), half, arma::solve_opts::fast);
}

SparseElimination::SparseElimination(const arma::sp_mat& weights, arma::vec excess)
    : links_(weights.n_rows), excess_(std::move(excess)), pivots_(weights.n_rows) {
  for (auto entry = weights.begin(); entry != weights.end(); ++entry) {
    links_[entry.col()].emplace_back(entry.row(), *entry);
  }
  std::set<std::pair<std::size_t, arma::uword>> by_degree;
  for (arma::uword node = 0; node < links_.size(); ++node) {
    by_degree.emplace(links_[node].size(), node);
  }
  while (!by_degree.empty()) {
    const auto [degree, node] = *by_degree.begin();
    // Past this, merging lists costs more than the node's share of a dense factorisation.
    if (degree > std::clamp<std::size_t>(by_degree.size() / 32, 8, 128)) {
      break;
    }
    by_degree.erase(by_degree.begin());
    for (const auto& link : links_[node]) {
      by_degree.erase({links_[link.first].size(), link.first});
    }
    eliminate(node);
    for (const auto& link : links_[node]) {
      by_degree.emplace(links_[link.first].size(), link.first);
    }
  }
  core_.set_size(by_degree.size());
  std::ranges::transform(by_degree, core_.begin(), [](const auto& entry) { return entry.second; });
}

void SparseElimination::eliminate(arma::uword node) {
  const Links& own = links_[node];
  double pivot = excess_[node];
  for (const auto& link : own) {
    pivot += link.second;
  }
  pivots_[node] = pivot;
  order_.push_back(node);
  const double inverse_root = pivot > 0.0 ? 1.0 / std::sqrt(pivot) : 0.0;
  Links merged;
  for (const auto& [neighbor, weight] : own) {
    const double scaled = weight * inverse_root;
    excess_[neighbor] += scaled * (excess_[node] * inverse_root);
    Links& old = links_[neighbor];
    old.erase(std::ranges::lower_bound(old, node, {}, &Links::value_type::first));
    merged.clear();
    auto next = old.begin();
    for (const auto& [other, other_weight] : own) {
      while (next != old.end() && next->first < other) {
        merged.push_back(*next++);
      }
      if (other != neighbor) {
        const double before = next != old.end() && next->first == other ? (next++)->second : 0.0;
        merged.emplace_back(other, before + (scaled * (other_weight * inverse_root)));
      }
    }
    merged.insert(merged.end(), next, old.end());
    old = merged;
  }
}

DenseElimination SparseElimination::factor_core() {
  arma::uvec position(links_.size());
  position(core_) = indices_below(core_.n_elem);
  arma::mat weights(core_.n_elem, core_.n_elem);
  for (const arma::uword node : core_) {
    for (const auto& [neighbor, weight] : std::exchange(links_[node], {})) {
      weights.at(position[neighbor], position[node]) = weight;
    }
  }
  return {std::move(weights), excess_(core_)};
}

arma::mat SparseElimination::solve(const arma::mat& right, const DenseElimination& core) const {
  arma::mat values = right.t();
  arma::mat sizes = arma::abs(values);
  for (const arma::uword node : order_) {
    const double inverse = pivots_[node] > 0.0 ? 1.0 / pivots_[node] : 0.0;
    arma::mat flow = values.col(node);
    drop_rounding(flow, sizes.col(node));
    for (const auto& [neighbor, weight] : links_[node]) {
      values.col(neighbor) += weight * inverse * flow;
      sizes.col(neighbor) += weight * inverse * sizes.col(node);
    }
    values.col(node) = inverse * flow;
  }
  values.cols(core_) = core.solve(values.cols(core_).t(), sizes.cols(core_).t()).t();
  for (const arma::uword node : boost::adaptors::reverse(order_)) {
    for (const auto& [neighbor, weight] : links_[node]) {
      values.col(node) += (weight > 0.0 ? weight / pivots_[node] : 0.0) * values.col(neighbor);
    }
  }
  return values.t();
}

}  // namespace gramsmith::detail
