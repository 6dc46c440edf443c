#pragma once

#include <limits>

namespace gramsmith {

/// The values that one entry may take. An end left out is unbounded.
struct Interval {
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
};

}  // namespace gramsmith
