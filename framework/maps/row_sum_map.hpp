#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/maps/map_kind.hpp>

namespace gramsmith {

/// The column G1 of the degrees.
struct RowSumMap {
  static constexpr std::string_view name = "row-sums";
  static constexpr detail::MapKind kind = detail::MapKind::row_sums;

  static arma::mat apply(const arma::mat& graph) { return arma::sum(graph, 1); }
  static arma::mat adjoint(const arma::mat& image, arma::uword n) {
    return arma::repmat(image, 1, n);
  }
};

}  // namespace gramsmith
