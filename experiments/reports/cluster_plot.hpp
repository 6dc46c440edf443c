#pragma once

#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/reports/gnuplot.hpp>
#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/learners/embedding/weighted_graph.hpp>

// The figure of --plot, for any number of points.
namespace gramsmith::detail {

struct TitledGraph {
  std::string title;
  WeightedGraph graph;
};

/// Each graph ordered by `groups`, their spectra, and the embedding, which has a row for each
/// point.
Plot cluster_plot(const std::vector<TitledGraph>& graphs, const Labels& groups,
                  const arma::mat& embedding);

}  // namespace gramsmith::detail
