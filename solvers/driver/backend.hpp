#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include <armadillo>

#include <gramsmith/framework/base/options.hpp>
#include <gramsmith/framework/model/problem.hpp>
#include <gramsmith/framework/model/result.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>
#include <gramsmith/solvers/feasibility/draft.hpp>
#include <gramsmith/solvers/feasibility/repair.hpp>

namespace gramsmith::detail {

/// The coefficients of one iteration. For each block's copy X and multiplier L, with h the
/// objective's `block_share`:
///
///     X ← argmin over the block of  h f(X) + ⟨L, X⟩ + (ρ/2)‖X − G‖²
///     L ← L + early·ρ (X − G)
///     G ← argmin over the graph step's sets of  (1 − h) f(G) + Σ (ρ'/2)‖G − X − L/ρ'‖²
///     L ← L + late·ρ' (X − G)
struct Step {
  double penalty;       ///< ρ
  double next_penalty;  ///< ρ'
  double early;
  double late;
};

/// How well the blocks must be projected.
struct Accuracy {
  double relative_error;
  /// Whether an inexact projection must be proven exact for a nearby matrix.
  bool certify;
};

/// The outcome of the block steps.
struct Projections {
  /// An estimate of the stationarity error that inexact projections add.
  double dual_error = 0.0;
  /// Whether bounds from this iteration are proven.
  bool certified = true;
  /// Whether the inner iteration of a fused block gave up.
  bool failed = false;
  std::optional<std::size_t> rank{};
};

/// Frobenius norms and inner products after the graph step. Y is the sum of the sets' normals Y_i.
struct Norms {
  double primal = 0.0;
  double dual = 0.0;  ///< ρ‖ΔG‖ for each block, summed.
  double step = 0.0;
  double graph = 0.0;
  double multiplier = 0.0;
  double distance_to_input = 0.0;
  double normal = 0.0;           ///< ‖Y‖
  double normal_on_input = 0.0;  ///< ⟨Y, W⟩
  double support = 0.0;          ///< Σ⟨Y_i, X_i⟩
  bool failed = false;
  /// Factored storage does not form the normals, and gives a bound of its own when it certifies.
  bool factored = false;
  std::optional<double> bound{};
  /// How far acceleration has lately moved the graph between iterations.
  double leap = 0.0;
};

/// Holds the iterates and runs the kernels on them. The ALM loop sees only these scalars, so a back
/// end is free to keep its matrices in any form and on any device.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend(Backend&&) = delete;
  Backend& operator=(const Backend&) = delete;
  Backend& operator=(Backend&&) = delete;
  virtual ~Backend() = default;

  /// Sets that contradict each other at one entry or row.
  virtual std::optional<Conflict> contradiction() = 0;

  /// Starts from the clamped input with zero multipliers, or from an earlier result.
  virtual void start(double penalty, const ResultData* warm) = 0;

  virtual Projections project_blocks(const Step& step, const Accuracy& accuracy) = 0;
  virtual Norms update_graph(const Step& step) = 0;
  virtual double objective() = 0;

  // See probes.hpp.
  virtual double heeded_input_norm() = 0;
  virtual double slope(double penalty) = 0;
  virtual double least_norm() = 0;

  /// After a step, the graph as it stands, beside the iterate of the spectral set `member`. The
  /// iteration can go on afterwards.
  virtual Draft draft(std::size_t member) = 0;

  /// Moves the repaired graph, its factor, the multipliers and the sets' reports into `result`.
  /// Violations are absolute. With `vanished`, the graph is rounded to the point of its bounds
  /// nearest zero.
  virtual void finish(bool vanished, const Repair& repair, ResultData& result) = 0;
};

/// The most n × n matrices that the dense back end holds at once, beside the input.
double dense_matrices(const Problem& problem);

/// Dense matrices in main memory. `problem` and `input` must outlive the back end. Under the
/// usual schedule it may take Newton steps, which have no penalty.
std::unique_ptr<Backend> make_dense_backend(const Problem& problem, const arma::mat& input,
                                            const Options& options, bool usual_schedule);

/// A low-rank factor and sparse multipliers, for a problem that `may_factor`. Returns null if its
/// bounds rule that out. The first step fails if it foresees a rank above `most_rank`.
std::unique_ptr<Backend> make_factored_backend(const Problem& problem, const arma::sp_mat& input,
                                               const Options& options, arma::uword most_rank);

}  // namespace gramsmith::detail
