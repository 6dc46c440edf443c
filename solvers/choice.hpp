#pragma once

#include <memory>

#include <gramsmith/solvers/driver/iteration.hpp>

namespace gramsmith::detail {

/// The one place where an algorithm is picked. It goes by the plan, the input and the options for
/// storage and the eigensolver, and never by a policy.
std::unique_ptr<Iteration> choose_algorithm(const Task& task);

/// The same among those with n × n matrices. Refuses if these were ruled out or do not fit.
std::unique_ptr<Iteration> choose_dense_algorithm(const Task& task);

}  // namespace gramsmith::detail
