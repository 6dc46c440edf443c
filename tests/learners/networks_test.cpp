#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

/// Eight groups of 20 to 160 nodes.
arma::uvec unequal_groups() {
  arma::uvec groups;
  for (arma::uword group = 0; group < 8; ++group) {
    groups = arma::join_cols(groups, arma::uvec(20 * (group + 1), arma::fill::value(group)));
  }
  return groups;
}

TEST_CASE("refining a noisy network finds its groups better than the cut does") {
  const arma::uvec groups = unequal_groups();
  double gain = 0.0;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const arma::sp_mat network = planted_network(groups, 12.0, 0.55, seed);
    const Clustering refined = cluster_network(network, 8);
    CHECK(arma::unique(refined.clusters).eval().n_elem == 8);
    gain += score_clustering(Labels{groups}, refined).accuracy -
            score_clustering(Labels{groups}, ncut(network, 8)).accuracy;
  }
  CHECK(gain / 3 > 0.02);
}

TEST_CASE("the unit of a network's weights does not matter") {
  const arma::sp_mat network = planted_network(unequal_groups(), 12.0, 0.5, 0);
  CHECK(arma::all(cluster_network(network, 8).clusters ==
                  cluster_network(arma::sp_mat(network / 1024), 8).clusters));
}

TEST_CASE("a graph without noise keeps its cut") {
  for (const arma::mat& graph : {cycle(400), arma::mat(cliques(3, 10) + 0.01)}) {
    CHECK(arma::all(cluster_network(graph, 3).clusters == ncut(graph, 3).clusters));
  }
}

TEST_CASE("the groups of a noisy network are counted") {
  const arma::uvec groups = detail::blobs(600, 6, 1.0, 0).classes;
  CHECK(count_clusters(planted_network(groups, 16.0, 0.4, 1)).best() == 6);
}

}  // namespace
}  // namespace gramsmith::test
