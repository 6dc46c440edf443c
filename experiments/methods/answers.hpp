#pragma once

#include <string>
#include <vector>

#include <gramsmith/experiments/methods/methods.hpp>
#include <gramsmith/learners/classification/classifier.hpp>
#include <gramsmith/learners/clustering/cluster_count.hpp>
#include <gramsmith/learners/clustering/spectral_cut.hpp>
#include <gramsmith/learners/embedding/weighted_graph.hpp>

// From an input to its graph, clusters or labels: the steps that the command line and Python share.
namespace gramsmith::detail {

/// Counts on the graph before it is forged, and settles k in `settings`.
ClusterCount choose_cluster_count(arma::uword most, Input& input, Settings& settings,
                                  const Console& console);

/// Prepares the input's graph in place, and runs the method on it.
Learned learn_graph(const Method& method, Input& input, Settings& settings,
                    const Observer& observer, const Console& console);

/// `optimal` if there was nothing to solve.
Status status_of(const Learned& learned);

bool is_limit(Status status);

/// A limit that was met comes last.
std::vector<std::string> warnings_of(const Learned& learned, const Settings& settings);

/// Past the size of the direct methods, a neighbour graph is much faster in sparse form.
WeightedGraph compact_graph(GraphMatrix graph);

/// `graph` is the learned one, as the cut is to see it.
SpectralCut prepare_cut(arma::uword k, WeightedGraph graph, const Learned& learned,
                        const Input& input, const Settings& settings, const KMeansOptions& kmeans);

Clustering find_clusters(arma::uword k, const Learned& learned, const Input& input,
                         const Settings& settings);

/// Refuses options that the learner cannot use, and fills in its defaults.
void resolve_learner(Settings& settings);

Classifier make_classifier(WeightedGraph graph, const Settings& settings);

Classification find_labels(const Labels& known, const Learned& learned, const Input& input,
                           const Settings& settings);

/// The graph that learners see. It may refer to `learned`.
GraphMatrix edges_of(const Learned& learned, const GraphMatrix& input, const Settings& settings);

/// Each node's strongest edges. A directed graph keeps both directions of each as they are.
arma::sp_mat strongest_edges_of(const Learned& learned, const GraphMatrix& input,
                                arma::uword count);

inline WeightedGraph weighted_graph(const Learned& learned, const Input& input,
                                    const Settings& settings) {
  return WeightedGraph(edges_of(learned, input.graph, settings));
}

}  // namespace gramsmith::detail
