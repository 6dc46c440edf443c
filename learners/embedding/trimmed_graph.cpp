#include <algorithm>
#include <iterator>

#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/learners/embedding/trimmed_graph.hpp>

namespace gramsmith::detail {
namespace {

/// Fewer points than this are outliers, as they are for `EntropicAffinity`.
constexpr arma::uword least_group_size = 4;
/// The nodes of a chain or a tree have two edges on average.
constexpr double edges_in_a_tree = 2.2;
constexpr double edges_in_a_mesh = 3.0;
/// Shares of a cluster's size. A group of `real_group_size` nodes or more is real whatever its
/// share, except in a network, where such groups dangle everywhere.
constexpr double largest_fragment_share = 0.5;
constexpr double small_share = 0.25;
constexpr double tiny_share = 0.1;
constexpr double tiny_share_in_networks = 0.05;
constexpr double real_group_size = 20.0;
/// Of a node's degree, what all of its faint links together may weigh.
constexpr double faint_share = 1e-3;

arma::uword size_of_group(const arma::uvec& group) { return group.n_elem; }

}  // namespace

arma::vec conductances(const WeightedGraph& graph, const Groups& groups) {
  arma::mat members(graph.size(), groups.size());
  for (arma::uword group = 0; group < groups.size(); ++group) {
    members(groups[group], arma::uvec{group}).ones();
  }
  const arma::vec degrees = graph.degrees();
  const arma::vec leaving = members.t() * degrees - arma::sum(members % graph.times(members)).t();
  arma::vec shares = leaving / (members.t() * (degrees + graph.loops()));
  return arma::clamp(shares.replace(arma::datum::nan, 1.0), 0.0, 1.0);
}

bool is_network(const arma::vec& edge_counts) {
  return edge_counts.max() > 0.0 && 2 * edge_counts.min() <= arma::mean(edge_counts);
}

arma::vec degree_damping(const arma::vec& edge_counts) {
  // An isolated node keeps a part of its loop, which a method may need.
  const arma::vec counts = arma::clamp(edge_counts, 1.0, arma::datum::inf);
  return arma::sqrt(counts / (counts + arma::mean(edge_counts)));
}

TrimmedGraph::TrimmedGraph(const WeightedGraph& whole, const NodeFacts& facts)
    : graph_(whole),
      nodes_(indices_below(whole.size())),
      copies_(facts.copies.value_or(no_copies(whole.size()))),
      edge_counts_(facts.input.value_or(whole).edge_counts()),
      has_distances_(facts.distances) {
  // The first of many copies may have the edges of all.
  edge_counts_ = arma::vec(edge_counts_(copies_.originals(copies_.place)));
  mean_edge_count_ = arma::mean(arma::clamp(edge_counts_, 1.0, arma::datum::inf));
}

Groups TrimmedGraph::firm_components() const {
  return with_copies_joined(
      graph_.components_without_faint(faint_share / static_cast<double>(graph_.size())));
}

Groups TrimmedGraph::with_copies_joined(Groups parts) const {
  if (!copies_.none()) {
    arma::uvec part_of(graph_.size());
    for (arma::uword part = 0; part < parts.size(); ++part) {
      part_of(parts[part]).fill(part);
    }
    const arma::umat ends = arma::join_rows(part_of, part_of(copies_.originals(copies_.place))).t();
    const arma::sp_mat links(true, ends, arma::ones(ends.n_cols), parts.size(), parts.size());
    const ComponentMap joined = connected_components(arma::sp_mat(links + links.t()));
    parts = groups_of(joined.of_node(part_of), joined.sizes.n_elem);
  }
  std::ranges::stable_sort(parts, std::greater(), size_of_group);
  return parts;
}

bool TrimmedGraph::is_network() const {
  return may_be_network_ && detail::is_network(edge_counts_);
}

TrimmedGraph TrimmedGraph::part(const arma::uvec& group) const {
  TrimmedGraph own(graph_.subgraph(group), {.copies = copies_.among(group)});
  own.has_distances_ = has_distances_;
  own.may_be_network_ = is_network();
  return own;
}

SpectralEmbedding TrimmedGraph::embed(arma::uword count, bool regularized, double residual) const {
  return spectral_embedding(graph_, copies_, count,
                            {regularized ? degree_damping(edge_counts_) : arma::vec(), residual});
}

bool TrimmedGraph::is_fragment(const arma::uvec& group, double cluster_size) const {
  const auto size = static_cast<double>(group.n_elem);
  const double edges = arma::accu(edge_counts_(group));
  const bool is_thin = !has_distances_ && edges <= edges_in_a_tree * size &&
                       (size < real_group_size || mean_edge_count_ >= edges_in_a_mesh);
  const double limit = largest_fragment_share * cluster_size;
  // A long chain has many nodes, but few of the graph's edges.
  if (is_thin && size >= real_group_size) {
    return edges < limit * mean_edge_count_;
  }
  return size < limit && (is_thin || group.n_elem < least_group_size);
}

Groups TrimmedGraph::fragments_among(const Groups& groups, double cluster_size) const {
  Groups found;
  std::ranges::copy_if(groups, std::back_inserter(found), [&](const arma::uvec& group) {
    return !group.is_empty() && is_fragment(group, cluster_size);
  });
  return found;
}

Groups TrimmedGraph::strays_among(const Groups& groups, double cluster_size,
                                  SmallGroup small_group_is) const {
  const double share =
      small_group_is == SmallGroup::stray || is_network() ? small_share : tiny_share;
  const double limit =
      std::clamp(real_group_size, is_network() ? tiny_share_in_networks * cluster_size : 0.0,
                 share * cluster_size);
  Groups found;
  std::ranges::copy_if(groups, std::back_inserter(found), [&](const arma::uvec& group) {
    return !group.is_empty() &&
           (static_cast<double>(group.n_elem) < limit || is_fragment(group, cluster_size));
  });
  return found;
}

Groups TrimmedGraph::set_aside(Groups groups, arma::uword kept) {
  std::ranges::stable_sort(groups, {}, size_of_group);
  arma::uvec stays(nodes_.n_elem, arma::fill::ones);
  arma::uword left = distinct_points();
  Groups taken;
  for (const arma::uvec& group : groups) {
    const arma::uword distinct = arma::unique(copies_.place(group)).eval().n_elem;
    if (left >= kept + distinct) {
      left -= distinct;
      stays(group).zeros();
      taken.emplace_back(nodes_(group));
    }
  }
  const arma::uvec rest = arma::find(stays);
  graph_ = graph_.subgraph(rest);
  nodes_ = arma::uvec(nodes_(rest));
  copies_ = copies_.among(rest);
  edge_counts_ = arma::vec(edge_counts_(rest));
  return taken;
}

}  // namespace gramsmith::detail
