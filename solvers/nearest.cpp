#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>

#include <gramsmith/framework/model/erase.hpp>
#include <gramsmith/solvers/choice.hpp>
#include <gramsmith/solvers/driver/driver.hpp>
#include <gramsmith/solvers/nearest.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>
#include <gramsmith/solvers/solve.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>
#include <gramsmith/solvers/terms/squared_norm.hpp>

namespace gramsmith::detail {
namespace {

using Solve = std::function<ResultData(const Task&)>;
using TrySolve = std::function<std::optional<ResultData>(const Task&)>;

/// Within the sets, the objective is `weight` times a simpler one, plus `constant`.
struct Restatement {
  double weight = 0.0;
  double constant = 0.0;

  [[nodiscard]] Progress of(Progress progress) const {
    // The constant can cancel most of a bound's digits.
    const double rounding = 1e3 * std::numeric_limits<double>::epsilon() * std::abs(constant);
    progress.objective = (weight * progress.objective) + constant;
    for (std::optional<double>* bound : {&progress.lower_bound, &progress.dual_objective}) {
      if (*bound) {
        **bound = (weight * **bound) + constant - rounding;
      }
    }
    return progress;
  }
};

/// Calls `solve` on the task of the graph nearest to `matrix`, in the same sets.
std::optional<ResultData> solve_restated(const Task& task, const InputMatrix& matrix,
                                         const Restatement& restatement, const TrySolve& solve) {
  Options options = task.options;
  if (options.observer) {
    options.observer = [&](const Progress& now) {
      return task.options.observer(restatement.of(now));
    };
  }
  Policies policies = task.policies;
  if (policies.stop) {
    policies.stop = [&](const Progress& now, double tolerance) {
      return task.policies.stop(restatement.of(now), tolerance);
    };
  }
  const CheckedInput target = task.input.replaced_by(matrix);
  Problem plain{{{erase_term(Frobenius{}, target.matrix())}}, task.problem.sets};
  plain.replan(task.problem.plan.fused);

  std::optional<ResultData> result = solve({plain, policies, target, options});
  if (result) {
    result->last = restatement.of(result->last);
    for (SetReport& report : result->constraints) {
      report.multiplier_norm *= restatement.weight;
    }
  }
  return result;
}

ResultData solve_from_dense_target(const Task& task, const Solve& solve) {
  const AnyObjective& objective = task.problem.objective;
  const arma::mat& input = task.input.matrix().dense();
  const double weight = objective.curvature().least / distance_curvature;
  const arma::mat target = slopes_at_zero(objective, input, -0.5 / weight);
  const double at_zero = std::ranges::all_of(objective.terms, &AnyTerm::known_at_zero)
                             ? objective.value_at_zero(task.input.norm())
                             : objective.value(arma::mat(arma::size(input)), input);
  const double constant = at_zero - (weight * arma::dot(target, target));

  ResultData result =
      solve_restated(task, target, {weight, constant}, solve).value_or(ResultData{});
  // The constant can be far larger than the objective, and would cost its digits.
  result.last.objective = objective.value(result.dense_graph(), input);
  return result;
}

/// `distance`·‖G − W‖² + `norm`·‖G‖² + `slope`·Σ G_ij, whose target is sparse but for a constant.
struct UniformObjective {
  double distance = 0.0;
  double norm = 0.0;
  double slope = 0.0;
};

/// On a shifted graph the term has the same name, but its prox moves zero.
bool is_squared_norm(const AnyTerm& term, arma::uword n) {
  const arma::vec input(n);
  arma::vec entries(n);
  bool holds = term.folds() && term.name == SquaredNorm::name;
  for (arma::uword j = 0; j < n && holds; ++j) {
    term.entry_prox({j, j}, 1.0, input.memptr(), {entries.memptr(), n - j});
    holds = entries.is_zero();
  }
  return holds;
}

std::optional<UniformObjective> as_uniform(const AnyObjective& objective, arma::uword n) {
  UniformObjective sum;
  for (const AnyTerm& term : objective.terms) {
    if (term.squared_distance) {
      sum.distance += term.weight;
    } else if (term.uniform_slope && *term.uniform_slope >= 0.0 && !term.folds()) {
      sum.slope += *term.uniform_slope;
    } else if (is_squared_norm(term, n)) {
      sum.norm += term.curvature.least / distance_curvature;
    } else {
      return std::nullopt;
    }
  }
  return sum;
}

/// Returns nothing if the factored iteration does not apply, or gives up.
std::optional<ResultData> solve_from_sparse_target(const Task& task,
                                                   const UniformObjective& objective,
                                                   const Solve& solve) {
  const double weight = objective.distance + objective.norm;
  const double share = objective.distance / weight;
  const double shift = objective.slope / (2 * weight);
  const double constant = share * objective.norm * task.input.norm() * task.input.norm();
  const arma::sp_mat target = share * task.input.matrix().sparse();
  return solve_restated(
      task, target, {weight, constant}, [&](const Task& plain) -> std::optional<ResultData> {
        // A conflict that is seen at once gives the zero graph, whatever the shift.
        if (shift == 0.0 || find_forced_conflict(plain, 0)) {
          return solve(plain);
        }
        const std::unique_ptr<Iteration> iteration = choose_shifted_factored(plain, shift);
        Progress progress;
        progress.lower_bound = 0.0;
        return iteration ? drive(*iteration, plain, progress, conflict_search(plain))
                         : std::nullopt;
      });
}

}  // namespace

ResultData solve_as_nearest(const Task& task, const Solve& solve) {
  const std::optional<UniformObjective> uniform =
      suits_factors(task) ? as_uniform(task.problem.objective, task.input.matrix().size())
                          : std::nullopt;
  if (uniform) {
    if (auto result = solve_from_sparse_target(task, *uniform, solve)) {
      return std::move(*result);
    }
    // It refuses the task before the dense target takes any memory.
    std::ignore = choose_dense_algorithms(task);
  }
  return solve_from_dense_target(task, solve);
}

}  // namespace gramsmith::detail
