#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <gramsmith/framework/model/traits.hpp>

namespace gramsmith {

/// The default plan: terms and sets of one kind share a block.
struct Fused {};

/// Every part but the entrywise ones is a block of its own, with a full eigendecomposition each.
struct Unfused {};

namespace detail {

/// Positions in the list of a problem's sets, or in that of its terms.
using Members = std::vector<std::size_t>;

/// The sets and terms that one step handles together.
struct Group {
  Members sets{};
  Members terms{};

  [[nodiscard]] constexpr bool empty() const { return sets.empty() && terms.empty(); }
};

/// Where each part is imposed, and which algorithms can then solve the problem. Dense ADMM can,
/// unless the graph is a factor.
struct Plan {
  bool fused = true;
  /// The parts that the graph step imposes exactly.
  Group graph_step{};
  /// The blocks that are split off. The spectral block, if there is one, is the first.
  std::vector<Group> blocks{};
  /// Whether the terms add up to the squared distance from some matrix, within the sets.
  bool nearest = false;
  /// Whether the answer is the projection of that matrix onto one block, or onto the graph step.
  bool single_projection = false;
  /// Whether it is the nearest graph in two things: one block, and the graph step.
  bool two_projections = false;
  /// Whether a set makes the graph a nonnegative factor. Its algorithm imposes all parts at once.
  bool on_factor = false;
  bool allows_factored = false;
  bool allows_newton = false;
  bool allows_low_rank = false;
  bool allows_dual_gradient = false;

  /// The part of the objective that the block step carries, from 0 to 1.
  [[nodiscard]] constexpr double block_share() const {
    if (two_projections) {
      return 0.5;
    }
    return single_projection && !blocks.empty() ? 1.0 : 0.0;
  }
};

/// Puts each part in the graph step, the spectral block, the block of the maps or one of its own.
class Planner {
 public:
  constexpr Planner(std::span<const TermTraits> terms, std::span<const SetTraits> sets, bool fused)
      : terms_(terms), sets_(sets), plan_{.fused = fused} {}

  constexpr Plan plan() && {
    plan_.on_factor = std::ranges::count(sets_, SetKind::factor, &SetTraits::kind) > 0;
    if (plan_.on_factor) {
      return plan_;
    }
    // Newton's method on the row multipliers needs the graph step to be convex.
    rows_join_graph_ = plan_.fused && std::ranges::all_of(terms_, [](const TermTraits& term) {
                         return term.convex || !term.on_entries();
                       });
    spectral_block_ = plan_.fused && (std::ranges::any_of(sets_, &SetTraits::shares_spectrum) ||
                                      std::ranges::any_of(terms_, &TermTraits::shares_spectrum));
    plan_.blocks.resize(spectral_block_ ? 1 : 0);
    for (std::size_t member = 0; member < sets_.size(); ++member) {
      place_of(sets_[member]).sets.push_back(member);
    }
    for (std::size_t member = 0; member < terms_.size(); ++member) {
      place_of(terms_[member]).terms.push_back(member);
    }
    if (!mapped_.empty()) {
      plan_.blocks.push_back(mapped_);
    }
    allow_algorithms();
    return plan_;
  }

 private:
  constexpr Group& place_of(const SetTraits& set) {
    if (spectral_block_ && (set.shares_spectrum() || set.constant_row_sums)) {
      return plan_.blocks.front();
    }
    if (set.kind == SetKind::entrywise || (set.on_rows() && rows_join_graph_)) {
      return plan_.graph_step;
    }
    const bool mapped = set.kind == SetKind::mapped || set.kind == SetKind::row_bounds;
    return mapped ? mapped_ : plan_.blocks.emplace_back();
  }

  constexpr Group& place_of(const TermTraits& term) {
    if (spectral_block_ && term.shares_spectrum()) {
      return plan_.blocks.front();
    }
    // The prox of a sum is found from those of its terms only if they are convex.
    const auto curved = [](const TermTraits& any) { return any.on_entries() && !any.folds(); };
    const bool on_rows = term.kind == TermKind::row_sums;
    if ((term.on_entries() && (term.convex || std::ranges::count_if(terms_, curved) == 1)) ||
        (on_rows && term.convex && rows_join_graph_)) {
      return plan_.graph_step;
    }
    return on_rows || term.kind == TermKind::mapped ? mapped_ : plan_.blocks.emplace_back();
  }

  constexpr void allow_algorithms() {
    const auto any_set = [this](const auto& test) { return std::ranges::any_of(sets_, test); };
    const bool nonnegative = any_set(&SetTraits::implies_nonnegative);
    plan_.nearest = std::ranges::any_of(terms_, &TermTraits::isotropic) &&
                    std::ranges::all_of(terms_, [=](const TermTraits& term) {
                      return term.folds() || (nonnegative && term.linear_if_nonnegative);
                    });

    const bool one_block = plan_.fused && plan_.blocks.size() == 1 && mapped_.empty();
    plan_.single_projection =
        plan_.nearest && (plan_.blocks.empty() || (one_block && plan_.graph_step.sets.empty()));
    plan_.two_projections = plan_.nearest && one_block && !plan_.single_projection;

    const bool spectrum_and_entries =
        one_block && spectral_block_ && std::ranges::all_of(sets_, &SetTraits::convex) &&
        std::ranges::all_of(terms_, &TermTraits::convex) &&
        std::ranges::none_of(plan_.graph_step.sets,
                             [this](std::size_t member) { return sets_[member].on_rows(); });
    const bool psd = spectrum_and_entries && any_set(&SetTraits::implies_psd);
    const bool has_rows = any_set(&SetTraits::constant_row_sums);
    plan_.allows_factored = plan_.two_projections && psd;
    plan_.allows_newton = plan_.two_projections && spectrum_and_entries && !has_rows;
    plan_.allows_dual_gradient =
        spectrum_and_entries && plan_.blocks.front().sets.empty() &&
        plan_.blocks.front().terms.size() == 1 &&
        std::ranges::count(terms_, TermKind::row_sums, &TermTraits::kind) == 0 &&
        std::ranges::count(terms_, TermKind::linear, &TermTraits::kind) > 0;
    plan_.allows_low_rank = psd && !has_rows && !nonnegative && !plan_.graph_step.sets.empty() &&
                            std::ranges::all_of(terms_, [](const TermTraits& term) {
                              return term.kind == TermKind::linear;
                            });
  }

  std::span<const TermTraits> terms_;
  std::span<const SetTraits> sets_;
  Plan plan_;
  Group mapped_{};
  bool rows_join_graph_ = false;
  bool spectral_block_ = false;
};

/// The one planner. It runs at compile time for a solver's type, and at run time for a list.
constexpr Plan make_plan(std::span<const TermTraits> terms, std::span<const SetTraits> sets,
                         bool fused) {
  return Planner(terms, sets, fused).plan();
}

}  // namespace detail

}  // namespace gramsmith
