#include <gramsmith/learners/affinities/affinity.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

arma::mat naive_distances(const arma::mat& features) {
  arma::mat distances(features.n_rows, features.n_rows);
  for (arma::uword i = 0; i < features.n_rows; ++i) {
    distances.col(i) =
        arma::sqrt(arma::sum(arma::square(features.each_row() - features.row(i)), 1));
  }
  return distances;
}

TEST_CASE("distances keep their digits far from the origin and between close points") {
  arma::mat features = detail::normal_matrix(20, 4, 0) + 1e8;
  features.row(1) = features.row(0) + 1e-6;
  const arma::mat expected = naive_distances(features);
  CHECK(arma::approx_equal(pairwise_distances(features), expected, "reldiff", 1e-10));
}

TEST_CASE("the neighbour graph follows its definition") {
  const arma::mat features = detail::normal_matrix(40, 3, 1);
  const arma::mat distances = naive_distances(features);
  const arma::mat sorted = arma::sort(distances);
  const arma::umat chosen = distances <= arma::repmat(sorted.row(10), 40, 1);
  const arma::mat weights =
      arma::exp(-arma::square(distances) / (sorted.row(7).t() * sorted.row(7)));
  const arma::mat expected = weights % (chosen || chosen.t());
  CHECK(relative_error(KnnAffinity{}.from_features(features), expected) < 1e-12);
  CHECK(relative_error(KnnAffinity{}.from_distances(distances), expected) < 1e-12);
  CHECK(KnnAffinity{}.from_features(features).is_symmetric());
}

TEST_CASE("neighbours at equal distances are all kept") {
  const arma::mat line = 0.1 * arma::regspace(0, 11);
  const arma::mat graph = KnnAffinity{1}.from_features(line);
  CHECK(arma::all(graph.diag(1) > 0.0));
  CHECK(arma::accu(graph != 0.0) == 12 + (2 * 11));
}

TEST_CASE("the Gaussian graph takes the mean distance as its bandwidth") {
  const arma::mat line = arma::vec{0.0, 1.0, 3.0};
  CHECK(GaussianAffinity{}.from_features(line)(0, 2) == near(std::exp(-9.0 / 8), 1e-14));
  CHECK(GaussianAffinity{1.0}.from_features(line)(1, 2) == near(std::exp(-2.0), 1e-14));
}

TEST_CASE("the scale of the features does not matter") {
  const arma::mat features = detail::normal_matrix(30, 3, 2);
  for (const double scale : {1e-200, 1e-6, 1e6, 1e200}) {
    CHECK(relative_error(KnnAffinity{}.from_features(scale * features),
                         KnnAffinity{}.from_features(features)) < 1e-10);
    CHECK(relative_error(GaussianAffinity{}.from_features(scale * features),
                         GaussianAffinity{}.from_features(features)) < 1e-10);
  }
}

TEST_CASE("more copies of a point than neighbours give no zero bandwidth") {
  arma::mat features = detail::normal_matrix(30, 2, 3);
  features.head_rows(12).fill(0.25);
  const arma::mat graph = KnnAffinity{}.from_features(features);
  CHECK(graph.is_finite());
  CHECK(identical(graph.submat(0, 0, 11, 11), arma::ones(12, 12)));
  CHECK(identical(KnnAffinity{}.from_features(arma::ones(3, 2)), arma::ones(3, 3)));
  CHECK(identical(GaussianAffinity{}.from_features(arma::ones(1, 2)), arma::ones(1, 1)));
}

TEST_CASE("a point whose weights underflow is isolated") {
  const arma::mat graph = GaussianAffinity{1.0}.from_features(arma::vec{0.0, 1.0, 39.5});
  CHECK(identical(graph.col(2), arma::vec{0.0, 0.0, 1.0}));
}

TEST_CASE("standardising drops a constant column") {
  const arma::mat features{{1.0, 0.1}, {3.0, 0.1}, {5.0, 0.1}};
  CHECK(relative_error(standardize(features), arma::mat{{-1, 0}, {0, 0}, {1, 0}}) < 1e-15);
}

TEST_CASE("normalising keeps the zero row of a node without edges") {
  const arma::mat graph{{3, 1, 0}, {1, 0, 0}, {0, 0, 0}};
  CHECK(identical(normalize_symmetric(graph), arma::mat{{0.75, 0.5, 0}, {0.5, 0, 0}, {0, 0, 0}}));
}

TEST_CASE("bad features, distances and parameters name their cause") {
  const arma::mat negative{{0, -1}, {-1, 0}};
  CHECK_REJECTS(normalize_symmetric(negative), "row 2, column 1");
  CHECK_REJECTS(KnnAffinity{}.from_distances(negative), "nonnegative");
  CHECK_REJECTS(KnnAffinity{}.from_features(arma::vec{1.0, arma::datum::inf}), "row 2");
  CHECK_REJECTS(KnnAffinity{0}.from_features(negative), "neighbours");
  CHECK_REJECTS(GaussianAffinity{0.0}.from_features(negative), "bandwidth");
  CHECK_REJECTS(pairwise_distances(arma::zeros(40'000, 1)), "limit of 32766");
}

}  // namespace
}  // namespace gramsmith::test
