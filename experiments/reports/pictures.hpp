#pragma once

#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/reports/gnuplot.hpp>
#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/learners/embedding/weighted_graph.hpp>

// Graphs as heat maps.
namespace gramsmith::detail {

struct Picture {
  std::string title;
  arma::mat graph;
  bool show_spectrum = false;
};

/// For small graphs: a heat map of each, and their spectra beside them.
Plot picture_plot(const std::vector<Picture>& pictures);

struct Recovery {
  /// Relative, after the best scaling, since each method returns a graph at a scale of its own.
  double error;
  arma::uword rank;
  arma::uword negative_eigenvalues;
};

Recovery compare_with_clean(const arma::mat& graph, const arma::mat& clean);

struct TitledGraph {
  std::string title;
  WeightedGraph graph;
};

/// The figure of --plot, for any number of points: each graph ordered by `groups`, their spectra,
/// and the embedding, which has a row for each point.
Plot cluster_plot(const std::vector<TitledGraph>& graphs, const Labels& groups,
                  const arma::mat& embedding);

}  // namespace gramsmith::detail
