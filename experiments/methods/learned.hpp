#pragma once

#include <cstdint>
#include <variant>

#include <gramsmith/framework/base/options.hpp>
#include <gramsmith/framework/graphs/graph_matrix.hpp>
#include <gramsmith/framework/model/result.hpp>
#include <gramsmith/solvers/alternation.hpp>

namespace gramsmith::detail {

/// Nothing for the method "none", and a bare matrix for a method without a solver.
using Learned = std::variant<std::monostate, Result, AlternatingResult, arma::mat>;

/// The learned graph in the form that it has, or else the input. It may refer to `learned`.
inline GraphMatrix graph_of(const Learned& learned, const GraphMatrix& input) {
  if (const auto* result = std::get_if<Result>(&learned)) {
    return data_of(*result).matrix();
  }
  if (const auto* rounds = std::get_if<AlternatingResult>(&learned)) {
    return rounds->sparse() != nullptr ? GraphMatrix::borrow(*rounds->sparse())
                                       : GraphMatrix::borrow(rounds->graph());
  }
  const auto* matrix = std::get_if<arma::mat>(&learned);
  return matrix != nullptr ? GraphMatrix::borrow(*matrix) : input;
}

inline bool is_directed(const Learned& learned) {
  const auto* result = std::get_if<Result>(&learned);
  const auto* rounds = std::get_if<AlternatingResult>(&learned);
  return (result != nullptr && result->directed()) || (rounds != nullptr && rounds->directed());
}

/// The same limits and observer for the rounds of an `Alternating`.
inline AlternatingOptions alternating_options(const Options& options, std::uint64_t seed,
                                              const Learned* start) {
  return {options.tolerance,
          options.max_iterations,
          options.time_limit,
          [observer = options.observer](const Round& round) {
            return observer({.iteration = round.iteration,
                             .seconds = round.seconds,
                             .error_estimate = round.error_estimate,
                             .objective = round.objective});
          },
          seed,
          std::get_if<AlternatingResult>(start)};
}

}  // namespace gramsmith::detail
