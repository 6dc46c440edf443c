#include <algorithm>
#include <cmath>
#include <limits>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/alternation/graph_block.hpp>

namespace gramsmith {
namespace {

/// Below this accuracy the rounding of single precision would show in the residuals.
constexpr double single_precision_floor = 1e-5;

/// Enough to certify a conflict. A solve that needs more goes on in the next round.
constexpr std::size_t max_inner_iterations = 3'000;

/// Several times faster than the BLAS's norm, which guards against an overflow that cannot occur
/// here.
double norm_of(const arma::mat& graph) { return std::sqrt(arma::dot(graph, graph)); }

double relative_to(double distance, const arma::mat& graph) {
  return distance / std::max(norm_of(graph), std::numeric_limits<double>::min());
}

bool exactly_feasible(const std::vector<SetReport>& constraints) {
  return std::ranges::all_of(constraints,
                             [](const SetReport& set) { return set.violation < 1e-9; });
}

/// Moves `value` on by `rate` times its change since `last`, which takes its place.
void extrapolate(arma::mat& value, arma::fmat& last, double rate) {
  last.resize(arma::size(value));
  for (arma::uword k = 0; k < value.n_elem; ++k) {
    const double before = std::exchange(last[k], static_cast<float>(value[k]));
    value[k] += rate * (last[k] - before);
  }
}

}  // namespace

BlockStep ClippedGraph::update(AlternatingState& state, const Turn& /*turn*/) const {
  arma::mat shifted = state.kernel;
  shifted.diag() += gamma_;
  arma::mat graph = state.kernel;
  if (const arma::mat& points = state.embedding; !points.is_empty()) {
    const arma::vec lengths = arma::sum(arma::square(points), 1);
    const arma::vec ones(points.n_rows, arma::fill::ones);
    graph += state.alpha / 4 * arma::join_rows(2 * points, -lengths, ones) *
             arma::join_rows(points, ones, -lengths).t();
  }
  if (!arma::solve(graph, shifted, graph, arma::solve_opts::fast + arma::solve_opts::no_approx) ||
      !(arma::norm(graph, "fro") < 1e50)) {
    detail::reject("the clipped steps diverged; raise gamma or beta, or use the exact method");
  }
  detail::for_each_pair(graph.n_rows, [&](arma::uword i, arma::uword j) {
    graph.at(j, i) = graph.at(i, j) =
        (std::max(graph.at(i, j), 0.0) + std::max(graph.at(j, i), 0.0)) / 2;
  });
  state.graph -= graph;
  const double step = relative_to(norm_of(state.graph), graph);
  state.graph = std::move(graph);
  state.kernel_factor.reset();
  state.expression_error.reset();
  return {.term = gamma_ * arma::dot(state.graph, state.graph), .step = step};
}

namespace detail {

void GraphBlockCore::start(AlternatingState& state, const Turn& turn) {
  if (turn.kernels.size() == 0) {
    reject("self-expression with a consensus kernel needs a KernelList");
  }
  if (state.graph_solve) {
    warm_ = *std::exchange(state.graph_solve, nullptr);
    warm_.graph = state.graph;
  }
}

void GraphBlockCore::finish(AlternatingState& state, const Turn& /*turn*/) {
  warm_.graph.reset();
  state.graph_solve = std::make_shared<const ResultData>(std::move(warm_));
}

BlockStep GraphBlockCore::update(AlternatingState& state, const Turn& turn) {
  SelfExpression objective(gamma_, state.alpha, state.embedding);
  objective.decompose(state.kernel, std::move(state.kernel_factor),
                      turn.accuracy >= single_precision_floor);
  objective.keep_decomposition_ = true;
  const std::optional<double> error = std::exchange(state.expression_error, std::nullopt);

  // The last graph is a rival only if it lies in the sets exactly.
  double to_beat = std::numeric_limits<double>::infinity();
  const bool first = std::exchange(first_, false);
  if (warm_.graph.is_empty()) {
    warm_.graph.zeros(arma::size(state.graph));
  } else if (!first && exactly_feasible(state.constraints)) {
    to_beat = error ? *error + (gamma_ * arma::dot(state.graph, state.graph)) +
                          (state.alpha * roughness(state.graph, state.embedding))
                    : objective.value(state.graph, state.kernel);
    to_beat += 1e-14 * std::abs(to_beat);
  }

  BlockStep step;
  for (const double share : {1.0, 0.25}) {
    const Result warm(std::move(warm_));
    const Options options{.tolerance = share * turn.accuracy,
                          .max_iterations = max_inner_iterations,
                          .time_limit = turn.time_limit,
                          .warm_start = &warm,
                          .find_bound = false};
    warm_ = take_data(solve_(objective, state.kernel, options));
    step.inner_iterations += warm_.last.iteration;
    if (warm_.status == Status::iteration_limit) {
      step.settled = false;
      if (!std::exchange(warned_, true)) {
        state.warnings.emplace_back(
            "the graph step converges slowly; it is better conditioned with kernels scaled to a "
            "unit diagonal, or a larger gamma");
      }
      break;
    }
    if (warm_.status != Status::optimal && warm_.status != Status::stationary) {
      step.failure = warm_.status;
      std::ranges::copy(warm_.warnings, std::back_inserter(state.warnings));
    }
    if (step.failure || warm_.last.objective <= to_beat) {
      break;
    }
  }

  // Otherwise the last graph is as near the optimum as this solve came, and stays.
  if (warm_.last.objective <= to_beat && !warm_.multipliers.empty()) {
    std::swap(state.graph, warm_.graph);
    state.constraints = warm_.constraints;
    warm_.graph = state.graph - warm_.graph;
    const double move = norm_of(warm_.graph);
    step.step = relative_to(move, state.graph);
    // The rounds converge linearly, so the next move will be a shorter copy of this one.
    const double rate = move < last_move_ ? move / last_move_ : 0.0;
    warm_.graph = state.graph + rate * warm_.graph;
    extrapolate(warm_.multipliers.back(), last_multiplier_, rate);
    last_move_ = first ? 0.0 : move;
  }
  step.term = gamma_ * arma::dot(state.graph, state.graph);
  return step;
}

}  // namespace detail
}  // namespace gramsmith
