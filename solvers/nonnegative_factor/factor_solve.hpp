#pragma once

#include <gramsmith/solvers/driver/task.hpp>

namespace gramsmith::detail {

/// About the bytes that a solve on a factor takes beside its input.
double factor_bytes(double points, double entries, double width);

/// Solves a problem that has a `NonnegativeFactor`. It forms no n × n matrix.
ResultData solve_on_factor(const Task& task);

}  // namespace gramsmith::detail
