#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/model/problem.hpp>
#include <gramsmith/solvers/admm/graph_step.hpp>
#include <gramsmith/solvers/admm/iterate_mixer.hpp>
#include <gramsmith/solvers/admm/travel_penalty.hpp>
#include <gramsmith/solvers/driver/iteration.hpp>

namespace gramsmith::detail {

/// The graph G, each block's X and L, and the kernels that move them. Only lower triangles are kept
/// up to date.
class DenseIterates {
 public:
  explicit DenseIterates(const Task& task);

  /// ‖W‖ without the entries that the objective does not pull the graph to.
  [[nodiscard]] double input_norm() const { return input_norm_; }

  /// Without `warm` it starts from the input, shrunk to a norm of at most `longest`.
  void start(double penalty, const ResultData* warm, double longest);
  std::optional<Conflict> contradiction();

  /// Mixes in earlier iterates from the step `first_step` on. Returns how far that moved G.
  double accelerate(const Step& step, std::size_t first_step);

  /// The X step.
  ProjectionOutcome project_blocks(const Step& step, const Accuracy& accuracy);

  /// The G step, with the steps of L before and after it.
  Norms update_graph(const Step& step);

  /// G, with both triangles.
  const arma::mat& graph();

  /// The norm of the gradient of the terms on the entries near G, from their prox with the step
  /// 1/ρ. The part that row sums absorb is left out.
  double entry_slope(double penalty);
  /// The functions of the model, valid until the next step.
  std::vector<DualPart> dual_parts(const Reach& reach);
  /// Σ |⟨L, X − G⟩| over the blocks.
  [[nodiscard]] double gain_from_residuals() const;
  /// The next penalty by `TravelPenalty`.
  double penalty_by_travel(double penalty, const Progress& last) {
    return travel_.next(penalty, steps_, last, graph_, states_);
  }

  // As in `Iteration`.
  Draft draft(std::size_t member);
  void finish(bool vanished, const Repair& repair, ResultData& result);

 private:
  void complete_graph();

  const Problem& problem_;
  const arma::mat& input_;
  arma::uword n_;
  std::optional<double> memory_limit_;
  GraphStep graph_step_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<BlockState> states_;
  arma::mat graph_;
  double input_norm_;
  ComponentMap components_;
  std::optional<Step> last_step_;
  std::optional<IterateMixer> mixer_;
  TravelPenalty travel_;
  std::size_t steps_ = 0;
  double graph_seconds_ = 0.0;
};

}  // namespace gramsmith::detail
