#pragma once

#include <memory>
#include <vector>

#include <armadillo>
#include <boost/core/noncopyable.hpp>

#include <gramsmith/framework/model/result.hpp>
#include <gramsmith/solvers/admm/step.hpp>
#include <gramsmith/solvers/bounds/dual_bound.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>

namespace gramsmith::detail {

/// One block's matrices. Only their lower triangles mean anything.
struct BlockState {
  arma::mat point;       ///< V, the matrix to project.
  arma::mat copy;        ///< X, its projection.
  arma::mat multiplier;  ///< L.
  /// t, where t (V − X) is the block's normal Y_i.
  double weight = 0.0;
  /// The copy of the graph's images under the block's maps, and its multiplier.
  arma::vec image;
  arma::vec image_multiplier;
  /// The parts of the primal residual and of ⟨Y_i, X⟩ that the lower triangles do not show: those
  /// of a general set's skew part, and of the images.
  double hidden_residual = 0.0;
  double hidden_support = 0.0;
  /// Their part of ⟨L, X − G⟩.
  double hidden_gain = 0.0;
  double seconds = 0.0;
};

/// Sets and terms that one prox handles together.
class Block : boost::noncopyable {
 public:
  virtual ~Block() = default;

  /// Sets X from V. It may replace V by a nearby matrix for which X is exact.
  virtual ProjectionOutcome project(BlockState& state, const Step& step,
                                    const Accuracy& accuracy) = 0;

  /// Fills in its sets' violations and multiplier norms. `result.graph` is complete.
  virtual void report(const BlockState& state, ResultData& result) = 0;

  /// Adds its functions, after a graph step. They refer to the arguments.
  virtual void add_dual_parts(const BlockState& state, const Reach& reach,
                              std::vector<DualPart>& parts) const = 0;
};

std::unique_ptr<Block> make_spectral_block(const Problem& problem, const Group& group,
                                           arma::uword n, Eigensolver eigensolver);

std::unique_ptr<Block> make_mapped_block(const Problem& problem, const Group& group,
                                         const arma::mat& input);

/// For any of the plan's blocks.
std::unique_ptr<Block> make_block(const Problem& problem, const Group& group,
                                  const arma::mat& input, Eigensolver eigensolver);

}  // namespace gramsmith::detail
