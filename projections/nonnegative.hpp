#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/interval.hpp>

namespace gramsmith {

/// G_ij ≥ 0.
struct Nonnegative {
  static constexpr std::string_view name = "nonnegative";

  static Interval bounds(arma::uword /*i*/, arma::uword /*j*/) { return {.lower = 0.0}; }
};

}  // namespace gramsmith
