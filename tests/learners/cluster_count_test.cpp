#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("the spectrum of a cycle is 1 − cos(2πj/n), by either eigensolver") {
  for (const arma::uword n : {20, 3'001}) {
    arma::sp_mat graph(n, n);
    graph.diag(1).ones();
    graph(0, n - 1) = 1.0;
    const Spectrum spectrum = laplacian_spectrum(arma::sp_mat(graph + graph.t()), 5);
    const arma::vec expected =
        1 - arma::cos(2 * arma::datum::pi / static_cast<double>(n) * arma::vec{0, 1, 1, 2, 2});
    CHECK(spectrum.converged);
    CHECK(arma::abs(spectrum.eigenvalues - expected).max() < (n == 20 ? 1e-12 : 1e-4));
  }
}

TEST_CASE("the number of well separated groups comes first") {
  for (const arma::uword groups : {2, 3, 7, 12}) {
    const arma::mat features = detail::blobs(25 * groups, groups, 9.0, groups).features;
    const ClusterCount count = count_clusters(AdaptiveAffinity{}.learn(features).graph);
    CHECK(count.best() == groups);
    CHECK(count.warnings.empty());
    CHECK(count.candidates[0].score > count.candidates[1].score);
  }
}

TEST_CASE("an isolated node is no cluster, as in the cut") {
  arma::mat graph = cliques(3, 6) + 0.01;
  graph.resize(20, 20);
  const ClusterCount count = count_clusters(graph);
  CHECK(count.isolated == 2);
  CHECK(count.best() == 3);
  const arma::ivec clusters = ncut(graph, count.best()).signed_clusters();
  CHECK(arma::all(clusters(arma::uvec{0, 6, 12, 18, 19}) == arma::ivec{0, 1, 2, -1, -1}));
}

TEST_CASE("one cloud is one cluster") {
  for (const arma::uword dimensions : {2, 5, 16, 50}) {
    const arma::mat cloud = detail::normal_matrix(250, dimensions, dimensions);
    CHECK(count_clusters(AdaptiveAffinity{}.learn(cloud).graph).best() == 1);
  }
  CHECK(count_clusters(cliques(1, 30)).best() == 1);
  CHECK(count_clusters(cycle(200)).best() == 1);
}

TEST_CASE("a wide Gaussian kernel shows its groups, and none in one cloud") {
  CHECK(count_clusters(GaussianAffinity{}.from_features(detail::blobs(120, 3, 7.0, 0).features))
            .best() == 3);
  CHECK(count_clusters(GaussianAffinity{}.from_features(detail::normal_matrix(120, 3, 0))).best() ==
        1);
}

TEST_CASE("two moons are two clusters") {
  const arma::vec angles = arma::linspace(0, arma::datum::pi, 200);
  const arma::mat upper = arma::join_rows(arma::cos(angles), arma::sin(angles));
  const arma::mat moons = arma::join_cols(upper, arma::rowvec{1.0, 0.5} - upper.each_row());
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const arma::mat points = moons + 0.05 * detail::normal_matrix(400, 2, seed);
    CHECK(count_clusters(AdaptiveAffinity{}.learn(points).graph).best() == 2);
  }
}

TEST_CASE("a candidate's score is the modularity of its cut") {
  const ClusterCount count = count_clusters(arma::mat(cliques(4, 10) + 0.01));
  const double within = 10 * 1.01 / (10 + (40 * 0.01));
  REQUIRE(count.best() == 4);
  CHECK(count.has_clear_gap);
  CHECK(count.candidates[0].score == near(within - (count.resolution / 4), 1e-9));
}

TEST_CASE("a higher resolution never gives fewer clusters") {
  const arma::sp_mat graph = AdaptiveAffinity{}.learn(detail::blobs(240, 6, 3.5, 0).features).graph;
  arma::uvec counts;
  for (const double resolution : {0.02, 0.3, 1.0, 3.0, 10.0}) {
    counts = arma::join_cols(counts, arma::uvec{count_clusters(graph, 50, resolution).best()});
  }
  CHECK(counts.is_sorted());
  CHECK(counts[0] < 6);
  CHECK(counts[2] == 6);
  CHECK(counts[4] > 6);
  CHECK_REJECTS(count_clusters(graph, 50, 0.0), "the resolution");
}

TEST_CASE("a count at the limit says so") {
  CHECK_MENTIONS(count_clusters(cliques(8, 6), 5).warnings.at(0), "more than 5 parts");
  CHECK_REJECTS(count_clusters(cliques(1, 3)), "at least 4 points");
  CHECK_REJECTS(count_clusters(cliques(2, 5), 1), "at least 2");
}

}  // namespace
}  // namespace gramsmith::test
