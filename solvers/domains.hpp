#pragma once

#include <vector>

#include <gramsmith/framework/graphs/input_matrix.hpp>
#include <gramsmith/framework/model/problem.hpp>

// Where terms are finite, as sets, so that a conflict with them can be found. They are probed: a
// prox with a vanishing step is the projection on the domain. A term that is finite everywhere, or
// declares its `domain`, gives none.
namespace gramsmith::detail {

/// Those of the terms on the entries and on the row sums. They cost a solve nothing.
std::vector<AnySet> bounded_domains(const AnyObjective& objective, const InputMatrix& input);

/// Those of the other terms, which would cost a solve as much again as the terms do.
std::vector<AnySet> block_domains(const AnyObjective& objective, const InputMatrix& input);

}  // namespace gramsmith::detail
