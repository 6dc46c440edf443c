#include <gramsmith/framework/model/erase.hpp>
#include <gramsmith/solvers/nearest.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

namespace gramsmith::detail {
namespace {

/// Within the sets, the objective is `weight`·‖G − `target`‖² + `constant`.
struct Parabola {
  double weight = 0.0;
  double constant = 0.0;
  arma::mat target;

  void restate(Progress& progress) const {
    progress.objective = (weight * progress.objective) + constant;
    for (std::optional<double>* bound : {&progress.lower_bound, &progress.dual_objective}) {
      if (*bound) {
        **bound = (weight * **bound) + constant;
      }
    }
  }
};

Parabola parabola_of(const AnyObjective& objective, const arma::mat& input) {
  Parabola parabola;
  arma::mat slopes(arma::size(input));
  for (const AnyTerm& term : objective.terms) {
    if (term.folds()) {
      slopes += slopes_of(term, input);
      parabola.weight += term.curvature.least / distance_curvature;
      continue;
    }
    for (arma::uword j = 0; j < input.n_cols; ++j) {
      for (arma::uword i = 0; i < input.n_rows; ++i) {
        slopes.at(i, j) += term.positive_slope(i, j);
      }
    }
  }
  parabola.target = slopes / (-2 * parabola.weight);
  parabola.constant = objective.value(arma::mat(arma::size(input)), input) -
                      (parabola.weight * arma::dot(parabola.target, parabola.target));
  return parabola;
}

}  // namespace

ResultData solve_as_nearest(const Task& task, const std::function<ResultData(const Task&)>& solve) {
  const arma::mat& input = task.input.matrix().dense();
  const Parabola parabola = parabola_of(task.problem.objective, input);
  const auto restated = [&](Progress progress) {
    parabola.restate(progress);
    return progress;
  };

  Options options = task.options;
  if (options.observer) {
    options.observer = [&](const Progress& now) { return task.options.observer(restated(now)); };
  }
  Policies policies = task.policies;
  if (policies.stop) {
    policies.stop = [&](const Progress& now, double tolerance) {
      return task.policies.stop(restated(now), tolerance);
    };
  }
  const CheckedInput target = task.input.replaced_by(parabola.target);
  Problem plain{{{erase_term(Frobenius{}, target.matrix())}}, task.problem.sets};
  plain.replan(task.problem.plan.fused);

  ResultData result = solve({plain, policies, target, options});
  parabola.restate(result.last);
  // The constant can be far larger than the objective, and would cost its digits.
  result.last.objective = task.problem.objective.value(result.dense_graph(), input);
  for (SetReport& report : result.constraints) {
    report.multiplier_norm *= parabola.weight;
  }
  return result;
}

}  // namespace gramsmith::detail
