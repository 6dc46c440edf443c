#pragma once

#include <deque>

#include <gramsmith/experiments/pipeline/input.hpp>

// From a view to its graph, once the kind is settled.
namespace gramsmith::detail {

/// Whether the views are graphs already.
bool is_similarity(const Settings& settings);

/// Fills in the affinity and its defaults. An option that would change nothing is refused.
void resolve_affinity(Settings& settings, bool as_kernels);

/// A few words on the graph of features or distances, once it is built.
std::string describe_affinity(const Settings& settings, const Input& input);

bool gives_sparse_graph(const std::deque<View>& views, const Settings& settings);

/// Adds the graph of `view`, whose data it may use up, to `input`'s graph of that form.
void add_graph(View& view, const Settings& settings, InputForm form, Input& input);

/// Changes `input`'s graph by its pairs. `coordinates` are the joint ones, if there are any.
void guide_graph(arma::mat coordinates, const Settings& settings, Input& input);

// What `cluster` keeps of the views beside their graph.

/// Points stay copies of each other only if they are so in this view too.
void note_copies(View& view, const Settings& settings, Input& input);

/// Keeps what gives the distances of the first view, which is `data`, once its graph is built.
void keep_distances(Dataset data, const Settings& settings, Input& input);
void keep_joint_distances(const arma::mat& coordinates, const Settings& settings, Input& input);

/// Keeps the edges of `input`'s graph, if it was given as a network.
void keep_network(const Settings& settings, Input& input);

}  // namespace gramsmith::detail
