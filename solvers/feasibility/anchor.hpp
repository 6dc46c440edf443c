#pragma once

#include <optional>

#include <armadillo>

#include <gramsmith/solvers/feasibility/forced_blocks.hpp>

namespace gramsmith::detail {

/// A matrix K with no eigenvalue below a floor, whose entries off the diagonal are within their
/// bounds, and whose diagonal is as far below its upper bounds as a short search can put it.
struct Anchor {
  arma::vec diagonal;
  /// The entries below the diagonal.
  arma::sp_mat below;
};

/// Where no entry is forced it is floor · I. Returns nothing if some block leaves no room.
std::optional<Anchor> find_anchor(const ForcedBlocks& blocks, double floor);

}  // namespace gramsmith::detail
