#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/expressions/map_nodes.hpp>

namespace gramsmith::detail::expr {

arma::mat TraceMap::apply(const arma::mat& graph) { return arma::vec{arma::trace(graph)}; }

arma::mat TraceMap::adjoint(const arma::mat& image, arma::uword n) {
  return image.front() * arma::eye(n, n);
}

arma::mat Masked::apply(const arma::mat& argument) const {
  return mask.made_dense({argument.n_rows, argument.n_cols}).dense() % argument;
}

arma::mat InnerWith::apply(const arma::mat& argument) const {
  return arma::vec{arma::dot(coefficients.made_dense(shape).dense(), argument)};
}

arma::mat InnerWith::adjoint(const arma::mat& image, arma::uword /*n*/) const {
  return coefficients.times(image.front()).entries(shape);
}

arma::mat combined(double left_scale, const arma::mat& left, double right_scale,
                   const arma::mat& right) {
  return (left_scale * left) + (right_scale * right);
}

void require_symmetric(const arma::mat& argument, std::string_view name) {
  if (!argument.is_symmetric(1e-10)) {
    reject("the map ", name, " needs a symmetric argument");
  }
}

}  // namespace gramsmith::detail::expr
