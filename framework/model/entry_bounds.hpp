#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {

/// The bounds of one column's entries from the diagonal down.
struct ColumnBounds {
  const double* lower;
  const double* upper;

  [[nodiscard]] Interval at(arma::uword k) const { return {lower[k], upper[k]}; }

  [[nodiscard]] double clamp(double value, arma::uword k) const {
    const double least = lower[k];
    const double most = upper[k];
    return std::min(std::max(value, least), most);
  }
};

/// Room for the bounds of a column.
struct BoundsBuffer {
  explicit BoundsBuffer(arma::uword n) : lower(n), upper(n) {}

  void fill(const Interval& interval, arma::uword first, arma::uword count);

  /// The bounds that some entrywise sets put on `length` entries of column j.
  ColumnBounds ask(const Problem& problem, const Members& members, arma::uword j,
                   arma::uword length);

  [[nodiscard]] ColumnBounds view() const { return {lower.data(), upper.data()}; }

  std::vector<double> lower;
  std::vector<double> upper;
};

/// All entrywise sets as one interval per entry, produced a column at a time so that no n × n table
/// is stored. A set that bounds every entry alike is folded into a constant and never called again,
/// and neither are the others if their bounds change rarely down a column.
class EntryBounds {
 public:
  EntryBounds(const Problem& problem, const Members& members, arma::uword n);

  /// Valid until the next call.
  ColumnBounds column(arma::uword j) { return column(j, buffer_); }

  /// Valid while `buffer` is left alone. Any thread may call it unless it `calls_sets`.
  ColumnBounds column(arma::uword j, BoundsBuffer& buffer) const;

  [[nodiscard]] bool calls_sets() const { return !varying_.empty() && stretches_.empty(); }

  /// Whether all entries have the same bounds.
  [[nodiscard]] bool uniform() const { return varying_.empty(); }

  /// The bounds of one set alone. Valid until the next call.
  ColumnBounds column_of(const AnySet& set, arma::uword j);

  /// Clamps the lower triangle.
  void clamp(arma::mat& matrix);

  /// The entries of the lower triangle that touch neither bound.
  arma::uword count_free(const arma::mat& matrix);

 private:
  /// Entries in a row down one column that have the same bounds.
  struct Stretch {
    arma::uword length;
    Interval interval;
  };

  std::optional<Interval> uniform_bounds(const AnySet& set);
  void find_stretches();

  arma::uword n_;
  Interval uniform_;
  std::vector<const AnySet*> varying_;
  /// Empty, or those of each column.
  std::vector<std::vector<Stretch>> stretches_;
  BoundsBuffer buffer_;
  /// Filled with the uniform bounds.
  BoundsBuffer constant_;
};

/// The diagonal, if these entrywise sets fix it and bound nothing else.
std::optional<arma::vec> fixed_diagonal(const Problem& problem, const Members& sets, arma::uword n);

}  // namespace gramsmith::detail
