#pragma once

#include <gramsmith/framework/maps/map_kind.hpp>

namespace gramsmith::detail {

/// `row_sums` are equations. `row_bounds` are inequalities on them, or bounds on their total.
/// The `factor` has no projection, and brings its own algorithm.
enum class SetKind : unsigned char {
  entrywise,
  spectral,
  row_sums,
  general,
  row_bounds,
  mapped,
  factor
};

struct SetTraits {
  SetKind kind = SetKind::general;
  bool convex = true;
  bool implies_psd = false;
  bool constant_row_sums = false;
  bool implies_nonnegative = false;
  /// Whether it combines with a nonnegative factor.
  bool suits_factor = false;

  [[nodiscard]] constexpr bool shares_spectrum() const {
    return kind == SetKind::spectral && convex;
  }
  [[nodiscard]] constexpr bool on_rows() const {
    return kind == SetKind::row_sums || kind == SetKind::row_bounds;
  }
};

enum class TermKind : unsigned char { entrywise, spectral, row_sums, general, linear, mapped };

struct TermTraits {
  TermKind kind = TermKind::entrywise;
  bool convex = true;
  /// It is a multiple of ‖G − W‖².
  bool squared_distance = false;
  /// It is such a multiple, for some matrix in place of W.
  bool isotropic = false;
  bool linear_if_nonnegative = false;

  [[nodiscard]] constexpr bool shares_spectrum() const {
    return kind == TermKind::spectral && convex;
  }
  /// Whether its prox is affine, so that it folds into any other.
  [[nodiscard]] constexpr bool folds() const { return isotropic || kind == TermKind::linear; }
  [[nodiscard]] constexpr bool on_entries() const {
    return kind == TermKind::entrywise || kind == TermKind::linear;
  }
};

/// Of a set on a map of the graph.
constexpr SetTraits traits_through(MapKind map, const SetTraits& set) {
  SetKind kind = map == MapKind::identity ? SetKind::general : SetKind::mapped;
  if (set.kind == SetKind::entrywise && set.convex && map != MapKind::other) {
    const bool on_rows = map == MapKind::row_sums || map == MapKind::total;
    kind = on_rows ? SetKind::row_bounds : SetKind::entrywise;
  }
  return {set.on_rows() ? SetKind::mapped : kind, set.convex};
}

/// Of a term on a map of the graph.
constexpr TermTraits traits_through(MapKind map, const TermTraits& term) {
  if (term.on_entries() && (map == MapKind::identity || map == MapKind::diagonal)) {
    return {.kind = term.kind,
            .convex = term.convex,
            .isotropic = term.isotropic && map == MapKind::identity};
  }
  if (term.on_entries() && map == MapKind::row_sums) {
    return {TermKind::row_sums, term.convex};
  }
  return {map == MapKind::identity ? TermKind::general : TermKind::mapped, term.convex};
}

}  // namespace gramsmith::detail
