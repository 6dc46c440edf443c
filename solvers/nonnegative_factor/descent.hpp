#pragma once

#include <cstddef>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/thread_pool.hpp>
#include <gramsmith/solvers/nonnegative_factor/row_kernels.hpp>
#include <gramsmith/solvers/nonnegative_factor/row_multipliers.hpp>
#include <gramsmith/solvers/nonnegative_factor/scaled_model.hpp>
#include <gramsmith/solvers/nonnegative_factor/zero_pattern.hpp>

namespace gramsmith::detail {

/// Of one factor, in the units of its model.
struct FactorFacts {
  double objective = 0.0;
  double graph_norm = 0.0;
  /// The columns that are not zero.
  arma::uword rank = 0;
  /// These three are relative: the error in the optimality conditions, that in the row sums, and
  /// the factor's last move.
  double stationarity = 0.0;
  double row_error = 0.0;
  double step = 0.0;
  /// The graph's distance from the row sums.
  double row_distance = 0.0;
  /// The sizes of the multipliers, on the scale of the objective's gradient in G.
  double of_trace = 0.0;
  double of_rows = 0.0;
  double of_zeros = 0.0;
  double gradient_scale = 0.0;
};

/// Projected gradient descent on the factor, with Nesterov's momentum and restarts. The result is
/// the same for any number of threads.
template <class Real>
class FactorDescent {
 public:
  FactorDescent(const FactorModel& model, const arma::mat& warm);

  /// Moves to the next factor, and measures it.
  FactorFacts step();

  /// The factor that was measured last. No step may follow.
  arma::mat take_factor();

 private:
  /// A run of rows, which is one task, with its terms of the sums.
  struct Chunk {
    RowRun run;
    PaddedRows<Real> gram;
    StepSums sums{};
    double blocked = 0.0;
  };

  void accept_next();
  void measure_row_sums(const arma::vec& totals);
  void find_next();
  void step_chunk(Chunk& chunk, PaddedRows<Real>& gradient, Real length, Real momentum);
  FactorFacts judge();

  ScaledModel<Real> model_;
  double constant_;
  ZeroPattern<Real> zeros_;
  RowMultipliers<Real> rows_;
  PaddedRows<Real> next_;
  PaddedRows<Real> factor_;
  PaddedRows<Real> gradient_;
  std::vector<BlockMask> masks_;
  /// BᵀB, and the same as `find_gradient` takes it.
  arma::mat gram_;
  PaddedRows<Real> table_;
  std::vector<Chunk> chunks_;
  ThreadPool pool_;
  /// A few rows of the gradient for each thread.
  std::vector<PaddedRows<Real>> tiles_;

  double next_squares_ = 0.0;
  /// −1 if the trace is at its lower bound, and 1 if at its upper one.
  int trace_side_ = 0;
  double trace_multiplier_ = 0.0;
  /// The largest curvature that the steps have met.
  double stiffness_ = 0.0;
  std::size_t steps_ = 0;
  std::size_t steps_since_restart_ = 0;
  /// Whether the last gradient is of the same function as this one.
  bool comparable_ = false;
  /// Whether the columns that rival rows hold are theirs to keep.
  bool locked_ = false;
};

}  // namespace gramsmith::detail
