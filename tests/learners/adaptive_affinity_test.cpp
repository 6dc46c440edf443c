#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/framework/linalg/sparse_product.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

arma::mat adaptive_weights(const arma::mat& features) {
  return arma::mat(AdaptiveAffinity{}.learn(features).graph);
}

double adaptive_accuracy(const arma::mat& features, const arma::uvec& classes) {
  const Clustering cut = ncut(AdaptiveAffinity{}.learn(features).graph, classes.max() + 1);
  return score_clustering(Labels(classes), cut.clusters).accuracy;
}

/// Counts of 300 words, of which each of three topics prefers 30. Point i has topic i mod 3.
arma::mat word_counts(arma::uword documents) {
  arma::mat keenness = detail::normal_matrix(documents, 300, 5);
  for (arma::uword document = 0; document < documents; ++document) {
    keenness.row(document).cols(30 * (document % 3), (30 * (document % 3)) + 29) += 1.8;
  }
  return arma::floor(arma::clamp(keenness - 1.0, 0.0, 9.0));
}

TEST_CASE("entropic weights are a Gaussian with the entropy that was asked for") {
  const arma::vec distances = 1 + arma::abs(detail::normal_matrix(40, 1, 1));
  const arma::vec weights = detail::entropic_weights(distances, 10, 500);
  CHECK(arma::accu(weights) == near(1.0, 1e-12));
  CHECK(std::exp(-arma::dot(weights, arma::log(weights))) == near(10.0, 1e-5));
  const arma::vec slopes = arma::diff(arma::log(weights)) / arma::diff(arma::square(distances));
  CHECK(slopes.min() == near(slopes.max(), 1e-8));
}

TEST_CASE("the entropic graph is the mean of both ends' weights over the nearest points") {
  const arma::mat features = detail::blobs(150, 3, 2.0, 2).features;
  arma::mat choices(150, 150);
  for (arma::uword point = 0; point < 150; ++point) {
    const arma::vec distances =
        arma::sqrt(arma::sum(arma::square(features.each_row() - features.row(point)), 1));
    const arma::uvec nearest = arma::sort_index(distances).eval().rows(1, 20);
    choices(nearest, arma::uvec{point}) = detail::entropic_weights(distances(nearest), 5, 150);
  }
  const EntropicAffinity affinity{5};
  for (const arma::sp_mat& graph : {affinity.sparse_from_features(features),
                                    affinity.sparse_from_features(arma::sp_mat(features)),
                                    affinity.sparse_from_distances(pairwise_distances(features))}) {
    CHECK(relative_error(arma::mat(graph), (choices + choices.t()) / 2) < 1e-5);
  }
}

TEST_CASE("before any whitening, the axes span the principal components") {
  const arma::mat features =
      detail::normal_matrix(200, 60, 3) * arma::diagmat(arma::logspace(0, -2, 60));
  const Metric metric = learn_metric(features, {Scaling::given, 5, 0});
  const arma::mat expected = arma::princomp(features).eval().head_cols(5);
  CHECK(relative_error(metric.axes * metric.axes.t(), expected * expected.t()) < 1e-3);
}

TEST_CASE("the learned metric finds groups that a loud, irrelevant direction hides") {
  const detail::Blobs blobs = detail::blobs(300, 3, 5.0, 4);
  const arma::mat rotation = arma::orth(detail::normal_matrix(6, 6, 1));
  const arma::mat features =
      arma::join_rows(blobs.features, 9 * detail::normal_matrix(300, 3, 2)) * rotation;
  const Clustering plain = ncut(KnnAffinity{}.sparse_from_features(features), 3);
  CHECK(adaptive_accuracy(features, blobs.classes) >
        score_clustering(Labels(blobs.classes), plain.clusters).accuracy + 0.1);
}

TEST_CASE("a far group is a cluster even if it is small, and a lone far point is none") {
  arma::mat points = detail::normal_matrix(207, 2, 1);
  points.tail_rows(6) += 15;
  points.row(0) -= 15;
  CHECK(adaptive_accuracy(points, arma::join_cols(arma::uvec(201), arma::ones<arma::uvec>(6))) ==
        1.0);
}

TEST_CASE("a column of coin tosses does not outvote groups that are far apart") {
  const detail::Blobs blobs = detail::blobs(300, 2, 9.0, 1);
  const arma::mat features =
      arma::join_rows(blobs.features, arma::sign(detail::normal_matrix(300, 1, 7)) / 2);
  CHECK(suitable_scalings(features).size() == 2);
  CHECK(adaptive_accuracy(features, blobs.classes) > 0.99);
}

TEST_CASE("two rings in the plane stay two rings") {
  const arma::uvec ring = detail::blobs(400, 2, 1.0, 0).classes;
  const arma::vec angles = arma::linspace(0, 2 * arma::datum::pi, 400);
  const arma::vec radii =
      1 + arma::conv_to<arma::vec>::from(ring) + 0.05 * detail::normal_matrix(400, 1, 0);
  arma::mat points = arma::join_rows(radii % arma::cos(angles), radii % arma::sin(angles));
  CHECK(adaptive_accuracy(points, ring) == 1.0);
  points(0, 0) = 1e9;
  CHECK(adaptive_accuracy(points, ring) > 0.99);
}

TEST_CASE("the adaptive graph ignores the order of rows, offsets, a common unit and constants") {
  const arma::mat features = detail::blobs(90, 5, 3.0, 1).features;
  const arma::mat graph = adaptive_weights(features);
  CHECK(identical(graph, graph.t()));
  const arma::uvec order = permutation(90, 2);
  CHECK(relative_error(adaptive_weights(features.rows(order)), graph(order, order)) < 1e-5);
  for (const double unit : {1e-150, 1e150}) {
    CHECK(relative_error(adaptive_weights(unit * (features + 1e3)), graph) < 1e-5);
  }
  CHECK(relative_error(adaptive_weights(arma::join_rows(features, 0.1 * arma::ones(90))), graph) <
        1e-5);
}

TEST_CASE("the scalings follow from the features alone") {
  using Scalings = std::vector<Scaling>;
  arma::mat features = detail::normal_matrix(50, 6, 0);
  CHECK(suitable_scalings(features) == Scalings{Scaling::range, Scaling::given});
  CHECK(suitable_scalings(arma::mat(arma::sign(features))) == Scalings{Scaling::range});
  features.col(0) *= 100;
  CHECK(suitable_scalings(features) == Scalings{Scaling::range});
  CHECK(suitable_scalings(word_counts(60)) == Scalings{Scaling::cosine});
}

TEST_CASE("documents cluster by their direction, whether stored dense or sparse") {
  const arma::mat counts = word_counts(90);
  const arma::mat graph = adaptive_weights(counts);
  CHECK(relative_error(arma::mat(AdaptiveAffinity{}.learn(arma::sp_mat(counts)).graph), graph) <
        1e-5);
  CHECK(adaptive_accuracy(counts.each_col() % arma::linspace(1, 50, 90),
                          detail::blobs(90, 3, 1.0, 0).classes) > 0.95);
}

TEST_CASE("copies of a point are alike in the graph, and many of them keep it sparse") {
  const detail::Blobs blobs = detail::blobs(60, 2, 8.0, 3);
  const arma::mat few =
      adaptive_weights(arma::join_cols(blobs.features, blobs.features.head_rows(5)));
  CHECK(relative_error(few.tail_cols(5), few.head_cols(5)) < 1e-14);

  const arma::sp_mat many =
      AdaptiveAffinity{}.learn(arma::mat(arma::repmat(blobs.features, 60, 1))).graph;
  CHECK(many.n_nonzero < 4 * many.n_rows);
  CHECK(arma::all(ncut(many, 2).clusters == arma::repmat(blobs.classes, 60, 1)));
}

TEST_CASE("the least inputs have a graph, and bad ones a message") {
  for (const arma::mat& features :
       {arma::mat(1, 3), arma::mat(7, 2), arma::mat(4, 200), arma::mat(arma::eye(2, 2))}) {
    const arma::mat graph = adaptive_weights(features);
    CHECK(graph.n_rows == features.n_rows);
    CHECK(graph.is_finite());
  }
  CHECK_REJECTS(adaptive_weights({{1.0, arma::datum::nan}}), "feature matrix");
  const arma::mat features = arma::eye(3, 3);
  CHECK_REJECTS(AdaptiveAffinity{.neighbors = 0}.learn(features), "at least 1");
  CHECK_REJECTS(AdaptiveAffinity{.dimensions = 0}.learn(features), "one dimension");
}

TEST_CASE("the threaded sparse product equals the dense one, in any order of the nodes") {
  const arma::mat graph = neighbor_graph(70, 1);
  const auto order = arma::conv_to<std::vector<std::uint32_t>>::from(permutation(70, 2));
  for (const arma::uword columns : {1, 8, 19, 32, 53}) {
    const arma::mat block = detail::normal_matrix(70, columns, 0);
    const arma::mat product = detail::symmetric_times(arma::sp_mat(graph), block);
    CHECK(relative_error(product, graph * block) < 1e-14);
    CHECK(identical(detail::symmetric_times(arma::sp_mat(graph), block, order), product));
  }
}

}  // namespace
}  // namespace gramsmith::test
