#pragma once

#include <algorithm>
#include <string_view>

#include <armadillo>

#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

// NLK's sets as a user would write them, with no help from the library.
namespace gramsmith::detail {

struct OwnNonnegative {
  static constexpr std::string_view name = "own-nonnegative";
  static Interval bounds(arma::uword /*i*/, arma::uword /*j*/) { return {.lower = 0.0}; }
};

struct OwnPsd {
  static constexpr std::string_view name = "own-psd";
  static constexpr bool implies_psd = true;
  static void project_spectrum(arma::vec& values) { values.clamp(0.0, arma::datum::inf); }
};

struct OwnBall {
  static constexpr std::string_view name = "own-ball";
  double radius;
  void project_spectrum(arma::vec& values) const {
    const arma::vec sums = arma::cumsum(arma::sort(arma::abs(values), "descend"));
    const arma::vec counts = arma::regspace(1.0, static_cast<double>(values.n_elem));
    const double shift = std::max(arma::max((sums - radius) / counts), 0.0);
    values -= arma::clamp(values, -shift, shift);
  }
};

using OwnNLK = SplittingALM<Frobenius, OwnPsd, OwnBall, OwnNonnegative>;

}  // namespace gramsmith::detail
