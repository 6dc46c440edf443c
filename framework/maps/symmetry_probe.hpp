#pragma once

#include <armadillo>

namespace gramsmith::detail {

/// A graph without structure, whose image shows whether a map keeps symmetry.
inline arma::mat symmetry_probe(arma::uword n, bool directed = false) {
  const arma::vec point = arma::sin(arma::regspace(1, static_cast<double>(n)));
  return arma::cos(7 * point * (point + (directed ? 0.3 : 0.0)).t());
}

}  // namespace gramsmith::detail
