#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/linalg/right_factor.hpp>
#include <gramsmith/framework/model/curvature.hpp>
#include <gramsmith/framework/model/factor_limits.hpp>
#include <gramsmith/framework/model/traits.hpp>

// Sets, terms and maps with their types erased, so that the numerics are compiled once. Calls go
// out a column or a matrix at a time; the work on each entry is inlined on the far side.
namespace gramsmith::detail {

struct AnyMap {
  std::string name{};
  MapKind kind = MapKind::other;
  std::function<arma::mat(const arma::mat& graph)> apply{};
  /// It need not be symmetric.
  std::function<arma::mat(const arma::mat& image, arma::uword n)> adjoint{};
  /// The X of a product.
  std::shared_ptr<const RightFactor> factor{};
};

/// A set of any kind. Only the members of its kind are filled.
struct AnySet : SetTraits {
  std::string name;
  /// Whether it stands for where the objective is finite, and is none of the user's sets.
  bool is_domain = false;
  /// Tightens the bounds of a column's entries from the diagonal down.
  std::function<void(arma::uword column, std::span<double> lower, std::span<double> upper)>
      narrow{};
  /// The same bounds for one entry. An objective's domain has none.
  std::function<Interval(arma::uword i, arma::uword j)> bounds{};
  /// What the set itself says of entry (i, j), which is all that counts if (j, i) is another
  /// number.
  std::function<Interval(arma::uword i, arma::uword j)> own_bounds{};
  /// For a set that lists its entries: column i has the free entries of row i.
  const arma::sp_mat* listed = nullptr;
  std::function<void(arma::vec&)> project_spectrum{};
  std::function<double(arma::uword)> row_sum{};
  /// A set of row bounds has either these, or bounds on their `total`.
  std::function<Interval(arma::uword)> row_bounds{};
  Interval total{};
  /// Of the graph or, for a mapped set, of its image under `map`.
  std::function<void(arma::mat&)> project{};
  AnyMap map{};
  /// Whether it was made by applying a set to a map or a shift of the graph.
  bool composed = false;
  /// For the sets that suit a factor, except row sums.
  std::function<FactorLimits()> on_factor{};
  /// What the functions refer to.
  std::shared_ptr<const void> owner{};
};

/// Some entries of a matrix: those of `column` from `row` down or, if there are `columns`, those of
/// `row` in them, which ascend.
struct EntryLine {
  arma::uword row = 0;
  arma::uword column = 0;
  const arma::uword* columns = nullptr;

  [[nodiscard]] arma::uword i(arma::uword k) const { return columns != nullptr ? row : row + k; }
  [[nodiscard]] arma::uword j(arma::uword k) const {
    return columns != nullptr ? columns[k] : column;
  }
  /// Which of its first `length` entries is on the diagonal.
  [[nodiscard]] std::optional<arma::uword> diagonal(arma::uword length) const;
};

/// Applies a prox to the entries of a line. `input` has the same entries of W.
using EntryProx = std::function<void(EntryLine line, double step, const double* input,
                                     std::span<double> entries)>;

/// A term of any kind, with its weight applied. Its *argument* is the graph or, by its kind, the
/// column of eigenvalues, the column of row sums or the image under `map`.
struct AnyTerm : TermTraits {
  std::string name;
  double weight = 1.0;
  Curvature curvature{};
  bool declares_curvature = false;
  std::function<double(const arma::mat& argument, const arma::mat& input)> value{};
  /// For terms on entries, and on row sums, which get no input.
  EntryProx entry_prox{};
  /// For the other kinds, on the argument.
  std::function<void(arma::mat&, double step, const arma::mat& input)> prox{};
  std::function<Interval(double input, arma::uword i, arma::uword j)> domain{};
  /// For a term that is linear where G ≥ 0: its slopes there, and the one slope if all are equal.
  std::function<double(arma::uword i, arma::uword j)> positive_slope{};
  std::optional<double> uniform_slope{};
  AnyMap map{};
  /// Whether it was made by applying a term to a map or a shift of the graph.
  bool composed = false;
  bool directed = false;
  /// If it is `known_at_zero`, and no squared distance from the input.
  double at_zero = 0.0;
  /// Of a term that squares a product: the second derivative along the image.
  double image_curvature = 0.0;

  /// Its argument at a graph.
  [[nodiscard]] arma::mat argument_at(const arma::mat& graph) const;
  /// Whichever prox it has, on a whole argument.
  [[nodiscard]] arma::mat prox_of(arma::mat argument, double step, const arma::mat& input) const;
};

/// The value of a linear term, from the slopes that its prox shows.
double linear_value(const EntryProx& prox, const arma::mat& graph, const arma::mat& input);

/// Fills `narrow` and `bounds` of an entrywise set from its `own_bounds`.
void symmetrize_bounds(AnySet& set);

/// The n sums that a row-sum set asks for.
arma::vec tabulate_row_sums(const AnySet& set, arma::uword n);

/// A NaN bound becomes an empty interval, which is reported, where std::max would drop it.
inline void narrow_entry(double& lower, double& upper, const Interval& bounds) {
  // std::max returns a reference, which keeps the numbers in memory at a low level of optimisation.
  const double raised = lower < bounds.lower ? bounds.lower : lower;
  lower = std::isunordered(bounds.lower, bounds.upper) ? NAN : raised;
  upper = bounds.upper < upper ? bounds.upper : upper;
}

}  // namespace gramsmith::detail
