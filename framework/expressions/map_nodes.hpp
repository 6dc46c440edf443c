#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/expressions/constant.hpp>
#include <gramsmith/framework/maps/total_map.hpp>

// The linear maps that only expressions build. Each is a `LinearMap`.
namespace gramsmith::detail::expr {

struct TraceMap {
  static constexpr std::string_view name = "trace";

  static arma::mat apply(const arma::mat& graph);
  static arma::mat adjoint(const arma::mat& image, arma::uword n);
};

/// The entrywise product with a constant of any shape.
struct Masked {
  static constexpr std::string_view name = "mask";
  Constant mask;

  [[nodiscard]] arma::mat apply(const arma::mat& argument) const;
  [[nodiscard]] arma::mat adjoint(const arma::mat& image, arma::uword /*n*/) const {
    return apply(image);
  }
};

/// The inner product with a constant of any shape.
struct InnerWith {
  static constexpr std::string_view name = "inner";
  Constant coefficients;
  Shape shape;

  [[nodiscard]] arma::mat apply(const arma::mat& argument) const;
  [[nodiscard]] arma::mat adjoint(const arma::mat& image, arma::uword n) const;
};

struct InnerWithSparse : InnerWith {};

template <class Outer, class First>
struct Composed {
  static constexpr std::string_view name = Outer::name;
  Outer outer;
  First first;

  [[nodiscard]] arma::mat apply(const arma::mat& graph) const {
    return outer.apply(first.apply(graph));
  }
  [[nodiscard]] arma::mat adjoint(const arma::mat& image, arma::uword n) const {
    return first.adjoint(outer.adjoint(image, n), n);
  }
};

arma::mat combined(double left_scale, const arma::mat& left, double right_scale,
                   const arma::mat& right);

template <class Left, class Right>
struct Added {
  static constexpr std::string_view name = "a sum of maps";
  double left_scale;
  Left left;
  double right_scale;
  Right right;

  [[nodiscard]] arma::mat apply(const arma::mat& graph) const {
    return combined(left_scale, left.apply(graph), right_scale, right.apply(graph));
  }
  [[nodiscard]] arma::mat adjoint(const arma::mat& image, arma::uword n) const {
    return combined(left_scale, left.adjoint(image, n), right_scale, right.adjoint(image, n));
  }
};

/// Whether a map is known to give one number.
template <class Map>
inline constexpr bool is_scalar =
    std::same_as<Map, TraceMap> || std::same_as<Map, TotalMap> || std::derived_from<Map, InnerWith>;

template <class Outer, class First>
inline constexpr bool is_scalar<Composed<Outer, First>> = is_scalar<Outer>;

template <class Left, class Right>
inline constexpr bool is_scalar<Added<Left, Right>> = is_scalar<Left> && is_scalar<Right>;

/// Refuses an asymmetric argument of the map `name`.
void require_symmetric(const arma::mat& argument, std::string_view name);

}  // namespace gramsmith::detail::expr
