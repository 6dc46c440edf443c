#pragma once

#include <concepts>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/model/factor_limits.hpp>

namespace gramsmith {

/// The absolute eigenvalues sum to at most the radius, which favours a low rank.
class TraceNormBall {
 public:
  static constexpr std::string_view name = "trace-norm";
  static constexpr std::string_view formula = "‖G‖_* ≤ radius";
  static constexpr bool singular_values = true;

  explicit TraceNormBall(double radius);

  /// Half of the input's trace norm, or more where that would keep little but the largest
  /// eigenvalue: see docs/catalogue.md.
  static TraceNormBall default_for(const arma::mat& input);
  template <std::same_as<arma::sp_mat> Sparse>
  static TraceNormBall default_for(const Sparse& input);

  [[nodiscard]] double radius() const { return radius_; }

  /// s = sign(d) max(|d| − θ, 0), with the least θ ≥ 0 that fits the radius.
  void project_spectrum(arma::vec& eigenvalues) const;

  [[nodiscard]] detail::FactorLimits on_factor() const { return {.trace = {.upper = radius_}}; }

 private:
  double radius_;
};

/// The sum of the absolute eigenvalues of a matrix's symmetric part.
double trace_norm(const arma::mat& matrix);

/// Exact for components of up to 3,000 nodes. For larger ones it is a repeatable estimate, usually
/// within 1%.
template <std::same_as<arma::sp_mat> Sparse>
double trace_norm(const Sparse& matrix);

}  // namespace gramsmith
