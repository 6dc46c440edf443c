#pragma once

#include <memory>
#include <vector>

#include <armadillo>
#include <boost/core/noncopyable.hpp>

#include <gramsmith/framework/model/result.hpp>
#include <gramsmith/solvers/admm/step.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>

namespace gramsmith::detail {

/// One block's matrices. Only their lower triangles mean anything.
struct BlockState {
  arma::mat point;       ///< V, the matrix to project.
  arma::mat copy;        ///< X, its projection.
  arma::mat multiplier;  ///< L.
  /// t, where t (V − X) is the block's normal Y_i.
  double weight = 0.0;
  /// The norm of the skew part of X, and its term of ⟨Y_i, X⟩. Only general sets have one.
  double skew_norm = 0.0;
  double skew_support = 0.0;
  double seconds = 0.0;
};

/// Sets that one projection imposes together.
class Block : boost::noncopyable {
 public:
  virtual ~Block() = default;

  /// Sets X from V. It may replace V by a nearby matrix for which X is exact.
  virtual ProjectionOutcome project(BlockState& state, const Step& step,
                                    const Accuracy& accuracy) = 0;

  /// Fills in its sets' violations and multiplier norms. `result.graph` is complete.
  virtual void report(const BlockState& state, ResultData& result) = 0;
};

std::unique_ptr<Block> make_spectral_block(const Problem& problem, const Members& members,
                                           arma::uword n, Eigensolver eigensolver);
/// For any of the plan's blocks.
std::unique_ptr<Block> make_block(const Problem& problem, const Members& members, arma::uword n,
                                  Eigensolver eigensolver);
std::unique_ptr<Block> make_objective_block(const AnyObjective& objective, const arma::mat& input);

}  // namespace gramsmith::detail
