#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {

/// The diagonal blocks that hold every entry whose bounds rule out zero, such as a must-link pair.
/// Most are one node. Zeroing the rest of a graph keeps it in entrywise and convex spectral sets,
/// so these blocks decide whether such sets meet, and how much room they leave.
struct ForcedBlocks {
  struct Span {
    arma::uword first_node;
    arma::uword size;
    arma::uword first_entry;
  };

  /// Block by block, and ascending in each.
  arma::uvec nodes;
  std::vector<Span> spans;
  /// Each block's whole square of bounds, one after another.
  arma::vec lower;
  arma::vec upper;

  /// A copy of one block of a vector that is laid out as the bounds are.
  [[nodiscard]] static arma::mat square(const arma::vec& entries, const Span& span) {
    return {entries.memptr() + span.first_entry, span.size, span.size};
  }
};

/// For the entrywise sets among `members`. Row sums among them cap each diagonal entry at what the
/// rest of its row leaves. Returns nothing if an entry has no room, a block has over
/// `most_nodes`, or the blocks do not fit in `memory`.
std::optional<ForcedBlocks> find_forced_blocks(const Problem& problem, const Members& members,
                                               arma::uword n, arma::uword most_nodes,
                                               std::optional<double> memory);

/// The bounds that the entrywise sets put on each diagonal entry.
std::vector<Interval> diagonal_bounds(const Problem& problem, arma::uword n);

}  // namespace gramsmith::detail
