#pragma once

// The rule behind every plan, whether it is made at compile time or at run time.
namespace gramsmith::detail {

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

enum class Place : unsigned char { graph_step, spectral_block, own_block };

/// `spectral_block` says whether any of the problem's sets shares the spectrum.
constexpr Place place_of(SetTraits set, ObjectiveTraits objective, bool fused,
                         bool spectral_block) {
  if (set.kind == SetKind::entrywise) {
    return Place::graph_step;
  }
  if (fused && (set.shares_spectrum() || (set.constant_row_sums && spectral_block))) {
    return Place::spectral_block;
  }
  // Newton's method on the row multipliers needs the graph step to be convex.
  const bool joins =
      fused && set.kind == SetKind::row_sums && (objective.convex || !objective.entrywise);
  return joins ? Place::graph_step : Place::own_block;
}

}  // namespace gramsmith::detail
