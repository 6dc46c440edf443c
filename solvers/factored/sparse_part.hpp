#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include <armadillo>

#include <gramsmith/solvers/factored/tiles.hpp>
#include <gramsmith/solvers/factored/workers.hpp>

namespace gramsmith::detail {

/// A lower triangle, column by column.
struct InputEntries {
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> rows;
  std::vector<double> values;
};

/// `TileEntries::multipliers` or `TileEntries::extrapolated`.
using WhichValues = std::vector<float> TileEntries::*;

/// Y ← scale·X S + diag(shifts) X + keep·Y
template <class T>
struct Recurrence {
  T scale = 1;
  /// One for each row, or none.
  const T* shifts = nullptr;
  T keep = 0;
};

/// S = W − shift·11ᵀ + Z on one component.
struct SparsePart {
  /// The component's points, ascending.
  arma::uvec nodes;
  InputEntries input;
  std::vector<Tile> tiles;
  /// Whether vectors are kept orthogonal to the constant one, which row sums have taken over.
  bool centred = false;
  /// Those sums.
  double row_sum = 0.0;
  double shift = 0.0;

  /// What the tiles' base multiplier leaves of the shift.
  [[nodiscard]] double open_shift() const { return shift - tiles.front().base; }

  /// Scales the first rows of a basis by the roots of their weights, and adds a constant row
  /// for a positive row sum.
  template <class T>
  void make_factor(Workers& workers, const arma::Mat<T>& basis, const arma::vec& weights,
                   arma::Mat<T>& factor) const {
    const auto roots = arma::conv_to<arma::Col<T>>::from(arma::sqrt(weights));
    const auto constant =
        static_cast<T>(std::sqrt(std::abs(row_sum) / static_cast<double>(size())));
    factor.set_size(roots.n_elem + (row_sum > 0.0 ? 1 : 0), size());
    workers.share_out(size(), [&](std::size_t first, std::size_t count, std::size_t /*share*/) {
      for (std::size_t j = first; j < first + count; ++j) {
        T* rest = std::transform(roots.begin(), roots.end(), basis.colptr(j), factor.colptr(j),
                                 std::multiplies());
        std::fill_n(rest, factor.n_rows - roots.n_elem, constant);
      }
    });
  }

  [[nodiscard]] std::size_t size() const { return nodes.n_elem; }

  /// The number of eigenvalues that are free to move.
  [[nodiscard]] std::size_t dimension() const { return size() - (centred ? 1 : 0); }

  /// Acts on the rows of X, and centres those of Y if it must.
  template <class T>
  void apply(Workers& workers, WhichValues values, Patch<const T> x, Patch<T> y,
             const Recurrence<T>& recurrence = {}) const;

  /// S x, never centred.
  [[nodiscard]] arma::vec times(Workers& workers, WhichValues values, const arma::vec& x) const;

  /// Adds S to a lower triangle.
  template <class T>
  void add_to(WhichValues values, Patch<T> matrix) const;

  /// ⟨W − shift·11ᵀ, BᵀB⟩
  template <class T>
  [[nodiscard]] double dot_input(Workers& workers, Patch<const T> factor) const;
};

}  // namespace gramsmith::detail
