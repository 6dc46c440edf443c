#include <cmath>
#include <limits>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/solvers/driver/task.hpp>

namespace gramsmith::detail {

void check_options(const Options& options) {
  if (!std::isfinite(options.tolerance) || options.tolerance <= 0.0) {
    reject("the tolerance must be a positive number, but is ", options.tolerance);
  }
  if (options.max_iterations == 0) {
    reject("the iteration limit must be at least 1");
  }
  if (std::isnan(options.time_limit) || options.time_limit < 0.0) {
    reject("the time limit must be zero or more, but is ", options.time_limit);
  }
  checked_radius(options.memory_limit.value_or(0.0), "the memory limit");
}

CheckedInput CheckedInput::replaced_by(const InputMatrix& other) const {
  CheckedInput replaced({other.given(), matrix_.directed()}, {});
  replaced.watch_ = watch_;
  replaced.warning_ = warning_;
  return replaced;
}

CheckedInput::CheckedInput(const InputMatrix& input, const Options& options) : matrix_(input) {
  input.show([](const auto& matrix) { require_square(matrix, "the input matrix"); });
  check_options(options);
  if (options.warm_start != nullptr && data_of(*options.warm_start).points() != input.size()) {
    reject("the warm start has ", data_of(*options.warm_start).points(), " points and the input ",
           input.size());
  }
  warning_ = matrix_.symmetrize();
  norm_ = std::sqrt(squared_norm(matrix_.given()));
  // The plain sum of squares is much faster, but may have left the range of a double.
  if (norm_ < 1e-100 || norm_ > 1e100) {
    norm_ = matrix_.show([](const auto& matrix) -> double { return arma::norm(matrix, "fro"); });
  }
  // A list of distances stores a zero as the least positive number.
  if (norm_ < 1e-100 && matrix_.given_sparse() &&
      matrix_.sparse().max() == std::numeric_limits<double>::min()) {
    norm_ = 0.0;
  }
  if (norm_ > 1e100 || (norm_ > 0.0 && norm_ < 1e-100)) {
    reject("the input matrix has norm ", norm_, "; rescale it to lie between 1e-100 and 1e100");
  }
}

void warn_of_unused_penalty(const Task& task, std::string_view algorithm, ResultData& result) {
  if (task.policies.penalty) {
    result.warnings.push_back(concat("the penalty schedule was not used, since ", algorithm,
                                     " has no penalty; choose an eigensolver to run ADMM"));
  }
}

}  // namespace gramsmith::detail
