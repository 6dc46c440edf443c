#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/projections/half_space.hpp>

namespace gramsmith {

HalfSpace::HalfSpace(const arma::mat& normal, double bound)
    : normal_(normal, "the normal of half-space"),
      bound_(detail::checked_finite(bound, "the bound of half-space")),
      length_(arma::norm(*normal_, "fro")) {
  if (length_ == 0.0) {
    detail::reject("the normal of half-space must have a symmetric part that is not zero");
  }
}

void HalfSpace::make_directed() {
  normal_.make_directed();
  length_ = arma::norm(*normal_, "fro");
}

void HalfSpace::project(arma::mat& matrix) const {
  matrix -= std::max(arma::dot(*normal_, matrix) - bound_, 0.0) / length_ / length_ * *normal_;
}

}  // namespace gramsmith
