#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>

// What spectral sets allow of n eigenvalues, found by projecting points far beyond `scale`.
namespace gramsmith::detail {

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
