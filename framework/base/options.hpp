#pragma once

#include <cstddef>
#include <limits>
#include <optional>

#include <gramsmith/framework/base/progress.hpp>

namespace gramsmith {

class Result;

/// How a fused spectral block that implies PSD finds its eigenpairs.
enum class Eigensolver : unsigned char {
  automatic,  ///< Partial while the rank is low enough to pay.
  full,       ///< Always all eigenpairs, by LAPACK.
  partial,    ///< Partial at any size, while its basis fits in half the space.
};

/// How the solver holds its iterates.
enum class Storage : unsigned char {
  automatic,  ///< Factored where the problem allows it and it pays.
  dense,      ///< n × n matrices.
  factored,   ///< A low-rank factor and sparse multipliers. Refused if the problem rules it out.
};

/// Of the factor in factored storage. Dense storage is always in double precision.
enum class Precision : unsigned char {
  automatic,  ///< Single where the tolerance allows, with the final check in double.
  full,       ///< Double.
};

struct Options {
  /// The relative Frobenius distance to the optimum that the solver aims for. Where the optimum is
  /// nearly zero, it is relative to 1e-6‖W‖.
  double tolerance = 1e-3;
  std::size_t max_iterations = 10'000;
  /// In seconds, checked after each iteration.
  double time_limit = std::numeric_limits<double>::infinity();
  Observer observer{};
  /// The result of a similar problem of the same size.
  const Result* warm_start = nullptr;
  Eigensolver eigensolver = Eigensolver::automatic;
  /// In bytes. By default what the system and any container have free.
  std::optional<double> memory_limit{};
  Storage storage = Storage::automatic;
  Precision precision = Precision::automatic;
  /// Whether to look for a lower bound where that costs time, as it does unless the objective is a
  /// squared distance. Without one the solve trusts its residuals.
  bool find_bound = true;
};

}  // namespace gramsmith
