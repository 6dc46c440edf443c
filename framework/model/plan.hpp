#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <gramsmith/framework/model/traits.hpp>

namespace gramsmith {

/// The default plan: terms and sets of one kind share a block.
struct Fused {};

/// Every part but the entrywise ones is a block of its own, with a full eigendecomposition each.
struct Unfused {};

/// Among a solver's parts, it makes the unknown any square matrix Z, and not a symmetric one.
struct Directed {
  static constexpr std::string_view name = "directed";
  static constexpr std::string_view formula = "G_ij need not be G_ji";
};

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
  bool directed = false;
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
  /// The rest are for a directed graph. First, whether each row is a problem of its own, which one
  /// prox solves; and whether only a list of entries need then be stored.
  bool independent_rows = false;
  bool on_list = false;
  /// Whether the objective is a quadratic with one product ZX.
  bool allows_closed_form = false;
  /// Whether the rows of the best Z lie in the span of the columns of X.
  bool in_span = false;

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
  constexpr Planner(std::span<const TermTraits> terms, std::span<const SetTraits> sets, bool fused,
                    bool directed)
      : terms_(terms), sets_(sets), plan_{.fused = fused, .directed = directed} {}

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
    plan_.directed ? allow_directed_algorithms() : allow_algorithms();
    return plan_;
  }

 private:
  constexpr Group& place_of(const SetTraits& set) {
    if (spectral_block_ && (set.shares_spectrum() || (set.constant_row_sums && !plan_.directed))) {
      return plan_.blocks.front();
    }
    if (plan_.directed && set.on_rows() && (set.sums_columns || set.couples_rows)) {
      return plan_.blocks.emplace_back();
    }
    if (set.kind == SetKind::entrywise || (set.on_rows() && rows_join_graph_)) {
      return plan_.graph_step;
    }
    const bool mapped = set.kind == SetKind::mapped || set.kind == SetKind::row_bounds;
    return own_block(mapped);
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
    return own_block(on_rows || term.kind == TermKind::mapped);
  }

  constexpr Group& own_block(bool mapped) {
    return mapped && !plan_.directed ? mapped_ : plan_.blocks.emplace_back();
  }

  /// Whether the terms add up to one parabola within the sets.
  [[nodiscard]] constexpr bool is_parabola() const {
    const bool nonnegative = std::ranges::any_of(sets_, &SetTraits::implies_nonnegative);
    return std::ranges::any_of(terms_, &TermTraits::isotropic) &&
           std::ranges::all_of(terms_, [=](const TermTraits& term) {
             return term.folds() || (nonnegative && term.linear_if_nonnegative);
           });
  }

  constexpr void allow_directed_algorithms() {
    const bool curved = std::ranges::any_of(terms_, &TermTraits::isotropic);
    const bool convex = std::ranges::all_of(sets_, &SetTraits::convex) &&
                        std::ranges::all_of(terms_, &TermTraits::convex);
    plan_.independent_rows = curved && plan_.blocks.empty();
    plan_.on_list = plan_.independent_rows && is_parabola() &&
                    std::ranges::any_of(sets_, &SetTraits::lists_entries) &&
                    std::ranges::none_of(sets_, &SetTraits::excludes_zero) &&
                    std::ranges::all_of(terms_, &TermTraits::known_at_zero);
    const bool one_product =
        plan_.fused && convex && std::ranges::count(terms_, true, &TermTraits::on_product) == 1;
    plan_.allows_closed_form =
        one_product && curved &&
        std::ranges::all_of(
            terms_, [](const auto& term) { return term.folds() || term.squares_product; }) &&
        std::ranges::all_of(sets_, [](const auto& set) { return set.kind == SetKind::entrywise; });
    plan_.in_span =
        one_product && spectral_block_ && plan_.blocks.size() == 2 && plan_.graph_step.empty();
  }

  constexpr void allow_algorithms() {
    const auto any_set = [this](const auto& test) { return std::ranges::any_of(sets_, test); };
    const bool nonnegative = any_set(&SetTraits::implies_nonnegative);
    plan_.nearest = is_parabola();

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
                         bool fused, bool directed = false) {
  return Planner(terms, sets, fused, directed).plan();
}

}  // namespace detail

}  // namespace gramsmith
