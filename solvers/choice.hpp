#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <gramsmith/solvers/driver/iteration.hpp>
#include <gramsmith/solvers/driver/task.hpp>

namespace gramsmith::detail {

/// Makes an algorithm for a task, or returns nothing if it does not apply. `start` is the warm
/// start, or what the last algorithm handed over.
using Candidate = std::unique_ptr<Iteration> (*)(const Task& task, const ResultData* start);

// The algorithms to try, in order. Each takes over if those before it do not apply or give up.

/// This one takes no n × n matrix.
std::unique_ptr<Iteration> choose_factored(const Task& task, const ResultData* start);

/// The same for an objective with 2·`shift`·Σ G_ij added, where the sets keep G nonnegative.
std::unique_ptr<Iteration> choose_shifted_factored(const Task& task, double shift);

/// Whether the plan, the options and the input allow either.
bool suits_factors(const Task& task);

/// Refuses the task if their matrices are ruled out or do not fit.
std::vector<Candidate> choose_dense_algorithms(const Task& task);

/// In place of all of those, for a directed graph.
std::vector<Candidate> choose_directed_algorithms(const Task& task);

}  // namespace gramsmith::detail
