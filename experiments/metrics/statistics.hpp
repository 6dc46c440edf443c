#pragma once

#include <cstddef>
#include <optional>
#include <vector>

// Comparisons on one data set. docs/statistics.md has the formulas.
namespace gramsmith::detail {

inline constexpr double significance_level = 0.05;

/// By trial. A trial without a score is empty, and is left out.
using Series = std::vector<std::optional<double>>;

struct Estimate {
  std::size_t count = 0;
  double mean = 0.0;
  /// With count − 1 in the divisor. It needs two values.
  std::optional<double> deviation{};
};

Estimate estimate_of(const Series& values);

/// How the trials reuse the points of one data set.
struct Resampling {
  double points;
  /// The share of them that a trial draws: those that it keeps, or else those that it tests.
  double share;
  /// For splits of all points: at most this share is right under only one of the two methods.
  std::optional<double> disagreement{};
};

struct PairedTest {
  std::size_t count = 0;
  double mean = 0.0;
  /// Half the width of the 95% interval. It needs two trials.
  std::optional<double> margin{};
  /// Two-sided. It needs trials that differ in their points.
  std::optional<double> p{};
};

/// Student's test of a mean difference of scores, with the variance that other data would add.
PairedTest paired_test(const Series& differences, const Resampling& resampling);

/// Holm's correction of p-values, in the same order. `family` may count more tests than these.
std::vector<double> holm(const std::vector<double>& p, std::size_t family = 0);

}  // namespace gramsmith::detail
