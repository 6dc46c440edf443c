#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace gramsmith::detail {

/// Finds where an increasing function with a slope of at most 1 crosses zero. The caller evaluates
/// it, so that many searches can share each call of a prox.
class IncreasingRoot {
 public:
  explicit IncreasingRoot(double start = 0.0) : next_(start) {}

  /// Where the function is wanted next.
  [[nodiscard]] double next() const { return next_; }

  /// Takes the value at `next()`. Returns true, and stays there, once that is within `accuracy`.
  bool take(double value, double accuracy) {
    if (!(std::abs(value) > accuracy)) {
      return true;
    }
    const double here = next_;
    (value < 0.0 ? below_ : above_) = here;
    // The secant is exact on a straight piece. On a flat one the steps grow until they leave it.
    const double slope = first_ ? 1.0 : (value - last_value_) / (here - last_);
    const double longest = first_ ? std::abs(value) : most_growth * std::abs(here - last_);
    const double length = slope > 0.0 ? std::min(std::abs(value) / slope, longest) : longest;
    next_ = here - std::copysign(std::max(length, std::abs(value)), value);

    const double width = above_ - below_;
    slow_steps_ = width > last_width_ / 2 ? slow_steps_ + 1 : 0;
    if (std::isfinite(width) && (next_ <= below_ || next_ >= above_ || slow_steps_ > 2)) {
      next_ = below_ + (width / 2);
      slow_steps_ = 0;
    }
    first_ = false;
    last_ = here;
    last_value_ = value;
    last_width_ = width;
    const bool exhausted = next_ <= below_ || next_ >= above_;
    next_ = exhausted ? here : next_;
    return exhausted;
  }

  static constexpr int most_steps = 200;

 private:
  static constexpr double most_growth = 1e3;
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  double next_;
  double below_ = -infinity;
  double above_ = infinity;
  double last_ = 0.0;
  double last_value_ = 0.0;
  double last_width_ = infinity;
  int slow_steps_ = 0;
  bool first_ = true;
};

}  // namespace gramsmith::detail
