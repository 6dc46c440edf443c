#pragma once

#include <memory>

#include <gramsmith/solvers/alm.hpp>
#include <gramsmith/solvers/driver/backend.hpp>

// The choice between dense and factored storage.
namespace gramsmith::detail {

/// Null where dense storage is the better one, or the only one.
std::unique_ptr<Backend> factored_backend_for(const Problem& problem, const Policies& policies,
                                              const CheckedInput& input, const Options& options);

/// The same policies, with the factored iteration's own schedule in place of the usual one.
Policies factored_policies(Policies policies);

/// Refuses to go on with n × n matrices if they were ruled out or do not fit.
void require_dense_storage(const Problem& problem, const CheckedInput& input,
                           const Options& options);

}  // namespace gramsmith::detail
