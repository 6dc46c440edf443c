#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/admm/block.hpp>
#include <gramsmith/solvers/admm/graph_step.hpp>
#include <gramsmith/solvers/admm/iterate_mixer.hpp>
#include <gramsmith/solvers/admm/probes.hpp>
#include <gramsmith/solvers/driver/backend.hpp>
#include <gramsmith/solvers/newton/pinned_backend.hpp>

namespace gramsmith::detail {
namespace {

std::unique_ptr<Block> make_block(const Problem& problem, const Members& members, arma::uword n,
                                  Eigensolver eigensolver) {
  if (!problem.of_kind(members, SetKind::spectral).empty()) {
    return make_spectral_block(problem, members, n,
                               problem.fused ? eigensolver : Eigensolver::full);
  }
  return problem.sets[members.front()].kind == SetKind::row_sums
             ? make_row_sum_block(problem, members.front(), n)
             : make_general_block(problem, members.front());
}

/// Zeroing the entries between the components of the clamped input keeps a graph inside entrywise
/// and convex spectral sets and brings it nearer the input. So the optimum has none.
bool keeps_components(const Problem& problem) {
  return problem.objective.squared_distance &&
         std::ranges::all_of(problem.sets, [](const AnySet& set) {
           return set.kind == SetKind::entrywise || (set.kind == SetKind::spectral && set.convex);
         });
}

class DenseBackend final : public Backend {
 public:
  DenseBackend(const Problem& problem, const arma::mat& input, const Options& options)
      : problem_(problem),
        input_(input),
        n_(input.n_rows),
        memory_limit_(options.memory_limit),
        graph_step_(problem, input) {
    for (const Members& members : problem.blocks) {
      blocks_.push_back(make_block(problem, members, n_, options.eigensolver));
    }
    if (!problem.objective.entrywise) {
      blocks_.push_back(make_objective_block(problem.objective, input));
    }
  }

  EntryBounds& bounds() { return graph_step_.bounds(); }

  std::optional<Conflict> contradiction() override {
    return find_contradiction(problem_, graph_step_.bounds(), n_);
  }

  void start(double penalty, const ResultData* warm) override {
    graph_ = heeded_input(problem_.objective, input_);
    graph_step_.bounds().clamp(graph_);
    if (keeps_components(problem_)) {
      mirror_lower(graph_, graph_);
      components_ = connected_components(graph_);
    }
    if (warm != nullptr) {
      graph_ = warm->dense_graph();
    }
    const bool same_blocks = warm != nullptr && warm->multipliers.size() == blocks_.size();
    states_.resize(blocks_.size());
    for (std::size_t b = 0; b < states_.size(); ++b) {
      states_[b].point.zeros(n_, n_);
      states_[b].copy.zeros(n_, n_);
      states_[b].multiplier = same_blocks ? warm->multipliers[b] : arma::mat(n_, n_);
    }
    graph_step_.aim(penalty, graph_, states_);
  }

  Projections project_blocks(const Step& step, const Accuracy& accuracy) override {
    accelerate(step);
    Projections all;
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      const Stopwatch watch;
      states_[b].weight = graph_step_.block_weight(step.penalty);
      const Projections one = blocks_[b]->project(states_[b], step, accuracy);
      states_[b].seconds += watch.seconds();
      all.dual_error += one.dual_error;
      all.certified = all.certified && one.certified;
      all.failed = all.failed || one.failed;
      if (one.rank) {
        all.rank = std::min(all.rank.value_or(n_), *one.rank);
      }
    }
    return all;
  }

  Norms update_graph(const Step& step) override {
    const Stopwatch watch;
    // By then an easy problem is done, and the pattern of a hard one shows.
    if (constexpr std::size_t patience = 30; ++steps_ % patience == 0) {
      graph_step_.share_rows_if_sparse(graph_);
    }
    Norms norms = graph_step_.run(step, graph_, states_);
    norms.leap = leap_;
    graph_seconds_ += watch.seconds();
    last_step_ = step;
    return norms;
  }

  double objective() override {
    mirror_lower(graph_, graph_);
    return problem_.objective.value(graph_, input_);
  }

  double heeded_input_norm() override {
    return arma::norm(heeded_input(problem_.objective, input_), "fro");
  }

  double slope(double penalty) override {
    mirror_lower(graph_, graph_);
    return objective_slope(problem_, input_, graph_, penalty);
  }

  double least_norm() override { return least_feasible_norm(problem_, n_); }

  Draft draft(std::size_t member) override {
    complete_graph();
    const auto block = std::ranges::find_if(problem_.blocks, [&](const Members& members) {
      return std::ranges::count(members, member) > 0;
    });
    return {&graph_, &states_[static_cast<std::size_t>(block - problem_.blocks.begin())].copy};
  }

  void finish(bool vanished, const Repair& repair, ResultData& result) override {
    if (vanished) {
      graph_.zeros();
      graph_step_.bounds().clamp(graph_);
    }
    complete_graph();
    result.graph = std::move(graph_);
    for (const AnySet& set : problem_.sets) {
      result.constraints.push_back({set.name, 0.0, 0.0, graph_seconds_});
    }
    if (!last_step_) {
      return;
    }
    graph_step_.report(*last_step_, states_, result);
    repair.apply(result.graph);
    for (const std::size_t member : problem_.of_kind(problem_.graph_step, SetKind::row_sums)) {
      result.constraints[member].violation =
          distance_to_row_sums(result.graph, tabulate_row_sums(problem_.sets[member], n_));
    }
    for (std::size_t b = 0; b < problem_.blocks.size(); ++b) {
      blocks_[b]->report(states_[b], result);
      for (const std::size_t member : problem_.blocks[b]) {
        result.constraints[member].seconds = states_[b].seconds;
      }
    }
    for (BlockState& state : states_) {
      result.multipliers.push_back(std::move(state.multiplier));
    }
  }

 private:
  void complete_graph() {
    mirror_lower(graph_, graph_);
    // Rounding links components with tiny weights, which would carry labels across.
    separate(components_, graph_);
  }

  /// Only a long solve repays the memory.
  void accelerate(const Step& step) {
    if (constexpr std::size_t patience = 50;
        steps_ == patience && problem_.convex() && problem_.objective.entrywise &&
        !states_.empty() &&
        fits_in_memory(n_, dense_matrices(problem_) + IterateMixer::matrices(states_.size()),
                       memory_limit_)) {
      mixer_.emplace();
    }
    leap_ *= 0.85;
    if (const auto leap = mixer_ ? mixer_->mix(step, graph_, states_) : std::nullopt) {
      leap_ = std::max(leap_, *leap);
      graph_step_.aim(step.penalty, graph_, states_);
    }
  }

  const Problem& problem_;
  const arma::mat& input_;
  arma::uword n_;
  std::optional<double> memory_limit_;
  GraphStep graph_step_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<BlockState> states_;
  arma::mat graph_;
  Components components_;
  std::optional<Step> last_step_;
  std::optional<IterateMixer> mixer_;
  /// The longest leap, with older ones discounted.
  double leap_ = 0.0;
  std::size_t steps_ = 0;
  double graph_seconds_ = 0.0;
};

}  // namespace

double dense_matrices(const Problem& problem) {
  // The graph; and for Newton's method its target and the list of free entries.
  double matrices = problem.of_kind(problem.all(), SetKind::row_sums).empty() ? 1.0 : 3.0;
  // A block has a state of three, and up to five more while it projects.
  for (const Members& block : problem.blocks) {
    const bool rows_alone = problem.of_kind(block, SetKind::row_sums).size() == block.size();
    matrices += rows_alone ? 3.0 : 8.0;
  }
  // Any other objective is probed on a copy of the graph.
  return matrices + (problem.objective.entrywise ? 0.0 : 6.0) +
         (problem.objective.squared_distance ? 0.0 : 1.0);
}

std::unique_ptr<Backend> make_dense_backend(const Problem& problem, const arma::mat& input,
                                            const Options& options, bool usual_schedule) {
  auto ordinary = std::make_unique<DenseBackend>(problem, input, options);
  if (options.eigensolver != Eigensolver::automatic || !usual_schedule) {
    return ordinary;
  }
  EntryBounds& bounds = ordinary->bounds();
  return with_pinned_newton(problem, input, bounds, std::move(ordinary));
}

}  // namespace gramsmith::detail
