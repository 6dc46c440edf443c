#pragma once

#include <string_view>

#include <gramsmith/framework/maps/total_map.hpp>
#include <gramsmith/framework/model/combinations.hpp>
#include <gramsmith/projections/box.hpp>

namespace gramsmith {

struct TotalWeight : On<TotalMap, Box> {
  static constexpr std::string_view name = "total-weight";
  static constexpr std::string_view formula = "lower ≤ Σ G_ij ≤ upper";

  /// Either end may be infinite.
  TotalWeight(double lower, double upper) : On{{}, Box{lower, upper}} {}
};

}  // namespace gramsmith
