#pragma once

#include <string_view>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>
#include <gramsmith/framework/model/factor_limits.hpp>

namespace gramsmith {

class CannotLink {
 public:
  static constexpr std::string_view name = "cannot-link";
  static constexpr std::string_view formula = "G_ij = 0 for the listed pairs";

  explicit CannotLink(const std::vector<Pair>& pairs) : table_(pairs, 0.0, name) {}

  [[nodiscard]] Interval bounds(arma::uword i, arma::uword j) const {
    return table_.find(i, j) ? Interval{0.0, 0.0} : Interval{};
  }

  void check(const auto& input) const { table_.check(input.n_rows, name); }

  [[nodiscard]] detail::FactorLimits on_factor() const { return {.pairs = table_.pairs()}; }

 private:
  detail::PairTable table_;
};

}  // namespace gramsmith
