#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace gramsmith {

/// The default plan: sets of one kind share a block.
struct Fused {};

/// Every set but the entrywise ones is a block of its own, with a full eigendecomposition each.
struct Unfused {};

namespace detail {

enum class SetKind : unsigned char { entrywise, spectral, row_sums, general };

struct SetTraits {
  SetKind kind = SetKind::general;
  bool convex = true;
  bool implies_psd = false;
  bool constant_row_sums = false;

  [[nodiscard]] constexpr bool shares_spectrum() const {
    return kind == SetKind::spectral && convex;
  }
};

struct ObjectiveTraits {
  bool convex = true;
  bool squared_distance = false;
  bool entrywise = true;
};

/// Positions in the list of a problem's sets.
using Members = std::vector<std::size_t>;

/// Where each set is imposed, and which algorithms can then solve the problem. Dense ADMM always
/// can.
struct Plan {
  bool fused = true;
  /// The sets that the graph step imposes exactly.
  Members graph_step{};
  /// The sets of each block that is split off. The spectral block, if there is one, is the first.
  std::vector<Members> blocks{};
  /// Whether the answer is the projection of the input onto one block, or onto the graph step.
  bool single_projection = false;
  /// Whether it is the nearest graph in two things: one block, and the graph step.
  bool two_projections = false;
  bool allows_factored = false;
  bool allows_newton = false;

  /// The part of the objective that the block step carries, from 0 to 1.
  [[nodiscard]] constexpr double block_share() const {
    if (two_projections) {
      return 0.5;
    }
    return single_projection && !blocks.empty() ? 1.0 : 0.0;
  }
};

/// The one planner. It runs at compile time for a solver's type, and at run time for a list.
constexpr Plan make_plan(ObjectiveTraits objective, std::span<const SetTraits> sets, bool fused) {
  Plan plan{.fused = fused};
  const bool spectral_block = fused && std::ranges::any_of(sets, &SetTraits::shares_spectrum);
  // Newton's method on the row multipliers needs the graph step to be convex.
  const bool rows_join_graph = fused && (objective.convex || !objective.entrywise);
  plan.blocks.resize(spectral_block ? 1 : 0);
  bool rows_in_graph = false;
  for (std::size_t member = 0; member < sets.size(); ++member) {
    const SetTraits& set = sets[member];
    if (spectral_block && (set.shares_spectrum() || set.constant_row_sums)) {
      plan.blocks.front().push_back(member);
    } else if (set.kind == SetKind::entrywise ||
               (set.kind == SetKind::row_sums && rows_join_graph)) {
      plan.graph_step.push_back(member);
      rows_in_graph = rows_in_graph || set.kind == SetKind::row_sums;
    } else {
      plan.blocks.push_back({member});
    }
  }

  const bool one_block = fused && plan.blocks.size() == 1;
  plan.single_projection =
      objective.squared_distance && (plan.blocks.empty() || (one_block && plan.graph_step.empty()));
  plan.two_projections = objective.squared_distance && one_block && !plan.single_projection;
  const bool spectrum_and_entries = plan.two_projections && !rows_in_graph && objective.convex &&
                                    std::ranges::all_of(sets, &SetTraits::convex);
  plan.allows_factored = spectrum_and_entries && std::ranges::any_of(sets, &SetTraits::implies_psd);
  plan.allows_newton = spectrum_and_entries && spectral_block &&
                       std::ranges::none_of(sets, &SetTraits::constant_row_sums);
  return plan;
}

}  // namespace detail
}  // namespace gramsmith
