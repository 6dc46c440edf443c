#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/interval.hpp>
#include <gramsmith/framework/problem.hpp>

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

/// All entrywise sets as one interval per entry, produced a column at a time so that no n × n table
/// is stored. A set that bounds every entry alike is folded into a constant and never called again,
/// and neither are the others if their bounds change rarely down a column.
class EntryBounds {
 public:
  EntryBounds(const Problem& problem, const Members& members, arma::uword n);

  /// Valid until the next call.
  ColumnBounds column(arma::uword j);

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

  void fill(const Interval& interval, arma::uword first, arma::uword count);
  std::optional<Interval> uniform_bounds(const AnySet& set);
  void find_stretches();

  arma::uword n_;
  Interval uniform_;
  std::vector<const AnySet*> varying_;
  /// Empty, or those of each column.
  std::vector<std::vector<Stretch>> stretches_;
  std::vector<double> lower_;
  std::vector<double> upper_;
};

}  // namespace gramsmith::detail
