#pragma once

#include <cstddef>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/progress.hpp>
#include <gramsmith/solvers/admm/block.hpp>

namespace gramsmith::detail {

/// The penalty for problems whose curvature does not set one. ADMM's error shrinks in the norm
/// ρ‖ΔG‖² + ‖ΔL‖²/ρ, which is least at ρ = ‖ΔL‖/‖ΔG‖. The way still to go is unknown, so this
/// takes the way lately gone. It has no units of its own, and so suits data of any scale.
class TravelPenalty {
 public:
  /// For the step after `steps`. `graph` and the multipliers are lower triangles.
  double next(double penalty, std::size_t steps, const Progress& last, const arma::mat& graph,
              const std::vector<BlockState>& blocks);

 private:
  std::size_t next_change_ = 1;
  /// At the last change.
  arma::mat graph_;
  std::vector<arma::mat> multipliers_;
  std::vector<arma::vec> images_;
  std::vector<arma::vec> image_multipliers_;
};

}  // namespace gramsmith::detail
