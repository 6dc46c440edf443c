#include <utility>

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/solvers/expressions/formula_value.hpp>

namespace gramsmith {
namespace {

void add_constant(Progress& progress, double constant) {
  progress.objective += constant;
  if (progress.lower_bound) {
    *progress.lower_bound += constant;
  }
  if (progress.dual_objective) {
    *progress.dual_objective += constant;
  }
}

void change_sign(Progress& progress) {
  progress.objective = -progress.objective;
  progress.lower_bound.reset();
  progress.dual_objective.reset();
}

detail::ResultData with_other_sign(Result&& result) {
  detail::ResultData data = detail::take_data(std::move(result));
  change_sign(data.last);
  return data;
}

}  // namespace

MaximizationResult::MaximizationResult(Result minimum)
    : MaximizationResult(minimum.lower_bound(), minimum.relative_gap(), minimum) {}

MaximizationResult::MaximizationResult(std::optional<double> lower, std::optional<double> gap,
                                       Result& minimum)
    : Result(with_other_sign(std::move(minimum))),
      upper_bound_(lower ? std::optional(-*lower) : std::nullopt),
      relative_gap_(gap) {}

namespace detail::expr {

Result with_constant(Result result, double constant) {
  ResultData data = take_data(std::move(result));
  add_constant(data.last, constant);
  return Result(std::move(data));
}

Options observing_formula(const Options& options, double constant, bool maximizes) {
  checked_finite(constant, "the constant in the objective");
  Options changed = options;
  if (options.observer) {
    changed.observer = [&observer = options.observer, constant, maximizes](Progress progress) {
      add_constant(progress, constant);
      if (maximizes) {
        change_sign(progress);
      }
      return observer(progress);
    };
  }
  return changed;
}

}  // namespace detail::expr
}  // namespace gramsmith
