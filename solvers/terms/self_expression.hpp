#pragma once

#include <functional>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/model/curvature.hpp>

namespace gramsmith {

namespace detail {
class GraphBlockCore;

/// tr(PᵀLP) = ½ Σ S_ij ‖P_i − P_j‖², where L is the Laplacian of the symmetric part of S.
double roughness(const arma::mat& graph, const arma::mat& embedding);

/// The lower triangle of (I − S)².
arma::mat squared_residual(const arma::mat& graph);

/// ⟨A, B⟩ from the lower triangles.
double symmetric_dot(const arma::mat& left, const arma::mat& right);
}  // namespace detail

/// tr(K − 2KS + SKS) + γ‖S‖² + α tr(PᵀLP), for the graph S with Laplacian L. The solver's input is
/// the kernel K. The first term is the error of expressing each point, in K's feature space, as a
/// combination of the others.
class SelfExpression {
 public:
  static constexpr std::string_view name = "self-expression";
  static constexpr bool needs_symmetry = true;

  explicit SelfExpression(double gamma = 1.0);

  /// `embedding` is P, with a row for each point.
  SelfExpression(double gamma, double alpha, arma::mat embedding);

  static SelfExpression default_for(const arma::mat& /*kernel*/) { return SelfExpression{}; }

  [[nodiscard]] double gamma() const { return gamma_; }

  /// Decomposes the kernel for `prox` and `curvature`. A solver calls it.
  void prepare(const arma::mat& kernel);

  [[nodiscard]] Curvature curvature(const arma::mat& /*kernel*/) const { return curvature_; }
  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& kernel) const;
  void prox(arma::mat& point, double step, const arma::mat& kernel) const;

 private:
  friend class detail::GraphBlockCore;

  /// `factor` is empty, or has orthogonal columns B with K = BBᵀ. Single precision is good for a
  /// solve down to a tolerance of about 1e-5.
  void decompose(const arma::mat& kernel, arma::mat factor, bool single_precision);

  double gamma_;
  double alpha_ = 0.0;
  arma::mat embedding_;
  Curvature curvature_;
  std::function<void(arma::mat& point, double rho)> solve_;
  /// Set by the graph block, which decomposes the kernel itself.
  bool keep_decomposition_ = false;
};

}  // namespace gramsmith
