#pragma once

#include <armadillo>

namespace gramsmith::detail {

/// A symmetric matrix without structure, whose image shows whether a map keeps symmetry.
inline arma::mat symmetry_probe(arma::uword n) {
  const arma::vec point = arma::sin(arma::regspace(1, static_cast<double>(n)));
  return arma::cos(7 * point * point.t());
}

}  // namespace gramsmith::detail
