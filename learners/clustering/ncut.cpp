#include <gramsmith/learners/clustering/ncut.hpp>
#include <gramsmith/learners/clustering/planted_partition.hpp>
#include <gramsmith/learners/clustering/spectral_cut.hpp>
#include <gramsmith/learners/fusion/coordinates.hpp>
#include <gramsmith/learners/fusion/pair_guidance.hpp>

namespace gramsmith {

arma::ivec Clustering::signed_clusters() const {
  arma::ivec numbers = arma::conv_to<arma::ivec>::from(clusters);
  numbers(unassigned).fill(-1);
  return numbers;
}

Clustering ncut(const arma::mat& graph, arma::uword k, const KMeansOptions& options,
                Strays strays) {
  return detail::SpectralCut(graph, k, {}, {strays, options}).clusters();
}

Clustering ncut(const FactoredGraph& graph, arma::uword k, const KMeansOptions& options,
                Strays strays) {
  return detail::SpectralCut(graph, k, {}, {strays, options}).clusters();
}

template <std::same_as<arma::sp_mat> Sparse>
Clustering ncut(const Sparse& graph, arma::uword k, const KMeansOptions& options, Strays strays) {
  return detail::SpectralCut(graph, k, {}, {strays, options}).clusters();
}

template Clustering ncut(const arma::sp_mat&, arma::uword, const KMeansOptions&, Strays);

Clustering cluster_network(const WeightedGraph& network, arma::uword k,
                           const KMeansOptions& options) {
  return detail::SpectralCut(network, k, {.network = detail::network_edges(network)},
                             {Strays::attach, options})
      .clusters();
}

Clustering cluster_with_pairs(const AdaptiveGraph& learned, arma::uword k, const KnownPairs& pairs,
                              const KMeansOptions& options) {
  detail::GraphMatrix graph(learned.graph);
  detail::NodeFacts facts{
      .pairs = detail::guide_by_pairs(
          graph, learned.views.empty() ? arma::mat() : detail::joined_coordinates(learned.views),
          pairs, EntropicAffinity{}.neighbors)};
  return detail::SpectralCut(WeightedGraph(std::move(graph)), k, std::move(facts),
                             {Strays::attach, options})
      .clusters();
}

}  // namespace gramsmith
