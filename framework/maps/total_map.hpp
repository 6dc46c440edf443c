#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/maps/map_kind.hpp>

namespace gramsmith {

/// The one number Σ G_ij.
struct TotalMap {
  static constexpr std::string_view name = "total";
  static constexpr detail::MapKind kind = detail::MapKind::total;

  static arma::mat apply(const arma::mat& graph) { return arma::vec{arma::accu(graph)}; }
  static arma::mat adjoint(const arma::mat& image, arma::uword n) {
    return {n, n, arma::fill::value(image.front())};
  }
};

}  // namespace gramsmith
