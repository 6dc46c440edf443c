#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/projections/half_space.hpp>

namespace gramsmith {

HalfSpace::HalfSpace(const arma::mat& normal, double bound)
    : normal_(detail::checked_symmetric_part(normal, "the normal of half-space")),
      bound_(detail::checked_finite(bound, "the bound of half-space")) {
  const double length = arma::norm(normal_, "fro");
  if (length == 0.0) {
    detail::reject("the normal of half-space must have a symmetric part that is not zero");
  }
  normal_ /= length;
  bound_ /= length;
}

void HalfSpace::project(arma::mat& matrix) const {
  matrix -= std::max(arma::dot(normal_, matrix) - bound_, 0.0) * normal_;
}

}  // namespace gramsmith
