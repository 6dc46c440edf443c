#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>

namespace gramsmith {

struct UnitDiagonal {
  static constexpr std::string_view name = "unit-diagonal";
  static constexpr std::string_view formula = "G_ii = 1";

  static Interval bounds(arma::uword i, arma::uword j) {
    return i == j ? Interval{1.0, 1.0} : Interval{};
  }
};

}  // namespace gramsmith
