#include <algorithm>
#include <cmath>
#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/solvers/alternation/momentum.hpp>
#include <gramsmith/solvers/alternation/rounds.hpp>
#include <gramsmith/solvers/driver/task.hpp>

namespace gramsmith::detail {
namespace {

/// The sum of the changes to come if they keep shrinking at their recent rate, and at least the
/// last. `change(k)` is that of round k, from 0.
template <class Change>
double still_to_come(std::size_t rounds, const Change& change) {
  constexpr double most = 20.0;
  const std::size_t window = std::min<std::size_t>(rounds - 1, 3);
  const double last = change(rounds - 1);
  const double earlier = change(rounds - 1 - window);
  if (last >= earlier) {
    return most * last;
  }
  const double rate = std::pow(last / earlier, 1.0 / static_cast<double>(window));
  return last * std::clamp(rate / (1 - rate), 1.0, most);
}

/// Near a minimum J is off by the square of the distance, which reveals slow drifts that the steps
/// of larger parts hide.
double estimate_error(const std::vector<Round>& history) {
  const auto step = [&](std::size_t k) { return history[k].step; };
  const auto fall = [&](std::size_t k) {
    const double before = k == 0 ? 0.0 : history[k - 1].objective;
    const double gap = std::abs(history[k].objective - before);
    const bool has_moved = gap > 1e-13 * std::abs(before) && history[k].step > 1e-13;
    return has_moved ? gap / std::max(std::abs(before), gap) : 0.0;
  };
  return std::max(still_to_come(history.size(), step),
                  std::sqrt(still_to_come(history.size(), fall)));
}

/// An inner error well below the rounds' own movement changes neither their path nor their end.
double inner_accuracy(double last_step, double tolerance) {
  return std::max(std::min(last_step / 2, 500 * tolerance), tolerance / 8);
}

/// The groups of points that no kernel links.
ComponentMap common_components(const KernelList& kernels) {
  if (kernels.size() == 0) {
    return {};
  }
  ComponentMap components = connected_components(kernels[0]);
  if (components.sizes.n_elem == 1) {
    return components;
  }
  arma::mat pattern = arma::abs(kernels[0]);
  for (std::size_t i = 1; i < kernels.size(); ++i) {
    pattern += arma::abs(kernels[i]);
  }
  return connected_components(pattern);
}

/// Edges between such groups that are within a solve's error would still carry labels across.
void drop_stray_edges(const ComponentMap& components, double accuracy, arma::mat& graph) {
  if (components.sizes.n_elem <= 1) {
    return;
  }
  arma::mat apart = graph;
  separate(components, apart);
  if (arma::norm(apart - graph, "fro") <= accuracy * arma::norm(graph, "fro")) {
    graph = std::move(apart);
  }
}

AlternatingState first_state(const AlternatingResult* warm, const Turn& turn) {
  AlternatingState state = warm != nullptr ? resumed_state(*warm) : AlternatingState();
  if (warm != nullptr && state.matrix().size() != turn.points()) {
    reject("the warm start has ", state.matrix().size(), " points and the ",
           turn.kernels.size() > 0 ? "kernels " : "input ", turn.points());
  }
  if (turn.kernels.size() > 0) {
    require_memory(turn.points(), alternation_matrices);
    state.graph =
        warm != nullptr ? warm->graph() : arma::mat(arma::eye(turn.points(), turn.points()));
    state.sparse_graph.reset();
  }
  state.views = turn.inputs;
  state.warnings = turn.kernels.warnings();
  return state;
}

/// The result must not refer to the caller's matrices.
void close_state(AlternatingState& state) {
  state.kernel_factor.reset();
  state.views = state.learns_views ? state.views : Views();
  state.components =
      connected_components(state.directed ? state.matrix().visit_matrix([](const auto& graph) {
        return GraphMatrix(undirected(graph));
      })
                                          : state.matrix())
          .sizes.n_elem;
}

/// All blocks' steps as one.
BlockStep play_round(const std::vector<AnyBlock>& blocks, const ComponentMap& components,
                     const std::function<Turn()>& turn, AlternatingState& state) {
  BlockStep whole;
  for (const AnyBlock& block : blocks) {
    whole += block.update(state, turn());
    if (&block == &blocks.front()) {
      drop_stray_edges(components, turn().accuracy, state.graph);
    }
  }
  for (const AnyBlock& block : blocks) {
    whole.term += block.value ? block.value(state) : 0.0;
  }
  return whole;
}

double last_step_of(const AlternatingResult* warm) {
  return warm != nullptr && warm->iterations() > 0 ? warm->history().back().step : 1.0;
}

}  // namespace

AlternatingState resumed_state(const AlternatingResult& result) {
  AlternatingState state;
  if (result.sparse() != nullptr) {
    state.sparse_graph = *result.sparse();
  } else {
    state.graph = result.graph();
  }
  state.kernel = result.kernel();
  state.graph_solve = result.state_.graph_solve;
  // SMKL finds P from its graph. Elsewhere P is all that the graph's solve starts from.
  if (state.kernel.is_empty()) {
    state.embedding = result.embedding();
    state.alpha = result.alpha();
  }
  return state;
}

AlternatingResult alternate(const std::vector<AnyBlock>& blocks, const KernelList& kernels,
                            const Views& inputs, const AlternatingOptions& options) {
  check_options({options.tolerance, options.max_iterations, options.time_limit});
  if (kernels.size() + inputs.size() == 0) {
    reject("there is no kernel and no view");
  }
  const Stopwatch watch;
  const AlternatingResult* warm = options.warm_start;
  double accuracy = inner_accuracy(last_step_of(warm), options.tolerance);
  const auto turn = [&] {
    return Turn{kernels, inputs, accuracy, std::max(options.time_limit - watch.seconds(), 0.0),
                options.seed};
  };
  AlternatingState state = first_state(warm, turn());
  const auto run_all = [&](auto hook) {
    for (const AnyBlock& block : blocks) {
      if (block.*hook) {
        (block.*hook)(state, turn());
      }
    }
  };
  run_all(&AnyBlock::start);

  const ComponentMap components = common_components(kernels);
  std::vector<Round> history;
  Momentum momentum;
  std::optional<Status> status;
  while (!status) {
    Round& round =
        history.emplace_back(Round{.iteration = history.size() + 1, .alpha = state.alpha});
    const Round* last = history.size() > 1 ? &history[history.size() - 2] : nullptr;
    const BlockStep whole =
        momentum.play([&] { return play_round(blocks, components, turn, state); },
                      last != nullptr && last->alpha == round.alpha ? last : nullptr, state);
    round.objective = whole.term;
    round.step = whole.step;
    round.inner_iterations = whole.inner_iterations;
    status = whole.failure;
    round.error_estimate = momentum.leads_views() ? round.step : estimate_error(history);
    round.seconds = watch.seconds();
    const Control control = options.observer ? options.observer(round) : Control::proceed;
    if (!status && whole.settled && round.error_estimate <= options.tolerance) {
      status = Status::stationary;
    } else if (!status) {
      status = reached_limit(round, control, options);
    }
    accuracy = inner_accuracy(round.step, options.tolerance);
  }
  close_state(state);
  const std::size_t warnings = state.warnings.size();
  run_all(&AnyBlock::finish);
  // The components of a graph that breaks its sets would only distract from that.
  if (status == Status::infeasible) {
    state.warnings.resize(warnings);
  }
  return {std::move(state), std::move(history), *status, watch.seconds()};
}

}  // namespace gramsmith::detail
