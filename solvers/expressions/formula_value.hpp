#pragma once

#include <optional>

#include <gramsmith/framework/base/options.hpp>
#include <gramsmith/framework/model/result.hpp>

namespace gramsmith {

/// The result of `maximize`. The bound that the solver proves is an upper one, so there is no
/// `lower_bound()`.
class MaximizationResult : public Result {
 public:
  /// From the result of minimising the negated objective.
  explicit MaximizationResult(Result minimum);

  [[nodiscard]] std::optional<double> upper_bound() const { return upper_bound_; }

  /// The bound less the objective, over the larger of their sizes.
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the base has no bound.
  [[nodiscard]] std::optional<double> relative_gap() const { return relative_gap_; }

 private:
  MaximizationResult(std::optional<double> lower, std::optional<double> gap, Result& minimum);

  std::optional<double> upper_bound_;
  std::optional<double> relative_gap_;
};

// A solver minimises a sum of terms. The user is told the value of the formula, which may have a
// constant and the opposite sign.
namespace detail::expr {

Result with_constant(Result result, double constant);

/// The same options, with an observer that sees the formula's values.
Options observing_formula(const Options& options, double constant, bool maximizes);

}  // namespace detail::expr
}  // namespace gramsmith
