#include <algorithm>
#include <memory>

#include <gramsmith/framework/model/erase.hpp>
#include <gramsmith/solvers/driver/driver.hpp>
#include <gramsmith/solvers/solve.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

namespace gramsmith::detail {
namespace {

/// A prox with a vanishing step is the projection on the term's domain.
constexpr double vanishing_step = 1e-200;

/// Beyond the end of any domain that has one.
constexpr double far_away = 1e30;

AnySet domain_of_entries(const AnyTerm& term, const arma::mat& input) {
  const auto end = [&](double sign) {
    arma::mat ends = term.prox_of(arma::mat(arma::size(input), arma::fill::value(sign * far_away)),
                                  vanishing_step, input);
    ends(arma::find(sign * ends > far_away / 2)).fill(sign * arma::datum::inf);
    return std::make_shared<const arma::mat>(std::move(ends));
  };
  AnySet set{{SetKind::entrywise}, "the domain of " + term.name, true};
  set.own_bounds = [lower = end(-1.0), upper = end(1.0)](arma::uword i, arma::uword j) {
    return Interval{lower->at(i, j), upper->at(i, j)};
  };
  symmetrize_bounds(set);
  return set;
}

/// Where a term is finite, unless that is everywhere or is among the sets already.
std::optional<AnySet> domain_as_set(const AnyTerm& term, const arma::mat& input) {
  if (term.folds() || term.domain || !term.convex) {
    return std::nullopt;
  }
  const arma::mat far = far_away * term.argument_at(arma::eye(arma::size(input)) + 1);
  if (std::isfinite(term.value(-far, input) + term.value(far, input))) {
    return std::nullopt;
  }
  if (term.on_entries()) {
    return domain_of_entries(term, input);
  }
  const AnyTerm mapped = as_mapped(term);
  const auto project = [mapped, &input](arma::mat& argument) {
    argument = mapped.prox_of(argument, vanishing_step, input);
  };
  AnySet set{{SetKind::general}, "the domain of " + term.name, true};
  set.project = project;
  if (term.kind == TermKind::spectral) {
    set.kind = SetKind::spectral;
    set.project_spectrum = project;
  } else if (mapped.kind == TermKind::mapped) {
    set.kind = SetKind::mapped;
    set.map = mapped.map;
  }
  return set;
}

/// Feasibility does not depend on the objective, so this asks for the nearest graph: to the input
/// if that was the question, and else to zero, whose scale cannot be wrong.
Status status_of_sets(const Task& task, const Members& members, const Options& options) {
  if (task.input.seconds() >= options.time_limit) {
    return Status::time_limit;
  }
  const Problem& problem = task.problem;
  Problem nearest{{{erase_term(Frobenius{}, task.input.matrix())}}};
  for (const std::size_t member : members) {
    nearest.sets.push_back(problem.sets[member]);
  }
  for (const AnyTerm& term : problem.objective.terms) {
    if (auto domain = domain_as_set(term, task.input.matrix().dense())) {
      nearest.sets.push_back(std::move(*domain));
    }
  }
  nearest.replan(true);
  if (problem.objective.squared_distance()) {
    return iterate({nearest, {}, task.input, options}).status;
  }
  const arma::mat zeros(arma::size(task.input.matrix().dense()));
  return iterate({nearest, {}, task.input.replaced_by(zeros), options}).status;
}

Members convex_members(const Problem& problem) {
  Members convex = problem.all();
  std::erase_if(convex, [&](std::size_t member) { return !problem.sets[member].convex; });
  return convex;
}

Options options_of_trial(const Options& options, std::size_t iterations) {
  return {.tolerance = options.tolerance,
          .max_iterations = std::min(options.max_iterations, 200 + (2 * iterations)),
          .time_limit = options.time_limit,
          .eigensolver = options.eigensolver,
          .storage = Storage::dense};
}

/// Drops one suspect after another, for as long as the rest are still proven infeasible.
Conflict narrowed(const Task& task, const Members& suspects, const Options& trial,
                  const bool& stopped) {
  Members needed = convex_members(task.problem);
  for (const std::size_t suspect : suspects) {
    Members others = needed;
    std::erase(others, suspect);
    if (!stopped && !others.empty() && status_of_sets(task, others, trial) == Status::infeasible) {
      needed = others;
    }
  }
  return {needed};
}

}  // namespace

ConflictSearch conflict_search(const Task& task) {
  return [&task, feasible = task.problem.objective.squared_distance()](
             std::size_t iterations) mutable -> std::optional<Conflict> {
    if (auto conflict = find_forced_conflict(task, iterations); conflict || feasible) {
      return conflict;
    }
    const Members convex = convex_members(task.problem);
    const Options trial = options_of_trial(task.options, iterations);
    const Status status = status_of_sets(task, convex, trial);
    feasible = status == Status::optimal;
    return status == Status::infeasible ? std::optional(narrowed(task, convex, trial, false))
                                        : std::nullopt;
  };
}

void name_conflict(const Task& task, ResultData& result) {
  const Problem& problem = task.problem;
  const Options& options = task.options;
  // Nonconvex sets give no certificate, but the convex ones among them may.
  const bool stuck = result.status == Status::iteration_limit && !problem.convex_sets();
  if (!result.conflict.empty() || (result.status != Status::infeasible && !stuck)) {
    return;
  }
  // The observer is shown the solve's last iteration again, so that it can still end the search.
  bool stopped = false;
  const Observer observer = [&](const Progress& /*of_trial*/) {
    stopped = stopped || (options.observer && options.observer(result.last) == Control::stop);
    return stopped ? Control::stop : Control::proceed;
  };
  Options trial = options_of_trial(options, result.last.iteration);
  trial.observer = observer;

  Members suspects = convex_members(problem);
  if (stuck && status_of_sets(task, suspects, trial) != Status::infeasible) {
    return;
  }
  // The multipliers of the sets in conflict grow without bound, so the others are tried first.
  std::ranges::stable_sort(
      suspects, {}, [&](std::size_t member) { return result.constraints[member].multiplier_norm; });
  mark_infeasible(problem, narrowed(task, suspects, trial, stopped), result);
}

}  // namespace gramsmith::detail
