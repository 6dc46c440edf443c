#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/maps/laplacian_map.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/zero_diagonal.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/neg_log_det.hpp>
#include <gramsmith/solvers/terms/norm1.hpp>

// Egilmez, Pavez and Ortega, "Graph Learning from Data under Laplacian and Structural Constraints",
// IEEE Journal of Selected Topics in Signal Processing, 2017.
namespace gramsmith {

/// ⟨S, Diag(G1) − G⟩, for the input S.
class LaplacianCost {
 public:
  static constexpr std::string_view name = "laplacian-cost";
  static constexpr bool input_is_graph = false;

  static LaplacianCost default_for(const arma::mat& /*input*/) { return {}; }
  void prepare(const arma::mat& input) { variances_ = input.diag(); }

  [[nodiscard]] double coefficient(double input, arma::uword i, arma::uword j) const {
    return ((variances_[i] + variances_[j]) / 2) - input;
  }

 private:
  arma::vec variances_;
};

/// −log det(Diag(G1) − G + 11ᵀ/n), which keeps the graph connected.
struct LaplacianLogDet : On<LaplacianMap, NegLogDet> {
  static constexpr std::string_view name = "laplacian-log-det";

  explicit LaplacianLogDet(arma::uword points)
      : On{{}, NegLogDet{}, arma::vec{-1.0 / static_cast<double>(points)}} {}
  static LaplacianLogDet default_for(const arma::mat& input) {
    return LaplacianLogDet{input.n_rows};
  }
};

/// min ⟨S, L⟩ − log det(L + 11ᵀ/n) + λ‖G‖₁  subject to  G ≥ 0,  G_ii = 0,  where L = Diag(G1) − G.
/// The input S is a covariance.
using LaplacianLasso =
    SplittingALM<Sum<LaplacianCost, LaplacianLogDet, Norm1>, Nonnegative, ZeroDiagonal>;

}  // namespace gramsmith
