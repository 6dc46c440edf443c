#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/framework/graphs/subgraphs.hpp>
#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/solvers/feasibility/forced_blocks.hpp>

namespace gramsmith::detail {
namespace {

/// False if a bound is NaN.
GRAMSMITH_VECTORIZED bool all_allow_zero(ColumnBounds bounds, arma::uword length) {
  double others = 0.0;
#pragma omp simd reduction(+ : others)
  for (arma::uword k = 0; k < length; ++k) {
    others += (bounds.lower[k] <= 0.0 ? 0.0 : 1.0) + (bounds.upper[k] >= 0.0 ? 0.0 : 1.0);
  }
  return others == 0.0;
}

/// Joins the two nodes of each entry that cannot be zero, and takes each entry's least value from
/// what its rows have `left`, unless that is empty. Returns false if an entry has no room.
bool join_forced(const Problem& problem, const Members& entrywise, arma::uword n,
                 JoinedNodes& joined, arma::vec& left) {
  BoundsBuffer buffer(n);
  for (arma::uword j = 0; j < n; ++j) {
    const ColumnBounds bounds = buffer.ask(problem, entrywise, j, n - j);
    for (arma::uword k = 1; k < n - j && !left.is_empty(); ++k) {
      left[j] -= bounds.lower[k];
      left[j + k] -= bounds.lower[k];
    }
    if (all_allow_zero(bounds, n - j)) {
      continue;
    }
    for (arma::uword k = 0; k < n - j; ++k) {
      if (bounds.at(k).empty()) {
        return false;
      }
      if (bounds.clamp(0.0, k) != 0.0) {
        joined.join(j, j + k);
      }
    }
  }
  return true;
}

void fill_block(const Problem& problem, const Members& entrywise, const arma::vec& left,
                const ForcedBlocks::Span& span, BoundsBuffer& bounds, ForcedBlocks& blocks) {
  const arma::uword* nodes = &blocks.nodes[span.first_node];
  for (arma::uword j = 0; j < span.size; ++j) {
    bounds.ask(problem, entrywise, nodes[j], nodes[span.size - 1] - nodes[j] + 1);
    if (!left.is_empty()) {
      bounds.upper.front() = std::min(bounds.upper.front(), left[nodes[j]]);
    }
    for (arma::uword i = j; i < span.size; ++i) {
      for (const arma::uword place : {i + (j * span.size), j + (i * span.size)}) {
        blocks.lower[span.first_entry + place] = bounds.lower[nodes[i] - nodes[j]];
        blocks.upper[span.first_entry + place] = bounds.upper[nodes[i] - nodes[j]];
      }
    }
  }
}

bool blocks_fit(arma::uword entries, std::optional<double> memory) {
  // The bounds, a search's iterates and LAPACK's workspace.
  constexpr double copies = 14.0;
  // Asking the system takes longer than a small search.
  constexpr arma::uword always_fit = 1'000'000;
  return entries <= always_fit ||
         fits_in_memory(static_cast<arma::uword>(std::sqrt(entries)), copies, memory);
}

}  // namespace

std::optional<ForcedBlocks> find_forced_blocks(const Problem& problem, const Members& members,
                                               arma::uword n, arma::uword most_nodes,
                                               std::optional<double> memory) {
  const Members entrywise = problem.of_kind(members, SetKind::entrywise);
  const Members rows = problem.of_kind(members, SetKind::row_sums);
  arma::vec left = rows.empty() ? arma::vec() : tabulate_row_sums(problem.sets[rows.front()], n);
  JoinedNodes joined(n);
  if (!join_forced(problem, entrywise, n, joined, left)) {
    return std::nullopt;
  }
  arma::uvec roots(n);
  for (arma::uword node = 0; node < n; ++node) {
    roots[node] = joined.root(node);
  }
  ForcedBlocks blocks;
  blocks.nodes = arma::stable_sort_index(roots);
  arma::uword entries = 0;
  for (arma::uword first = 0; first < n;) {
    const arma::uword size = joined.size_with(blocks.nodes[first]);
    if (size > most_nodes) {
      return std::nullopt;
    }
    blocks.spans.push_back({first, size, entries});
    first += size;
    entries += size * size;
  }
  if (!blocks_fit(entries, memory)) {
    return std::nullopt;
  }
  blocks.lower.set_size(entries);
  blocks.upper.set_size(entries);
  BoundsBuffer bounds(n);
  for (const ForcedBlocks::Span& span : blocks.spans) {
    fill_block(problem, entrywise, left, span, bounds, blocks);
  }
  return arma::all(blocks.lower <= blocks.upper) ? std::optional(std::move(blocks)) : std::nullopt;
}

std::vector<Interval> diagonal_bounds(const Problem& problem, arma::uword n) {
  const Members entrywise = problem.of_kind(problem.all(), SetKind::entrywise);
  BoundsBuffer bounds(1);
  std::vector<Interval> all(n);
  for (arma::uword j = 0; j < n; ++j) {
    all[j] = bounds.ask(problem, entrywise, j, 1).at(0);
  }
  return all;
}

}  // namespace gramsmith::detail
