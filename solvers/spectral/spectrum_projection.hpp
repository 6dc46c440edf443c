#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {

/// Spectral terms, and the step of their prox.
struct SpectralTerms {
  std::vector<const AnyTerm*> terms{};
  double step = 1.0;

  [[nodiscard]] double value(const arma::vec& spectrum) const;
};

struct ProjectedSpectrum {
  /// Values at the level of rounding are exact zeros.
  arma::vec values;
  /// What each set took away. Together with the pin's part they sum to the whole change.
  std::vector<arma::vec> corrections;
  double pin_correction = 0.0;
  bool converged = true;
  /// The norms of what the terms took away, added up.
  double taken_by_terms = 0.0;
};

/// Calls a set's `project_spectrum` on values in any order, and checks what it returns.
void project_spectrum(const AnySet& set, arma::vec& values);

/// Projects eigenvalues onto the intersection of spectral sets, to rounding. A `pinned`
/// eigenvalue takes part in every set but cannot move, and is not among those returned. With terms
/// it is their prox within the sets.
ProjectedSpectrum project_spectrum(const std::vector<const AnySet*>& sets, const arma::vec& values,
                                   std::optional<double> pinned, const SpectralTerms& terms = {});

/// The same projection, with no correction from a set that it does not need.
ProjectedSpectrum without_idle_sets(const std::vector<const AnySet*>& sets, const arma::vec& values,
                                    std::optional<double> pinned, ProjectedSpectrum found,
                                    const SpectralTerms& terms = {});

// What spectral sets allow of n eigenvalues, found by projecting points far beyond `scale`.

/// The value below which the set allows no eigenvalue, if there is one.
std::optional<double> eigenvalue_floor(const AnySet& set, arma::uword n, double scale);

/// Whether the set is convex and holds every PSD matrix.
bool holds_psd_cone(const AnySet& set, arma::uword n, double scale);

/// How far `trace` is from the traces that a convex set allows.
double trace_violation(const AnySet& set, arma::uword n, double trace);

/// No graph in all of these convex sets has a larger Frobenius norm. Infinite if they show no
/// bound.
double spectral_norm_limit(const std::vector<const AnySet*>& sets, arma::uword n, double scale);

}  // namespace gramsmith::detail
