#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/linalg/lapack.hpp>

// The multipliers Z of the entrywise sets: positive at a lower bound, negative at an upper one, and
// zero nearly everywhere. They are kept in single precision, which is an error of 1e-7 in the
// graph.
namespace gramsmith::detail {

/// Some entries of a tile, column by column.
struct TileEntries {
  /// One more than the tile has columns, or empty if there are no entries.
  std::vector<std::uint32_t> starts;
  std::vector<std::uint16_t> rows;
  std::vector<float> multipliers;
  /// Each multiplier carried on along its last move.
  std::vector<float> extrapolated;

  /// Calls `visit(index, row, column)` for each.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t j = 0; j + 1 < starts.size(); ++j) {
      for (std::size_t k = starts[j]; k < starts[j + 1]; ++k) {
        visit(k, std::size_t{rows[k]}, j);
      }
    }
  }
};

/// A rectangle of the lower triangle, small enough for its part of BBᵀ to stay in the cache.
struct Tile {
  static constexpr std::size_t max_edge = 512;

  std::size_t top;
  std::size_t left;
  std::size_t height;
  std::size_t width;
  /// Entries with the usual bounds, while they have a multiplier.
  TileEntries active{};
  /// All those with other bounds, and for each the number of its interval.
  TileEntries special{};
  std::vector<std::uint32_t> intervals{};
  /// The multiplier of the entries that are not listed. The lists hold the difference from it. If
  /// it is positive, it holds those entries at the usual lower bound, which is zero.
  float base = 0;

  /// Calls `visit(row, column, Z)` once for each entry that is listed or has a multiplier.
  template <class Visit>
  void for_each_multiplier(const Visit& visit) const {
    std::vector<bool> listed(base > 0 ? height * width : 0);
    for (const TileEntries* entries : {&active, &special}) {
      entries->for_each([&](std::size_t k, std::size_t i, std::size_t j) {
        visit(i, j, entries->multipliers[k] + base);
        if (base > 0) {
          listed[i + (j * height)] = true;
        }
      });
    }
    for (std::size_t j = 0; j < width && base > 0; ++j) {
      for (std::size_t i = first_row(j); i < height; ++i) {
        if (!listed[i + (j * height)]) {
          visit(i, j, base);
        }
      }
    }
  }

  /// The first row of column j that is in the lower triangle.
  [[nodiscard]] std::size_t first_row(std::size_t j) const { return top == left ? j : 0; }

  /// How many entries of the whole matrix this one stands for.
  [[nodiscard]] double copies(std::size_t i, std::size_t j) const {
    return top + i == left + j ? 1.0 : 2.0;
  }

  /// Writes its part of BᵀB, where `factor` has a column for each point.
  template <class T>
  void evaluate(Patch<const T> factor, Patch<T> entries) const {
    if (top == left) {
      Blas<T>::square(1, factor.some_columns(top, height), Form::transposed, 0, entries);
    } else {
      Blas<T>::multiply(1, factor.some_columns(top, height), Form::transposed,
                        factor.some_columns(left, width), Form::plain, 0, entries);
    }
  }
};

/// Tiles that cover a lower triangle, by rows: tile (I, J) is number I (I + 1) / 2 + J.
std::vector<Tile> cover_triangle(std::size_t points);

/// G ← clamp(X − Z/σ) and Z ← Z + σ (G − X).
struct DualStep {
  double length;  ///< σ
  double extrapolation;
  /// An entry gets no multiplier until it is this far out of bounds.
  double negligible;
  /// The usual one is the first.
  const std::vector<Interval>* intervals;
};

/// ‖G − X‖², over the entries with a multiplier and over those that were passed over.
struct Shortfall {
  double enforced = 0.0;
  double ignored = 0.0;
};

/// Takes the step, given the tile's part of X, which it spoils.
Shortfall step_multipliers(Tile& tile, Patch<float> entries, const DualStep& step,
                           TileEntries& spare);
Shortfall step_multipliers(Tile& tile, Patch<double> entries, const DualStep& step,
                           TileEntries& spare);

/// Takes it only at the entries that the tile lists. `factor` has a column for each point.
void step_listed(Tile& tile, Patch<const float> factor, const DualStep& step);
void step_listed(Tile& tile, Patch<const double> factor, const DualStep& step);

}  // namespace gramsmith::detail
