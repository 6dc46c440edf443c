#pragma once

#include <string_view>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>

namespace gramsmith {

class MustLink {
 public:
  static constexpr std::string_view name = "must-link";
  static constexpr std::string_view formula = "G_ij ≥ bound for the listed pairs";

  MustLink(const std::vector<Pair>& pairs, double bound) : table_(pairs, bound, name) {}

  /// Each pair has a bound of its own.
  explicit MustLink(const std::vector<Entry>& entries) : table_(entries, name) {}

  [[nodiscard]] Interval bounds(arma::uword i, arma::uword j) const {
    const auto bound = table_.find(i, j);
    return bound ? Interval{.lower = *bound} : Interval{};
  }

  void check(const auto& input) const { table_.check(input.n_rows, name); }

 private:
  detail::PairTable table_;
};

}  // namespace gramsmith
