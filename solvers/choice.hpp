#pragma once

#include <memory>

#include <gramsmith/solvers/driver/iteration.hpp>

namespace gramsmith::detail {

/// The one place where an algorithm is picked. It goes by the plan, the input and the options for
/// storage and the eigensolver, and never by a policy.
std::unique_ptr<Iteration> choose_algorithm(const Task& task);

/// Refuses to go on with n × n matrices if they were ruled out or do not fit.
void require_dense_storage(const Problem& problem, const CheckedInput& input,
                           const Options& options);

}  // namespace gramsmith::detail
