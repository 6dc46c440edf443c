#pragma once

#include <optional>
#include <span>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/thread_pool.hpp>
#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/solvers/admm/block.hpp>
#include <gramsmith/solvers/admm/row_sum_newton.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>

namespace gramsmith::detail {

/// All the entrywise work of an iteration in one pass over the lower triangles: both multiplier
/// steps, the objective's prox, the clamp, the blocks' next points and every norm. It goes a column
/// at a time, so its intermediate values stay in the cache. Threads share out strips of columns,
/// each with sums of its own, so the result does not depend on how many there are.
class GraphStep {
 public:
  GraphStep(const Problem& problem, const arma::mat& input);

  EntryBounds& bounds() { return bounds_; }
  /// None for `Frobenius`, which has a kernel of its own.
  [[nodiscard]] const EntryTerms& terms() const { return terms_; }

  /// Sets the blocks' points for a first iteration.
  void aim(double penalty, const arma::mat& graph, std::vector<BlockState>& blocks) const;

  /// From now on imposes the spectral block's row sums too, if few entries are off their bounds.
  void share_rows_if_sparse(const arma::mat& graph);

  Norms run(const Step& step, arma::mat& graph, std::vector<BlockState>& blocks);

  /// Fills in the reports of this step's sets after `run(step, …)`.
  void report(const Step& step, const std::vector<BlockState>& blocks, ResultData& result);

  /// Adds the function of the entries and that of the row sums, after `run(step, …)`. They refer to
  /// the arguments, and `graph` has both triangles.
  void add_dual_parts(const Step& step, const arma::mat& graph,
                      const std::vector<BlockState>& blocks, const Reach& reach,
                      std::vector<DualPart>& parts);

  /// t, where a block's step is the projection of V and t (V − X) its normal.
  [[nodiscard]] double block_weight(double penalty) const { return block_pull_ + penalty; }

 private:
  /// One thread's room for a column.
  struct ColumnRoom {
    explicit ColumnRoom(arma::uword n)
        : minimizer(n), updated(n), normal(n), multiplier(n), bounds(n) {}
    arma::vec minimizer;
    arma::vec updated;
    arma::vec normal;
    arma::vec multiplier;
    BoundsBuffer bounds;
  };

  /// 1 where the matrix is small, or a pass has to call the user's code.
  [[nodiscard]] std::size_t useful_threads() const;

  void impose_rows(const Group& among);

  /// What the blocks ask of column j, for multipliers L + `advance`·(X − G).
  void gather(arma::uword j, double advance, double penalty, const arma::mat& graph,
              const std::vector<BlockState>& blocks, double* point) const;
  void apply_prox(arma::uword j, double step, std::span<double> entries) const;
  [[nodiscard]] double prox_step(double penalty, std::size_t blocks) const;

  /// Sets the minimiser of column j under the row sums, before the clamp.
  void minimize(arma::uword j, double advance, double penalty, const arma::mat& graph,
                const std::vector<BlockState>& blocks, double* minimizer) const;
  bool find_shift(RowSumNewton& newton, const Step& step, const arma::mat& graph,
                  const std::vector<BlockState>& blocks);
  void run_strip(std::size_t strip, ColumnRoom& room, const Step& step, arma::mat& graph,
                 std::vector<BlockState>& blocks);
  [[nodiscard]] double own_weight(double penalty, std::size_t blocks) const;

  const Problem& problem_;
  const arma::mat& input_;
  arma::uword n_;
  /// The curvature of the part of the objective that a block step carries.
  double block_pull_;
  bool squared_distance_;
  EntryTerms terms_;
  /// Whether the step is a projection, as it is if the prox of its terms is affine.
  bool projects_;
  EntryBounds bounds_;
  std::optional<RowSumNewton> newton_;
  /// Empty while it would be the input.
  arma::mat newton_target_;
  arma::vec shift_;
  /// The shift of the rows' own normal.
  arma::vec exact_shift_;

  ThreadPool pool_;
  std::vector<ColumnRoom> rooms_;
  /// Each strip's part of the squared norms, and in its column that of each block's ‖X − G‖².
  std::vector<Norms> strip_squares_;
  arma::mat strip_distances_;
};

}  // namespace gramsmith::detail
