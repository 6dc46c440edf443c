#include <algorithm>
#include <cmath>
#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/solvers/driver/driver.hpp>
#include <gramsmith/solvers/nonnegative_factor/descent.hpp>
#include <gramsmith/solvers/nonnegative_factor/factor_solve.hpp>
#include <gramsmith/solvers/nonnegative_factor/translation.hpp>

namespace gramsmith::detail {
namespace {

constexpr double least_single_tolerance = 1e-5;

template <class Real>
class FactorIteration final : public Iteration {
 public:
  FactorIteration(const Task& task, const FactorModel& model, const arma::mat& warm)
      : task_(task), descent_(model, warm), monitor_(0.0, 0.0, nullptr) {}

  StepOutcome step(Progress& progress, bool /*certify*/) override {
    facts_ = descent_.step();
    monitor_.set_graph_norm(facts_.graph_norm);
    // The monitor sees no primal residual, since a stall would start a search on n × n matrices.
    monitor_.record({}, facts_.gradient_scale, progress);
    progress.primal_residual = facts_.row_error;
    progress.dual_residual = facts_.stationarity;
    progress.step = facts_.step;
    progress.error_estimate = std::max(facts_.stationarity, facts_.row_error);
    progress.objective = facts_.objective;
    progress.rank = facts_.rank;
    return {};
  }

  [[nodiscard]] Algorithm algorithm() const override { return Algorithm::nonnegative_factor; }
  [[nodiscard]] const Monitor& monitor() const override { return monitor_; }

  /// The graph is exactly PSD, so no repair asks for one.
  Draft draft(std::size_t /*member*/) override { return {}; }

  void finish(bool /*vanished*/, const Repair& /*repair*/, ResultData& result) override {
    result.factored = product_graph(descent_.take_factor());
    if (task_.options.storage == Storage::dense) {
      result.graph = result.factored->dense();
      result.factor = result.factored->factor();
      result.factored.reset();
    }
    for (const AnySet& set : task_.problem.sets) {
      result.constraints.push_back({set.name, set.on_rows() ? facts_.row_distance : 0.0,
                                    multiplier_of(set), result.last.seconds});
    }
    warn_of_unused_penalty(task_, "the nonnegative factor's algorithm", result);
  }

 private:
  /// The sets that the factor implies have none.
  [[nodiscard]] double multiplier_of(const AnySet& set) const {
    if (set.on_rows()) {
      return facts_.of_rows;
    }
    const FactorLimits limits = set.on_factor();
    if (limits.width) {
      return facts_.gradient_scale;
    }
    if (limits.bounds_trace()) {
      return facts_.of_trace;
    }
    return limits.labels || !limits.pairs.empty() ? facts_.of_zeros : 0.0;
  }

  const Task& task_;
  FactorDescent<Real> descent_;
  Monitor monitor_;
  FactorFacts facts_;
};

template <class Real>
ResultData descend(const Task& task, const FactorModel& model) {
  const ResultData* warm = task.warm_start();
  const bool resumes = warm != nullptr && warm->factored && is_product(*warm->factored);
  const arma::mat none;
  FactorIteration<Real> iteration(task, model, resumes ? warm->factored->factor() : none);
  Progress progress;
  return drive(iteration, task, progress, nullptr).value_or(ResultData{});
}

ResultData infeasible_result(const Task& task, const FactorModel& model, const Conflict& conflict) {
  ResultData result;
  result.algorithm = Algorithm::nonnegative_factor;
  result.factored = product_graph(arma::mat(task.input.matrix().size(), 0));
  result.last.objective = model.constant;
  for (const AnySet& set : task.problem.sets) {
    result.constraints.push_back({set.name});
  }
  mark_infeasible(task.problem, conflict, result);
  return result;
}

}  // namespace

// Two levels of the coarsened graph, or the graph and three copies of the factor, and a BᵀB in
// several forms.
double factor_bytes(double points, double entries, double width) {
  const double padded = std::ceil(width / block_width) * block_width;
  return (100 * points) + (8 * entries) + std::max(8 * entries, 13 * points * padded) +
         (32 * padded * padded);
}

ResultData solve_on_factor(const Task& task) {
  const Options& options = task.options;
  require_factor_parts(task.problem);
  const FactorModel model = factor_model_of(task.problem, task.input.matrix());
  if (const auto conflict = factor_conflict(task.problem, model)) {
    return infeasible_result(task, model, *conflict);
  }
  const bool single =
      options.precision == Precision::automatic && options.tolerance >= least_single_tolerance;
  const arma::sp_mat& target = model.target.sparse();
  require_bytes((single ? 1 : 2) * factor_bytes(static_cast<double>(target.n_cols),
                                                static_cast<double>(target.n_nonzero),
                                                static_cast<double>(model.width)),
                concat("a factor of rank ", model.width, " on ", target.n_cols, " points"),
                options.memory_limit);
  return single ? descend<float>(task, model) : descend<double>(task, model);
}

}  // namespace gramsmith::detail
