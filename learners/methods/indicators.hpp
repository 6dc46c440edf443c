#pragma once

#include <armadillo>

#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/solvers/alternation.hpp>

// The blocks for P, whose term of J is α tr(PᵀLP).
namespace gramsmith {

inline constexpr double default_alpha = 1e-5;

struct IndicatorOptions {
  double alpha = default_alpha;
  /// Raises or lowers α from there until the graph has exactly as many components as clusters.
  bool adapt_alpha = false;
};

/// P is the lowest eigenvectors of the graph's Laplacian, one for each cluster.
class SpectralIndicator {
 public:
  explicit SpectralIndicator(arma::uword clusters, const IndicatorOptions& options = {});

  void start(AlternatingState& state, const Turn& turn) const;
  BlockStep update(AlternatingState& state, const Turn& turn);

  /// The clusters are the components if there are enough, and otherwise from k-means on P's rows.
  void finish(AlternatingState& state, const Turn& turn) const;

 private:
  void adapt(double& alpha, bool raise);

  arma::uword clusters_;
  IndicatorOptions options_;
  double factor_ = 4.0;
  bool raised_ = true;
};

/// P holds the known labels, and their harmonic extension to the other points.
class LabelIndicator {
 public:
  explicit LabelIndicator(Labels labels, double alpha = default_alpha);

  void start(AlternatingState& state, const Turn& turn) const;
  BlockStep update(AlternatingState& state, const Turn& turn) const;

 private:
  Labels labels_;
  double alpha_;
};

}  // namespace gramsmith
