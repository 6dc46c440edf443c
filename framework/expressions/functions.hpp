#pragma once

#include <utility>

#include <gramsmith/framework/expressions/maps.hpp>

// The functions of the model language. Each takes an expression that is linear in the variable.
namespace gramsmith {
namespace detail::expr {

struct SumSquaresOf : Function<Convexity::convex, 2> {};
struct Norm1Of : Function<Convexity::convex, 1> {};
struct Norm21Of : Function<Convexity::convex, 1> {};
struct FrobeniusNormOf : Function<Convexity::convex, 1> {};
struct TraceNormOf : Function<Convexity::convex, 1> {};
struct SpectralNormOf : Function<Convexity::convex, 1> {};
struct MaxEigenvalueOf : Function<Convexity::convex> {};
struct LogDetOf : Function<Convexity::concave> {};
struct SumLogOf : Function<Convexity::concave> {};

struct HuberOf : Function<Convexity::convex> {
  double width;
};

/// Its second matrix is the offset of its argument.
struct DivergenceOf : Function<Convexity::convex> {};

/// For a function of the eigenvalues.
template <Node T>
auto as_spectral(const T& node, const char* what) {
  auto argument = as_affine(node);
  // A directed variable's matrices have singular values, but a column would be taken as them.
  if (!OfDirected<T> || argument.shape.columns == 1) {
    require_shape(argument.shape, {argument.shape.rows, argument.shape.rows}, what);
  }
  return argument;
}

}  // namespace detail::expr

/// Σ X_ij²
template <detail::expr::Node T>
auto sum_squares(const T& x) {
  return applied(detail::expr::SumSquaresOf{}, as_affine(x));
}

/// Σ |X_ij|
template <detail::expr::Node T>
auto norm1(const T& x) {
  return applied(detail::expr::Norm1Of{}, as_affine(x));
}

/// The sum of the rows' lengths.
template <detail::expr::Node T>
auto norm21(const T& x) {
  return applied(detail::expr::Norm21Of{}, as_affine(x));
}

template <detail::expr::Node T>
auto frobenius_norm(const T& x) {
  return applied(detail::expr::FrobeniusNormOf{}, as_affine(x));
}

/// The sum of the singular values.
template <detail::expr::Node T>
auto trace_norm(const T& x) {
  return applied(detail::expr::TraceNormOf{}, as_spectral(x, "the argument of trace_norm"));
}

/// The largest singular value.
template <detail::expr::Node T>
auto spectral_norm(const T& x) {
  return applied(detail::expr::SpectralNormOf{}, as_spectral(x, "the argument of spectral_norm"));
}

template <detail::expr::Node T>
auto max_eigenvalue(const T& x) {
  return applied(detail::expr::MaxEigenvalueOf{}, as_spectral(x, "the argument of max_eigenvalue"));
}

template <detail::expr::Node T>
auto log_det(const T& x) {
  return applied(detail::expr::LogDetOf{}, as_spectral(x, "the argument of log_det"));
}

/// Σ log X_ij
template <detail::expr::Node T>
auto sum_log(const T& x) {
  return applied(detail::expr::SumLogOf{}, as_affine(x));
}

/// Σ h(X_ij), where h(d) is d² up to the width, and 2·width·|d| − width² beyond it.
template <detail::expr::Node T>
auto huber(const T& x, double width) {
  return applied(detail::expr::HuberOf{{}, width}, as_affine(x));
}

/// Σ G_ij log(G_ij / W_ij) − G_ij + W_ij
template <detail::expr::Node T, detail::expr::MatrixOperand Matrix>
auto kl(const T& g, Matrix&& w) {
  namespace expr = detail::expr;
  static_assert(expr::Exactly<decltype(expr::as_affine(g)), IdentityMap>,
                "The first argument of `kl` must be the variable itself.");
  constexpr expr::Offset kind =
      expr::SparseOperand<Matrix> ? expr::Offset::sparse : expr::Offset::dense;
  return applied(expr::DivergenceOf{}, expr::shifted<kind>(expr::bare<typename T::Tag>(g.variable),
                                                           expr::capture(std::forward<Matrix>(w))));
}

}  // namespace gramsmith
