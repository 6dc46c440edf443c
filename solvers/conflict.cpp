#include <algorithm>

#include <gramsmith/framework/model/erase.hpp>
#include <gramsmith/solvers/conflict.hpp>
#include <gramsmith/solvers/feasibility/forced_conflict.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

namespace gramsmith::detail {
namespace {

/// Feasibility does not depend on the objective, so this asks for the nearest graph.
bool proven_infeasible(const Problem& problem, const Members& members, const CheckedInput& input,
                       const Options& options) {
  if (input.seconds() >= options.time_limit) {
    return false;
  }
  const Frobenius distance;
  Problem nearest{outline_objective<Frobenius>()};
  bind_objective(nearest.objective, distance, input.matrix());
  for (const std::size_t member : members) {
    nearest.sets.push_back(problem.sets[member]);
  }
  nearest.plan(true);
  return iterate(nearest, default_policies(nearest), input, options).status == Status::infeasible;
}

}  // namespace

std::optional<Conflict> find_conflict(const Problem& problem, const CheckedInput& input,
                                      const Options& options, const ResultData& result) {
  // Nonconvex sets give no certificate, but the convex ones among them may.
  const bool stuck = result.status == Status::iteration_limit && !problem.convex_sets();
  if (!result.conflict.empty() || (result.status != Status::infeasible && !stuck)) {
    return std::nullopt;
  }
  // The observer is shown the solve's last iteration again, so that it can still end the search.
  bool stopped = false;
  const Observer observer = [&](const Progress& /*of_trial*/) {
    stopped = stopped || (options.observer && options.observer(result.last) == Control::stop);
    return stopped ? Control::stop : Control::proceed;
  };
  const Options trial{
      .tolerance = options.tolerance,
      .max_iterations = std::min(options.max_iterations, 200 + (2 * result.last.iteration)),
      .time_limit = options.time_limit,
      .observer = observer,
      .eigensolver = options.eigensolver,
      .storage = Storage::dense};
  Members needed = problem.all();
  std::erase_if(needed, [&](std::size_t member) { return !problem.sets[member].convex; });
  if (stuck && !proven_infeasible(problem, needed, input, trial)) {
    return std::nullopt;
  }
  // The multipliers of the sets in conflict grow without bound, so the others are tried first.
  Members suspects = needed;
  std::ranges::stable_sort(
      suspects, {}, [&](std::size_t member) { return result.constraints[member].multiplier_norm; });
  for (const std::size_t suspect : suspects) {
    Members others = needed;
    std::erase(others, suspect);
    if (!stopped && !others.empty() && proven_infeasible(problem, others, input, trial)) {
      needed = others;
    }
  }
  return Conflict{needed};
}

std::optional<Conflict> find_forced_conflict(const Problem& problem, const CheckedInput& input,
                                             const Options& options, std::size_t iterations) {
  return search_forced_blocks(problem, input.matrix().size(),
                              {iterations / 2, options.memory_limit,
                               [&] { return input.seconds() >= options.time_limit; }});
}

ResultData unstarted_result(const Problem& problem, const CheckedInput& input,
                            const Options& options, const Conflict& conflict) {
  const arma::uword n = input.matrix().size();
  ResultData result;
  if (input.matrix().given_sparse() && may_factor(problem, options)) {
    result.factored.emplace(
        GraphFactors{arma::mat(n, 0), {}, {}, connected_components(arma::sp_mat(n, n))});
    result.last.objective = input.norm() * input.norm();
  } else {
    result.graph.zeros(n, n);
    result.last.objective = problem.objective.value(result.graph, input.matrix().dense());
  }
  for (const AnySet& set : problem.sets) {
    result.constraints.push_back({set.name});
  }
  if (const auto& warning = input.warning()) {
    result.warnings.push_back(*warning);
  }
  blame(problem, conflict, result);
  return result;
}

void blame(const Problem& problem, const Conflict& conflict, ResultData& result) {
  result.status = Status::infeasible;
  for (const std::size_t member : conflict.members) {
    result.conflict.push_back(problem.sets[member].name);
    result.constraints[member].active = true;
  }
  result.warnings.push_back("no graph satisfies " + problem.names(conflict.members) +
                            (conflict.reason.empty() ? "" : ": " + conflict.reason));
}

}  // namespace gramsmith::detail
