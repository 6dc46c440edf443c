#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <gramsmith/framework/base/options.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/graphs/input_matrix.hpp>
#include <gramsmith/framework/model/problem.hpp>
#include <gramsmith/framework/model/result.hpp>
#include <gramsmith/solvers/policies/policies.hpp>

namespace gramsmith::detail {

void check_options(const Options& options);

/// For the steps of an algorithm, and for the rounds of an alternation.
std::optional<Status> reached_limit(const auto& last, Control control, const auto& options) {
  if (control == Control::stop) {
    return Status::interrupted;
  }
  if (last.iteration >= options.max_iterations) {
    return Status::iteration_limit;
  }
  return last.seconds >= options.time_limit ? std::optional(Status::time_limit) : std::nullopt;
}

/// The checked input of one solve, and the clock that started with it. It refers to the caller's
/// matrix unless that had to be symmetrised.
class CheckedInput {
 public:
  CheckedInput(const InputMatrix& input, const Options& options);

  /// For another matrix of the same kind, with the same clock and warning.
  [[nodiscard]] CheckedInput replaced_by(const InputMatrix& other) const;

  /// The same, with a new clock.
  [[nodiscard]] CheckedInput restarted() const {
    CheckedInput again = *this;
    again.watch_ = {};
    return again;
  }

  [[nodiscard]] const InputMatrix& matrix() const { return matrix_; }
  [[nodiscard]] double norm() const { return norm_; }
  [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }
  [[nodiscard]] double seconds() const { return watch_.seconds(); }

 private:
  Stopwatch watch_;
  InputMatrix matrix_;
  double norm_ = 0.0;
  std::optional<std::string> warning_;
};

/// All that one solve is given.
struct Task {
  const Problem& problem;
  const Policies& policies;
  const CheckedInput& input;
  const Options& options;

  [[nodiscard]] const ResultData* warm_start() const {
    return options.warm_start != nullptr ? &data_of(*options.warm_start) : nullptr;
  }
};

/// For an algorithm that has no penalty.
void warn_of_unused_penalty(const Task& task, std::string_view algorithm, ResultData& result);

}  // namespace gramsmith::detail
