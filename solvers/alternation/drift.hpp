#pragma once

#include <algorithm>
#include <optional>

#include <armadillo>

namespace gramsmith::detail {

/// Watches positive numbers that an iteration updates, and tells where a slow, straight drift of
/// their logarithms is heading. Reweighting two kernels takes a thousand rounds without it.
class Drift {
 public:
  void record(const arma::vec& before, const arma::vec& after) {
    earlier_ = latest_;
    latest_ = arma::log(after / before);
    ++steady_;
  }

  /// Whether the steps since the last leap show the drift's own rate again.
  [[nodiscard]] bool settled() const { return !leapt_ || steady_ >= patience; }

  /// The factors to apply, unless there is no such drift or it ends within `negligible`.
  std::optional<arma::vec> leap(double negligible) {
    if (steady_ < patience || !(arma::norm_dot(earlier_, latest_) > least_cosine)) {
      return std::nullopt;
    }
    const double rate = std::min(arma::norm(latest_) / arma::norm(earlier_), most_slow_rate);
    const double size = arma::norm(latest_, "inf");
    const double length = std::min(size * rate / (1 - rate), reach_);
    if (rate < least_slow_rate || length < std::max(negligible, 4 * size)) {
      return std::nullopt;
    }
    steady_ = 0;
    leapt_ = true;
    last_length_ = length;
    return arma::exp(length / size * latest_);
  }

  /// The last leap went too far.
  void shorten() { reach_ = last_length_ / 4; }

 private:
  static constexpr int patience = 6;
  /// A drift is straight if two steps have this cosine, and slow if their ratio is in this range.
  static constexpr double least_cosine = 0.99;
  static constexpr double least_slow_rate = 0.85;
  static constexpr double most_slow_rate = 0.998;

  arma::vec earlier_;
  arma::vec latest_;
  int steady_ = 0;
  bool leapt_ = false;
  double reach_ = 0.7;
  double last_length_ = 0.0;
};

}  // namespace gramsmith::detail
