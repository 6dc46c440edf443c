#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/maps/map_kind.hpp>

namespace gramsmith {

/// G itself, for a part that only shifts or scales it.
struct IdentityMap {
  static constexpr std::string_view name = "identity";
  static constexpr detail::MapKind kind = detail::MapKind::identity;

  static arma::mat apply(const arma::mat& graph) { return graph; }
  static arma::mat adjoint(const arma::mat& image, arma::uword /*n*/) { return image; }
};

}  // namespace gramsmith
