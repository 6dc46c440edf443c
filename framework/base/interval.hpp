#pragma once

#include <limits>

namespace gramsmith {

/// The values that one entry may take. An end left out is unbounded.
struct Interval {
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();

  /// Whether no finite number lies in it, as when an end is NaN.
  [[nodiscard]] constexpr bool empty() const {
    const bool ordered = lower <= upper;
    return !ordered || lower > std::numeric_limits<double>::max() ||
           upper < std::numeric_limits<double>::lowest();
  }
};

}  // namespace gramsmith
