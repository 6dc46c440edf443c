#pragma once

#include <optional>
#include <span>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/kernels/block.hpp>
#include <gramsmith/framework/kernels/entry_bounds.hpp>
#include <gramsmith/framework/kernels/row_sum_newton.hpp>

namespace gramsmith::detail {

/// All the entrywise work of an iteration in one pass over the lower triangles: both multiplier
/// steps, the objective's prox, the clamp, the blocks' next points and every norm. It goes a column
/// at a time, so its intermediate values stay in the cache.
class GraphStep {
 public:
  GraphStep(const Problem& problem, const arma::mat& input);

  EntryBounds& bounds() { return bounds_; }

  /// Sets the blocks' points for a first iteration.
  void aim(double penalty, const arma::mat& graph, std::vector<BlockState>& blocks) const;

  /// From now on imposes the spectral block's row sums too, if few entries are off their bounds.
  void share_rows_if_sparse(const arma::mat& graph);

  Norms run(const Step& step, arma::mat& graph, std::vector<BlockState>& blocks);

  /// Fills in the reports of this step's sets after `run(step, …)`.
  void report(const Step& step, const std::vector<BlockState>& blocks, ResultData& result);

  /// t, where a block's step is the projection of V and t (V − X) its normal.
  [[nodiscard]] double block_weight(double penalty) const { return block_pull_ + penalty; }

 private:
  void impose_rows(const Members& among);

  /// What the blocks ask of column j, for multipliers L + `advance`·(X − G).
  void gather(arma::uword j, double advance, double penalty, const arma::mat& graph,
              const std::vector<BlockState>& blocks, double* point) const;
  void apply_prox(arma::uword j, double step, std::span<double> entries) const;
  [[nodiscard]] double prox_step(double penalty, std::size_t blocks) const;

  /// Sets the minimiser of column j under the row sums, before the clamp.
  void minimize(arma::uword j, double advance, double penalty, const arma::mat& graph,
                const std::vector<BlockState>& blocks);
  bool find_shift(const Step& step, const arma::mat& graph, const std::vector<BlockState>& blocks);
  ColumnBounds clamp_column(arma::uword j);
  void add_own_normal(arma::uword j, double weight, const ColumnBounds& bounds, Norms& squares);
  void update_block(arma::uword j, const Step& step, const arma::mat& graph, BlockState& block,
                    Norms& squares);
  void update_column(arma::uword j, arma::mat& graph, Norms& squares);
  [[nodiscard]] double own_weight(double penalty, std::size_t blocks) const;

  const Problem& problem_;
  const arma::mat& input_;
  arma::uword n_;
  /// The curvature of the part of the objective that a block step carries.
  double block_pull_;
  /// Whether the step is a projection, as it is for an objective that is Frobenius or a block.
  bool projects_;
  EntryBounds bounds_;
  std::optional<RowSumNewton> newton_;
  arma::mat newton_target_;
  arma::vec shift_;

  // One column each.
  arma::vec counts_;  ///< 1 for the diagonal entry and 2 for the others, which stand for a pair.
  arma::vec minimizer_;
  arma::vec updated_;
  arma::vec normal_;
  arma::vec multiplier_;
};

}  // namespace gramsmith::detail
