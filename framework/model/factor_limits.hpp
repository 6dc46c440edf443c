#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>

namespace gramsmith::detail {

/// All that a set asks of a graph BBᵀ with B ≥ 0. Only sets that can say so in these terms combine
/// with `NonnegativeFactor`.
struct FactorLimits {
  std::optional<arma::uword> width{};
  Interval trace{};
  /// G is zero between different classes, and at these pairs.
  std::optional<Labels> labels{};
  std::vector<Pair> pairs{};

  [[nodiscard]] bool bounds_trace() const {
    return trace.lower != Interval{}.lower || trace.upper != Interval{}.upper;
  }
};

}  // namespace gramsmith::detail
