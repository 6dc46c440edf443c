#pragma once

#include <cstdint>
#include <vector>

#include <armadillo>

// Seeded data that is the same on every platform.
namespace gramsmith::detail {

struct ToyGraphs {
  arma::mat clean;
  arma::mat noisy;
};

/// The NLK paper's example: three groups of ten with weight 1 inside a group and 0 outside, and the
/// same with noise, uniform between 0 and `noise`, added to a fifth of the pairs.
ToyGraphs toy_graphs(double noise, std::uint64_t seed);

/// Independent standard normal entries.
arma::mat normal_matrix(arma::uword rows, arma::uword columns, std::uint64_t seed);

struct Blobs {
  arma::mat features;
  arma::uvec classes;

  /// The classes of three points in ten, spread evenly over the classes, and −1 for the others.
  [[nodiscard]] std::vector<int> some_labels() const;
};

/// Unit Gaussians in `classes` dimensions, each centred at `separation` on an axis of its own.
Blobs blobs(arma::uword points, arma::uword classes, double separation, std::uint64_t seed);

}  // namespace gramsmith::detail
