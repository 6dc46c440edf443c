#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/feasibility/repair.hpp>

// std::lerp never leaves the interval between its ends, so the entries stay inside their bounds.
namespace gramsmith::detail {
namespace {

/// Lists the entries of the anchor and of the diagonal that are not listed yet, as they are.
void list_changing(const arma::sp_mat& anchor, GraphFactors& factors) {
  const arma::mat& factor = factors.factor;
  std::set<std::pair<arma::uword, arma::uword>> missing;
  for (auto entry = anchor.begin(); entry != anchor.end(); ++entry) {
    missing.emplace(entry.row(), entry.col());
  }
  std::vector<bool> has_loop(factor.n_rows);
  for (const ListedEntry& entry : std::views::join(factors.listed)) {
    if (entry.row == entry.column) {
      has_loop[entry.row] = true;
    } else if (!missing.empty() && anchor.at(entry.row, entry.column) != 0.0) {
      missing.erase({entry.row, entry.column});
    }
  }
  const arma::vec loops = diagonal_of(factors);
  std::vector<ListedEntry>& added = factors.listed.emplace_back();
  const auto add = [&](arma::uword i, arma::uword j, double entry) {
    added.push_back({static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(j),
                     std::clamp(entry, factors.usual.lower, factors.usual.upper), 0.0});
  };
  for (arma::uword node = 0; node < factor.n_rows; ++node) {
    if (!has_loop[node]) {
      add(node, node, loops[node]);
    }
  }
  for (const auto& [i, j] : missing) {
    add(i, j, arma::dot(factor.row(i), factor.row(j)));
  }
}

}  // namespace

void Repair::apply(arma::mat& graph) const {
  if (share > 0.0) {
    for (arma::uword j = 0; j < graph.n_cols; ++j) {
      const arma::vec target(anchor.col(j));
      for (arma::uword i = j + 1; i < graph.n_rows; ++i) {
        graph.at(i, j) = std::lerp(graph.at(i, j), target[i], share);
      }
    }
    mirror_lower(graph, graph);
  }
  if (!diagonal.is_empty()) {
    graph.diag() = diagonal;
  }
}

void Repair::apply(GraphFactors& factors) const {
  if (diagonal.is_empty()) {
    return;
  }
  list_changing(anchor, factors);
  for (auto& [row, column, value, excess] : std::views::join(factors.listed)) {
    if (row == column || share > 0.0) {
      const double product = (1.0 - share) * (value - excess);
      value = row == column ? diagonal[row] : std::lerp(value, anchor.at(row, column), share);
      excess = value - product;
    }
  }
  factors.factor *= std::sqrt(1.0 - share);
}

}  // namespace gramsmith::detail
