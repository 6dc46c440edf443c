#pragma once

#include <string_view>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>

namespace gramsmith {

class FixedEntries {
 public:
  static constexpr std::string_view name = "fixed-entries";
  static constexpr std::string_view formula = "G_ij = value for the listed pairs";

  explicit FixedEntries(const std::vector<Entry>& entries) : table_(entries, name) {}

  [[nodiscard]] Interval bounds(arma::uword i, arma::uword j) const {
    const auto value = table_.find(i, j);
    return value ? Interval{*value, *value} : Interval{};
  }

  void check(const auto& input) const { table_.check(input.n_rows, name); }

 private:
  detail::PairTable table_;
};

}  // namespace gramsmith
