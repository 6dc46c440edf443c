#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <tuple>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/solvers/admm/admm.hpp>
#include <gramsmith/solvers/choice.hpp>
#include <gramsmith/solvers/domains.hpp>
#include <gramsmith/solvers/driver/driver.hpp>
#include <gramsmith/solvers/nearest.hpp>
#include <gramsmith/solvers/nonnegative_factor/factor_solve.hpp>
#include <gramsmith/solvers/solve.hpp>

namespace gramsmith::detail {
namespace {

/// The result for a conflict that was found before any storage was taken. Its graph is zero.
ResultData unstarted_result(const Task& task, const Conflict& conflict) {
  const auto& [problem, policies, input, options] = task;
  const arma::uword n = input.matrix().size();
  ResultData result;
  result.directed = problem.directed;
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

/// One task's way through its algorithms. Each that gives up frees its memory before the next
/// takes any.
class Attempts {
 public:
  explicit Attempts(const Task& task) : task_(task), search_(conflict_search(task)) {
    if (task.problem.objective.squared_distance() && task.problem.convex_sets()) {
      progress_.lower_bound = 0.0;
    }
  }

  std::optional<ResultData> run(Candidate candidate, const Task& task) {
    const std::unique_ptr<Iteration> iteration =
        candidate(task, handed_over_ ? &*handed_over_ : task_.warm_start());
    if (!iteration) {
      return std::nullopt;
    }
    handed_over_.reset();
    std::optional<ResultData> result = drive(*iteration, task, progress_, search_);
    if (!result) {
      handed_over_ = iteration->hand_over();
    }
    return result;
  }

  ResultData run_all() {
    if (task_.problem.directed) {
      return run_directed();
    }
    if (auto result = run(choose_factored, task_)) {
      return std::move(*result);
    }
    for (const Candidate candidate : choose_dense_algorithms(task_)) {
      if (auto result = run(candidate, task_)) {
        return std::move(*result);
      }
    }
    // Sets that conflict inside a fused block have no projection. Apart, they give a certificate.
    Problem apart = task_.problem;
    apart.replan(false);
    if (auto result =
            run(make_admm, {apart, {.stop = task_.policies.stop}, task_.input, task_.options})) {
      return std::move(*result);
    }
    throw std::logic_error("an unfused block has no inner iteration to fail");
  }

  /// The objective falls without end, unless no graph is feasible to begin with.
  std::optional<Conflict> conflict_after_all() { return search_(task_.options.max_iterations); }

 private:
  ResultData run_directed() {
    for (const Candidate candidate : choose_directed_algorithms(task_)) {
      if (auto result = run(candidate, task_)) {
        return std::move(*result);
      }
    }
    throw std::logic_error("directed ADMM never gives up");
  }

  const Task& task_;
  ConflictSearch search_;
  Progress progress_;
  std::optional<ResultData> handed_over_;
};

ResultData solve_as_stated(const Task& task) {
  ResultData result = iterate(task);
  name_conflict(task, result);
  return result;
}

ResultData solve_by_splitting(const Task& task) {
  Problem problem = task.problem;
  std::ranges::move(bounded_domains(problem.objective, task.input.matrix()),
                    std::back_inserter(problem.sets));
  problem.replan(problem.plan.fused);
  const Task whole{problem, task.policies, task.input, task.options};
  ResultData result = problem.plan.nearest && !problem.objective.squared_distance()
                          ? solve_as_nearest(whole, solve_as_stated)
                          : solve_as_stated(whole);
  result.constraints.resize(problem.sets.size() -
                            std::ranges::count(problem.sets, true, &AnySet::is_domain));
  return result;
}

}  // namespace

ResultData iterate(const Task& task) {
  if (const auto conflict = find_forced_conflict(task, 0)) {
    return unstarted_result(task, *conflict);
  }
  Attempts attempts(task);
  try {
    return attempts.run_all();
  } catch (const UnboundedError&) {
    if (const auto conflict = attempts.conflict_after_all()) {
      return unstarted_result(task, *conflict);
    }
    throw;
  }
}

Result solve_problem(const Task& task) {
  ResultData result =
      task.problem.plan.on_factor ? solve_on_factor(task) : solve_by_splitting(task);
  // Whoever gives a dense matrix will want one back, and the time should count it.
  if (!task.input.matrix().given_sparse() && result.factored) {
    std::ignore = result.dense_graph();
  }
  result.last.seconds = task.input.seconds();
  return Result(std::move(result));
}

}  // namespace gramsmith::detail
