#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <armadillo>

namespace gramsmith {

/// Two points, counted from 0, in either order.
using Pair = std::pair<arma::uword, arma::uword>;

/// A number for a pair of points.
struct Entry {
  arma::uword row;
  arma::uword column;
  double value;
};

/// Pairs of points that are said to be in the same group, or in different ones. Some may be wrong.
struct KnownPairs {
  std::vector<Pair> same{};
  std::vector<Pair> different{};

  [[nodiscard]] std::size_t size() const { return same.size() + different.size(); }
};

namespace detail {

/// Each pair once, and none of a point with itself. Refuses a point that is not among `points`.
KnownPairs distinct_pairs(KnownPairs pairs, arma::uword points);

/// The numbers of a few pairs. `owner` is the set that messages name.
class PairTable {
 public:
  PairTable(const std::vector<Entry>& entries, std::string_view owner);
  PairTable(const std::vector<Pair>& pairs, double value, std::string_view owner);

  [[nodiscard]] std::optional<double> find(arma::uword i, arma::uword j) const {
    if (std::max(i, j) >= rows_.size()) {
      return std::nullopt;
    }
    const std::vector<Entry>& row = rows_[std::max(i, j)];
    const auto found = std::ranges::lower_bound(row, std::min(i, j), {}, &Entry::column);
    return found != row.end() && found->column == std::min(i, j) ? std::optional(found->value)
                                                                 : std::nullopt;
  }

  [[nodiscard]] std::vector<Pair> pairs() const;

  void check(arma::uword points, std::string_view owner) const;

 private:
  /// The lower triangle, each row sorted by column.
  std::vector<std::vector<Entry>> rows_;
};

}  // namespace detail
}  // namespace gramsmith
