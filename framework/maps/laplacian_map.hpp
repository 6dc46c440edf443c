#pragma once

#include <string_view>

#include <armadillo>

namespace gramsmith {

/// Diag(G1) − G
struct LaplacianMap {
  static constexpr std::string_view name = "laplacian";

  static arma::mat apply(const arma::mat& graph) {
    arma::mat laplacian = -graph;
    laplacian.diag() += arma::sum(graph, 1);
    return laplacian;
  }
  static arma::mat adjoint(const arma::mat& image, arma::uword n) {
    return arma::repmat(image.diag(), 1, n) - image;
  }
};

}  // namespace gramsmith
