#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>

namespace gramsmith {

/// No point is its own neighbour.
struct ZeroDiagonal {
  static constexpr std::string_view name = "zero-diagonal";
  static constexpr std::string_view formula = "G_ii = 0";

  static Interval bounds(arma::uword i, arma::uword j) {
    return i == j ? Interval{0.0, 0.0} : Interval{};
  }
};

}  // namespace gramsmith
