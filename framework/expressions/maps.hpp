#pragma once

#include <utility>
#include <vector>

#include <gramsmith/framework/expressions/formula.hpp>
#include <gramsmith/framework/maps/diagonal_map.hpp>
#include <gramsmith/framework/maps/laplacian_map.hpp>
#include <gramsmith/framework/maps/pair_distance_map.hpp>
#include <gramsmith/framework/maps/row_sum_map.hpp>
#include <gramsmith/framework/maps/symmetry_probe.hpp>

// The linear maps of the model language. They take only expressions of a variable, so they never
// compete with Armadillo's functions of the same names.
namespace gramsmith {
namespace detail::expr {

template <Node T>
auto as_square(const T& node, const char* what) {
  auto argument = as_affine(node);
  require_shape(argument.shape, {node.variable.points, node.variable.points}, what);
  return argument;
}

/// A map whose adjoint may be right only for symmetric matrices, applied to a node.
template <class Outer, Node T>
auto composed_if_symmetric(const Outer& outer, Shape shape, const T& node) {
  const auto argument = as_square(node, "the argument of a map");
  if constexpr (!OfDirected<T> && !MultipleOf<decltype(argument), IdentityMap>) {
    require_symmetric(argument.map.apply(symmetry_probe(node.variable.points)), Outer::name);
    require_symmetric(argument.offset.entries(argument.shape), Outer::name);
  }
  return composed(outer, shape, argument);
}

}  // namespace detail::expr

/// The column of the diagonal entries.
template <detail::expr::Node T>
auto diag(const T& x) {
  return detail::expr::composed(DiagonalMap{}, {x.variable.points, 1},
                                detail::expr::as_square(x, "the argument of diag"));
}

template <detail::expr::Node T>
auto trace(const T& x) {
  return detail::expr::composed(detail::expr::TraceMap{}, {1, 1},
                                detail::expr::as_square(x, "the argument of trace"));
}

/// The column X1.
template <detail::expr::Node T>
auto row_sums(const T& x) {
  return detail::expr::composed(RowSumMap{}, {x.variable.points, 1},
                                detail::expr::as_square(x, "the argument of row_sums"));
}

/// The sum of all entries.
template <detail::expr::Node T>
auto sum(const T& x) {
  namespace expr = detail::expr;
  const auto argument = expr::as_affine(x);
  using Argument = decltype(argument);
  if constexpr (std::same_as<typename Argument::MapType, IdentityMap>) {
    return expr::composed(TotalMap{}, {1, 1}, argument);
  } else if constexpr (expr::Exactly<Argument, DiagonalMap>) {
    return gramsmith::trace(expr::bare<typename T::Tag>(x.variable));
  } else if constexpr (expr::Exactly<Argument, RowSumMap>) {
    return expr::composed(TotalMap{}, {1, 1}, expr::bare<typename T::Tag>(x.variable));
  } else {
    return expr::composed(expr::InnerWith{expr::Constant(1.0), argument.shape}, {1, 1}, argument);
  }
}

/// Σ C_ij X_ij
template <detail::expr::MatrixOperand Matrix, detail::expr::Node T>
auto inner(Matrix&& c, const T& x) {
  namespace expr = detail::expr;
  const auto argument = expr::as_affine(x);
  const expr::InnerWith map{expr::capture(std::forward<Matrix>(c)), argument.shape};
  map.coefficients.require(argument.shape, "the matrix of inner");
  using Map =
      std::conditional_t<expr::SparseOperand<Matrix>, expr::InnerWithSparse, expr::InnerWith>;
  return expr::composed(Map{map}, {1, 1}, argument);
}

template <detail::expr::Node T, detail::expr::MatrixOperand Matrix>
auto inner(const T& x, Matrix&& c) {
  return gramsmith::inner(std::forward<Matrix>(c), x);
}

/// Diag(X1) − X
template <detail::expr::Node T>
auto laplacian(const T& x) {
  return detail::expr::composed_if_symmetric(LaplacianMap{}, {x.variable.points, x.variable.points},
                                             x);
}

/// The column of X_ii + X_jj − 2X_ij for the listed pairs.
template <detail::expr::Node T>
auto pair_distances(const T& x, const std::vector<Pair>& pairs) {
  return detail::expr::composed_if_symmetric(PairDistanceMap{pairs}, {pairs.size(), 1}, x);
}

/// A `LinearMap` of one's own.
template <class Map, detail::expr::Node T>
auto mapped(const Map& map, const T& x) {
  static_assert(detail::require_map<Map>());
  if constexpr (LinearMap<Map>) {
    const arma::mat image = map.apply(arma::mat(x.variable.points, x.variable.points));
    return detail::expr::composed_if_symmetric(map, {image.n_rows, image.n_cols}, x);
  } else {
    return detail::expr::as_affine(x);
  }
}

}  // namespace gramsmith
