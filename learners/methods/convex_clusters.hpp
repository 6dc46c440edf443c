#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/projections/box.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/trace_norm.hpp>

// Chen, Sanghavi and Xu, "Clustering Sparse Graphs", NIPS 2012.
namespace gramsmith {

/// −⟨A − t, G⟩, which rewards the pairs whose weight in the input A is above the threshold t, and
/// charges the others. For weights of 0 and 1 it is √(t(1 − t)) times the paper's term.
class Disagreement {
 public:
  static constexpr std::string_view name = "disagreement";

  explicit Disagreement(double threshold)
      : threshold_(detail::checked_finite(threshold, "the threshold")) {}

  /// The mean weight, which lies between the densities within and between clusters.
  static Disagreement default_for(const arma::mat& input) {
    return Disagreement{arma::accu(input) / static_cast<double>(input.n_elem)};
  }

  [[nodiscard]] double threshold() const { return threshold_; }
  [[nodiscard]] double coefficient(double input, arma::uword /*i*/, arma::uword /*j*/) const {
    return threshold_ - input;
  }

 private:
  double threshold_;
};

/// 0 ≤ G_ij ≤ 1
struct UnitBox : Box {
  UnitBox() : Box(0.0, 1.0) {}
  static UnitBox default_for(const arma::mat& /*input*/) { return {}; }
};

/// min −⟨A − t, G⟩ + μ‖G‖_*  subject to  0 ≤ G ≤ 1.
using ConvexClusters = SplittingALM<Sum<Disagreement, TraceNorm>, UnitBox>;

}  // namespace gramsmith
