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
  /// Whether it is spectral and ignores signs, so that it can take singular values instead.
  bool singular_values = false;
  /// Whether its row sums are those of the columns too, in a directed graph.
  bool sums_columns = false;
  /// Whether it bounds the total of the row sums.
  bool couples_rows = false;
  /// Whether it lists the few entries that may be other than zero.
  bool lists_entries = false;
  /// Whether it was found to keep some entry from zero, which may be one that is not listed.
  bool excludes_zero = false;

  [[nodiscard]] constexpr bool needs_symmetry() const {
    return kind == SetKind::factor || (kind == SetKind::spectral && !singular_values);
  }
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
  /// As for a set.
  bool singular_values = false;
  /// Whether its prox is written for symmetric matrices alone.
  bool symmetric_prox = false;
  /// Whether its value at the zero graph is known without that graph.
  bool known_at_zero = false;
  /// Whether it is a function of the product ZX, and whether an isotropic one.
  bool on_product = false;
  bool squares_product = false;
  /// Whether its prox is that over all matrices, and can leave the symmetric ones.
  bool breaks_symmetry = false;

  [[nodiscard]] constexpr bool needs_symmetry() const {
    return symmetric_prox || (kind == TermKind::spectral && !singular_values);
  }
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
  if (set.kind == SetKind::entrywise && set.convex && map != MapKind::other &&
      map != MapKind::product) {
    const bool on_rows = map == MapKind::row_sums || map == MapKind::total;
    kind = on_rows ? SetKind::row_bounds : SetKind::entrywise;
  }
  return {.kind = set.on_rows() ? SetKind::mapped : kind,
          .convex = set.convex,
          .couples_rows = map == MapKind::total};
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
  const bool whole = map == MapKind::identity && !term.breaks_symmetry;
  return {.kind = whole ? TermKind::general : TermKind::mapped,
          .convex = term.convex,
          .on_product = map == MapKind::product,
          .squares_product = map == MapKind::product && term.isotropic};
}

}  // namespace gramsmith::detail
