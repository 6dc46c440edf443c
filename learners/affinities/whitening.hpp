#pragma once

#include <armadillo>

#include <gramsmith/learners/affinities/discrete_columns.hpp>
#include <gramsmith/learners/affinities/metric.hpp>

namespace gramsmith::detail {

/// Completes a metric that has its principal axes, so that the directions in which neighbours
/// differ count less. `points` are the coordinates of its sample on the axes.
void whiten_neighbors(Metric& metric, const arma::mat& points, arma::uword rounds,
                      StepLimits* limits = nullptr);

/// For `shorten_rows`. In many dimensions, points near the centre are everyone's neighbours. In two
/// they are not.
double evening_power(const arma::mat& points);

/// How many of the most extreme of n values are not trusted.
inline arma::uword outer_count(arma::uword n) { return n < 20 ? 0 : (n + 99) / 100; }

/// (Σw)² / Σw²: how many of these weights matter. It is 0 if all are.
double effective_count(const arma::vec& weights);

}  // namespace gramsmith::detail
