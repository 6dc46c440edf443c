#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/maps/map_kind.hpp>

namespace gramsmith {

/// The column of the entries G_ii.
struct DiagonalMap {
  static constexpr std::string_view name = "diagonal";
  static constexpr detail::MapKind kind = detail::MapKind::diagonal;

  static arma::mat apply(const arma::mat& graph) { return graph.diag(); }
  static arma::mat adjoint(const arma::mat& image, arma::uword /*n*/) {
    return arma::diagmat(image.col(0));
  }
};

}  // namespace gramsmith
