#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

std::vector<arma::uword> listed(const arma::uvec& clusters) {
  return {clusters.begin(), clusters.end()};
}

using Ids = std::vector<arma::uword>;

TEST_CASE("k-means finds the best partition of a few points") {
  constexpr arma::uword n = 9;
  const arma::mat points = detail::normal_matrix(n, 2, 0);
  const auto inertia = [&](const arma::uvec& members) {
    const arma::mat cluster = points.rows(members);
    return arma::accu(arma::square(cluster.each_row() - arma::mean(cluster)));
  };
  double best = arma::datum::inf;
  for (arma::uword subset = 1; subset < (1U << (n - 1)); ++subset) {
    arma::uvec side = arma::regspace<arma::uvec>(0, n - 1);
    side.transform([subset](arma::uword point) { return (subset >> point) & 1U; });
    best = std::min(best, inertia(arma::find(side)) + inertia(arma::find(side == 0)));
  }
  CHECK(kmeans(points, 2).inertia == near(best, 1e-12));
}

TEST_CASE("k-means leaves no cluster empty, even with fewer distinct points than clusters") {
  const arma::uvec clusters = kmeans(arma::vec{1.0, 1.0, 1.0, 1.0, 5.0}, 4).clusters;
  CHECK(arma::unique(clusters).eval().n_elem == 4);
}

TEST_CASE("forging and cutting recovers separated groups") {
  const detail::Blobs data = detail::blobs(120, 4, 5.0, 0);
  const arma::mat input = normalize_symmetric(GaussianAffinity{2.0}.from_features(data.features));
  const Clustering result = ncut(NLK{TraceNormBall{4.0}}.solve(input).graph(), 4);
  CHECK(score_clustering(Labels(data.classes), result.clusters).accuracy > 0.95);
}

TEST_CASE("the embedding is the top eigenvectors, at a size where they are found iteratively") {
  const arma::mat graph = GaussianAffinity{}.from_features(detail::blobs(450, 3, 4.0, 0).features);
  arma::vec values;
  arma::mat vectors;
  arma::eig_sym(values, vectors, normalize_symmetric(graph));
  const arma::mat expected = arma::normalise(vectors.tail_cols(3), 2, 1);
  const arma::mat embedding = ncut(graph, 3).embedding;
  CHECK(relative_error(embedding * embedding.t(), expected * expected.t()) < 1e-6);
}

TEST_CASE("two cliques are two clusters, and a third cluster splits one of them") {
  const arma::mat graph = cliques(2, 4);
  CHECK(listed(ncut(graph, 2).clusters) == Ids{0, 0, 0, 0, 1, 1, 1, 1});
  const arma::uvec three = ncut(graph, 3, {.seed = 5}).clusters;
  CHECK(three.max() == 2);
  CHECK(arma::intersect(three.head(4), three.tail(4)).eval().is_empty());
  CHECK(listed(ncut(graph, 3, {.seed = 5}).clusters) == listed(three));
}

TEST_CASE("with more components than clusters none is split") {
  arma::mat graph = arma::eye(7, 7);
  graph.submat(1, 1, 3, 3).ones();
  graph.submat(4, 4, 5, 5).ones();
  const Clustering result = ncut(graph, 3);
  CHECK(listed(result.clusters) == Ids{0, 1, 1, 1, 2, 2, 0});
  CHECK_MENTIONS(result.warnings.at(0), "4 components for 3 clusters");
}

TEST_CASE("isolated nodes and extreme cluster counts") {
  arma::mat one_edge(4, 4);
  one_edge(0, 1) = one_edge(1, 0) = 1.0;
  CHECK(listed(ncut(one_edge, 1).clusters) == Ids{0, 0, 0, 0});
  CHECK(listed(ncut(one_edge, 3).clusters) == Ids{0, 0, 1, 2});
  CHECK(listed(ncut(one_edge, 4).clusters) == Ids{0, 1, 2, 3});
  CHECK(ncut(one_edge, 4).embedding.is_finite());
  CHECK(listed(ncut(arma::zeros(1, 1), 1).clusters) == Ids{0});
  CHECK_REJECTS(ncut(one_edge, 5), "number of points, 4, but is 5");
  CHECK_REJECTS(ncut(one_edge, 0), "but is 0");
}

}  // namespace
}  // namespace gramsmith::test
