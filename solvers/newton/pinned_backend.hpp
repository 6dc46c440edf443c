#pragma once

#include <memory>

#include <armadillo>

#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/solvers/driver/backend.hpp>

namespace gramsmith::detail {

/// Where the problem is a projection onto convex spectral sets with a few entries pinned, a back
/// end whose iterations are Newton steps on the dual, and which hands over to `ordinary` if they
/// get nowhere. Otherwise `ordinary` itself. `bounds` are the graph step's, and may belong to it.
std::unique_ptr<Backend> with_pinned_newton(const Problem& problem, const arma::mat& input,
                                            EntryBounds& bounds, std::unique_ptr<Backend> ordinary);

}  // namespace gramsmith::detail
