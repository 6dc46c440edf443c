#include <stdexcept>
#include <tuple>

#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/solvers/admm/admm.hpp>
#include <gramsmith/solvers/choice.hpp>
#include <gramsmith/solvers/driver/driver.hpp>
#include <gramsmith/solvers/solve.hpp>

namespace gramsmith::detail {
namespace {

/// The result for a conflict that was found before any storage was taken. Its graph is zero.
ResultData unstarted_result(const Task& task, const Conflict& conflict) {
  const auto& [problem, policies, input, options] = task;
  const arma::uword n = input.matrix().size();
  ResultData result;
  if (input.matrix().given_sparse() && may_factor(problem, options)) {
    result.factored.emplace(
        GraphFactors{arma::mat(n, 0), {}, {}, connected_components(arma::sp_mat(n, n))});
    result.algorithm = Algorithm::factored;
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
  mark_infeasible(problem, conflict, result);
  return result;
}

}  // namespace

ResultData iterate(const Task& task) {
  if (const auto conflict = find_forced_conflict(task, 0)) {
    return unstarted_result(task, *conflict);
  }
  Progress progress;
  std::unique_ptr<Iteration> iteration = choose_algorithm(task);
  std::optional<ResultData> result = drive(*iteration, task, progress);
  // One that gives up frees its memory before the next takes any.
  if (!result && iteration->algorithm() == Algorithm::factored) {
    iteration.reset();
    iteration = choose_dense_algorithm(task);
    result = drive(*iteration, task, progress);
  }
  if (!result && iteration->algorithm() == Algorithm::newton) {
    const std::optional<ResultData> reached = iteration->hand_over();
    iteration.reset();
    result = drive(*make_admm(task, reached ? &*reached : task.warm_start()), task, progress);
  }
  iteration.reset();
  if (!result) {
    // Sets that conflict inside a fused block have no projection. Apart, they give a certificate.
    Problem apart = task.problem;
    apart.replan(false);
    const Policies same_stop{.stop = task.policies.stop};
    const Task unfused{apart, same_stop, task.input, task.options};
    result = drive(*make_admm(unfused, task.warm_start()), unfused, progress);
  }
  if (!result) {
    throw std::logic_error("an unfused block has no inner iteration to fail");
  }
  return std::move(*result);
}

Result solve_problem(const Task& task) {
  ResultData result = iterate(task);
  name_conflict(task, result);
  if (!task.problem.sets.empty() && task.problem.sets.back().is_domain) {
    result.constraints.pop_back();
  }
  // Whoever gives a dense matrix will want one back, and the time should count it.
  if (!task.input.matrix().given_sparse()) {
    std::ignore = result.dense_graph();
  }
  result.last.seconds = task.input.seconds();
  return Result(std::move(result));
}

}  // namespace gramsmith::detail
