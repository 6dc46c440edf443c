#pragma once

#include <cmath>
#include <string_view>

#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::detail {

inline double checked_weight(double weight, std::string_view term) {
  if (!std::isfinite(weight) || weight < 0.0) {
    reject("the weight of ", term, " must be a finite number of zero or more, but is ", weight);
  }
  return weight;
}

}  // namespace gramsmith::detail
