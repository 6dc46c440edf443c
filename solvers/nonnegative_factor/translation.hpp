#pragma once

#include <optional>

#include <gramsmith/solvers/feasibility/contradictions.hpp>
#include <gramsmith/solvers/nonnegative_factor/factor_model.hpp>

// From a problem with a `NonnegativeFactor` to the model that the descent solves.
namespace gramsmith::detail {

/// Refuses, by name, the parts that do not combine with the factor. They need not be bound yet.
void require_factor_parts(const Problem& problem);

/// It may refer to `input`.
FactorModel factor_model_of(const Problem& problem, const InputMatrix& input);

/// Sets that no factor of this width can meet together, where counting shows it.
std::optional<Conflict> factor_conflict(const Problem& problem, const FactorModel& model);

}  // namespace gramsmith::detail
