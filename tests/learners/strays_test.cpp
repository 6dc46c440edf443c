#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

constexpr arma::uword network_size = 200;

/// Two communities with about ten edges a node. Node i is in community i mod 2.
arma::mat communities(std::uint64_t seed) {
  const arma::mat thresholds = 2.2 - 0.85 * arma::repmat(arma::eye(2, 2), 100, 100);
  arma::mat graph = arma::symmatl(arma::conv_to<arma::mat>::from(
      detail::normal_matrix(network_size, network_size, seed) > thresholds));
  graph.diag().zeros();
  return graph;
}

arma::mat path_of(arma::uword n) {
  arma::mat graph(n, n);
  graph.diag(1).ones();
  return graph + graph.t();
}

arma::mat beside(const arma::mat& graph, const arma::mat& added) {
  arma::mat both = arma::resize(graph, graph.n_rows + added.n_rows, graph.n_rows + added.n_rows);
  both(graph.n_rows, graph.n_rows, arma::size(added)) = added;
  return both;
}

double accuracy_on_communities(const Clustering& cut) {
  return score_clustering(Labels(detail::blobs(network_size, 2, 1.0, 0).classes),
                          arma::uvec(cut.clusters.head(network_size)))
      .accuracy;
}

TEST_CASE("an added stray component takes no cluster, and has none") {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    for (const arma::mat& stray : {arma::mat(1, 1), arma::mat(arma::eye(30, 30)), path_of(2),
                                   cliques(60, 2), path_of(25), cliques(1, 6)}) {
      const Clustering cut = ncut(beside(communities(seed), stray), 2);
      CHECK(accuracy_on_communities(cut) > 0.95);
      CHECK(arma::all(cut.signed_clusters().tail(stray.n_rows) == -1));
      CHECK(cut.unassigned.n_elem == stray.n_rows);
      CHECK_MENTIONS(cut.warnings.at(0), "touch no cluster");
    }
  }
}

TEST_CASE("what dangles from a community joins it") {
  for (const arma::mat& stray : {path_of(8), path_of(150), cliques(1, 6)}) {
    arma::mat graph = beside(communities(1), stray);
    graph(7, network_size) = graph(network_size, 7) = 1.0;
    for (const Clustering& cut :
         {ncut(graph, 2), ncut(arma::sp_mat(normalize_symmetric(graph)), 2)}) {
      CHECK(accuracy_on_communities(cut) > 0.95);
      CHECK(arma::all(cut.clusters.tail(stray.n_rows) == cut.clusters[7]));
      CHECK(cut.unassigned.is_empty());
    }
  }
}

TEST_CASE("the published cut gives a stray pair a cluster") {
  const Clustering cut = ncut(beside(communities(0), path_of(2)), 2, {}, Strays::keep);
  CHECK(arma::accu(cut.clusters) == 2);
  CHECK(cut.clusters.back() == 1);
}

TEST_CASE("a small group has a cluster if the rest has none to spare") {
  for (const arma::mat& group : {cliques(1, 8), cliques(1, 3), path_of(15)}) {
    const Clustering cut = ncut(beside(communities(2), group), 3);
    CHECK(accuracy_on_communities(cut) > 0.95);
    CHECK(arma::all(cut.clusters.tail(group.n_rows) == 2));
  }
}

TEST_CASE("the outliers of a Gaussian kernel take no cluster") {
  const detail::Blobs blobs = detail::blobs(150, 3, 5.0, 0);
  const arma::mat points = arma::join_cols(blobs.features, 25 * detail::normal_matrix(20, 3, 1));
  const arma::mat kernel = GaussianAffinity{2.0}.from_features(points);
  const arma::uvec clusters = ncut(kernel, 3).clusters.head(150);
  CHECK(score_clustering(Labels(blobs.classes), clusters).accuracy > 0.95);
  CHECK(count_clusters(kernel).best() == 3);
}

TEST_CASE("a long path is cut in the middle, and its eigenvalues are 1 − cos(πj/(n − 1))") {
  constexpr arma::uword n = 6'000;
  arma::sp_mat graph(n, n);
  graph.diag(1).ones();
  graph += graph.t();
  const Clustering cut = ncut(graph, 2);
  CHECK(cut.warnings.empty());
  CHECK(cut.clusters.is_sorted());
  CHECK(arma::accu(cut.clusters) == n / 2);
  CHECK(laplacian_spectrum(graph, 3).eigenvalues[2] ==
        near(1 - std::cos(2 * arma::datum::pi / (n - 1)), 1e-4));
}

TEST_CASE("a cut takes negative weights as zero, and says so") {
  const arma::mat signs = 2 * cliques(3, 5) - 1;
  const Clustering cut = ncut(signs, 3);
  CHECK(arma::all(cut.clusters == ncut(cliques(3, 5), 3).clusters));
  CHECK_MENTIONS(cut.warnings.at(0), "negative weights, down to -1, were taken as zero");
}

}  // namespace
}  // namespace gramsmith::test
