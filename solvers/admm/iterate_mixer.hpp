#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/linalg/anderson.hpp>
#include <gramsmith/solvers/admm/block.hpp>

namespace gramsmith::detail {

/// Anderson acceleration of the dense iteration, while its coefficients stay the same. Each
/// iteration is still a plain one from the mixed state, so its residuals and certificates hold.
class IterateMixer {
 public:
  /// The n × n matrices' worth of memory that it takes.
  static double matrices(std::size_t blocks);

  /// Replaces the graph and the multipliers before `step`. Returns how far that moved the graph,
  /// or nothing if it left them alone.
  std::optional<double> mix(const Step& step, arma::mat& graph, std::vector<BlockState>& blocks);

 private:
  static constexpr arma::uword memory = 8;

  Anderson anderson_{memory};
  std::optional<Step> last_step_;
  /// The state before and after the last iteration, and after the last one that was trusted.
  arma::vec before_;
  arma::vec after_;
  arma::vec trusted_;
  double trusted_residual_ = 0.0;
};

}  // namespace gramsmith::detail
