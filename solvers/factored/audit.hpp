#pragma once

#include <gramsmith/solvers/factored/subspace.hpp>

// The check in double precision. X is optimal if W + Z − X is a normal N of the spectral sets at X.
// The audit builds a true normal N near that matrix, measures the difference E, and so gets a
// bound:
//
//     ‖G* − W‖² ≥ ‖W‖² − ‖X + E‖² − 2⟨N, X⟩ + 2⟨Z, its bounds⟩.
//
// N has the Ritz normals on the basis. Outside it N is W + Z, lowered by as much as it takes to
// stay under the threshold.
namespace gramsmith::detail {

struct Audit {
  /// The part's terms of the bound, without ‖W‖².
  double bound = 0.0;
  /// The square of the move in X that E would cause.
  double squared_error = 0.0;
  /// How far an eigenvalue outside the basis was seen above the threshold.
  double missed = 0.0;
};

/// The basis in double precision, and orthonormal in it.
arma::mat precise_basis(const SparsePart& part, Workers& workers, const Subspace& subspace);

/// `threshold` is the largest normal that an eigenvalue outside the basis may have.
Audit audit_part(const SparsePart& part, Workers& workers, const Subspace& subspace,
                 const std::vector<Interval>& intervals, double threshold,
                 boost::random::mt19937& engine);

}  // namespace gramsmith::detail
