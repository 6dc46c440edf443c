#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/graphs/components.hpp>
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
    return gap > 1e-13 * std::abs(before) ? gap / std::max(std::abs(before), gap) : 0.0;
  };
  return std::max(still_to_come(history.size(), step),
                  std::sqrt(still_to_come(history.size(), fall)));
}

/// An inner error well below the rounds' own movement changes neither their path nor their end.
double inner_accuracy(double last_step, double tolerance) {
  return std::max(std::min(last_step / 2, 500 * tolerance), tolerance / 8);
}

/// The groups of points that no kernel links.
Components common_components(const KernelList& kernels) {
  Components components = connected_components(kernels[0]);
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
void drop_stray_edges(const Components& components, double accuracy, arma::mat& graph) {
  if (components.sizes.n_elem == 1) {
    return;
  }
  arma::mat apart = graph;
  separate(components, apart);
  if (arma::norm(apart - graph, "fro") <= accuracy * arma::norm(graph, "fro")) {
    graph = std::move(apart);
  }
}

AlternatingState first_state(const AlternatingResult* warm, arma::uword points) {
  if (warm == nullptr) {
    AlternatingState state;
    state.graph.eye(points, points);
    return state;
  }
  if (warm->graph().n_rows != points) {
    reject("the warm start has ", warm->graph().n_rows, " points and the kernels ", points);
  }
  return resumed_state(*warm);
}

double last_step_of(const AlternatingResult* warm) {
  return warm != nullptr && warm->iterations() > 0 ? warm->history().back().step : 1.0;
}

}  // namespace

AlternatingState resumed_state(const AlternatingResult& result) {
  AlternatingState state;
  state.graph = result.graph();
  state.kernel = result.kernel();
  state.graph_solve = result.state_.graph_solve;
  return state;
}

AlternatingResult alternate(const std::vector<AnyBlock>& blocks, const KernelList& kernels,
                            const AlternatingOptions& options) {
  check_options({options.tolerance, options.max_iterations, options.time_limit});
  if (kernels.size() == 0) {
    reject("there is no kernel");
  }
  require_memory(kernels.points(), alternation_matrices);
  const Stopwatch watch;
  const AlternatingResult* warm = options.warm_start;
  double accuracy = inner_accuracy(last_step_of(warm), options.tolerance);
  const auto turn = [&] {
    return Turn{kernels, accuracy, std::max(options.time_limit - watch.seconds(), 0.0),
                options.seed};
  };
  AlternatingState state = first_state(warm, kernels.points());
  state.warnings = kernels.warnings();
  const auto run_all = [&](auto hook) {
    for (const AnyBlock& block : blocks) {
      if (block.*hook) {
        (block.*hook)(state, turn());
      }
    }
  };
  run_all(&AnyBlock::start);

  const Components components = common_components(kernels);
  std::vector<Round> history;
  std::optional<Status> status;
  while (!status) {
    Round& round =
        history.emplace_back(Round{.iteration = history.size() + 1, .alpha = state.alpha});
    bool settled = true;
    for (const AnyBlock& block : blocks) {
      const BlockStep step = block.update(state, turn());
      if (&block == &blocks.front()) {
        drop_stray_edges(components, accuracy, state.graph);
      }
      round.objective += step.term;
      round.step = std::max(round.step, step.step);
      round.inner_iterations += step.inner_iterations;
      settled = settled && step.settled;
      status = status ? status : step.failure;
    }
    round.error_estimate = estimate_error(history);
    round.seconds = watch.seconds();
    const Control control = options.observer ? options.observer(round) : Control::proceed;
    if (!status && settled && round.error_estimate <= options.tolerance) {
      status = Status::stationary;
    } else if (!status) {
      status = reached_limit(round, control, options);
    }
    accuracy = inner_accuracy(round.step, options.tolerance);
  }
  state.kernel_factor.reset();
  run_all(&AnyBlock::finish);
  return {std::move(state), std::move(history), *status, watch.seconds()};
}

}  // namespace gramsmith::detail
