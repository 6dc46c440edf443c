#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

double accuracy_on(const arma::mat& features, const arma::uvec& classes) {
  const Clustering cut = ncut(AdaptiveAffinity{}.learn(features).graph, classes.max() + 1);
  return score_clustering(Labels(classes), cut).accuracy;
}

/// Equally many of each level, in a random order.
arma::vec random_levels(arma::uword n, arma::uword levels, std::uint64_t seed) {
  return arma::conv_to<arma::vec>::from(permutation(n, seed) * levels / n);
}

/// Three groups that touch, in columns of unlike units that correlate.
detail::Blobs measurements(std::uint64_t seed) {
  detail::Blobs blobs = detail::blobs(150, 3, 4.5, seed);
  blobs.features = arma::join_rows(blobs.features,
                                   blobs.features + 0.5 * detail::normal_matrix(150, 3, seed + 50));
  blobs.features.each_row() %= arma::rowvec{1, 40, 0.1, 3, 1, 7};
  blobs.features.each_row() += arma::rowvec{20, 900, 3, 50, 20, 100};
  return blobs;
}

TEST_CASE("an added column of random levels does not change the clusters") {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const detail::Blobs blobs = measurements(seed);
    const double before = accuracy_on(blobs.features, blobs.classes);
    REQUIRE(before > 0.95);
    const arma::vec coin = random_levels(150, 2, seed);
    const arma::uvec category = arma::conv_to<arma::uvec>::from(random_levels(150, 4, seed));
    for (const arma::mat& added : std::vector<arma::mat>{
             coin, 1e9 * coin, random_levels(150, 3, seed), random_levels(150, 12, seed),
             arma::floor(random_levels(150, 10, seed) / 9),
             arma::join_rows(coin, random_levels(150, 2, seed + 9)),
             arma::eye(4, 4).eval().rows(category), 0.3 + 4e-8 * coin}) {
      CHECK(accuracy_on(arma::join_rows(blobs.features, added), blobs.classes) > before - 0.04);
    }
  }
}

TEST_CASE("a column that is constant up to rounding is constant") {
  const arma::mat features = measurements(1).features;
  const arma::vec column = 0.3 + (0.1 + 0.2 - 0.3) * random_levels(150, 2, 0);
  REQUIRE(arma::range(column) > 0.0);
  CHECK(relative_error(
            arma::mat(AdaptiveAffinity{}.learn(arma::mat(arma::join_rows(features, column))).graph),
            arma::mat(AdaptiveAffinity{}.learn(features).graph)) < 1e-5);
  CHECK(standardize(column).is_zero());
}

TEST_CASE("yes-or-no columns that agree with each other mark the groups") {
  const arma::uvec classes = detail::blobs(200, 2, 1.0, 0).classes;
  arma::mat votes = detail::normal_matrix(200, 5, 1);
  votes.each_col() += 3.2 * (arma::conv_to<arma::vec>::from(classes) - 0.5);
  CHECK(accuracy_on(arma::join_rows(arma::sign(votes), detail::normal_matrix(200, 4, 2)), classes) >
        0.95);
}

TEST_CASE("a code for missing values is found and estimated") {
  const detail::Blobs blobs = measurements(2);
  const arma::uvec gaps = arma::sort(permutation(150, 4).head(25));
  for (const double code : {-9999.0, 999.9, -1.0, 0.0, 1e20}) {
    CAPTURE(code);
    arma::mat features = blobs.features;
    features(gaps, arma::uvec{0}).fill(code);
    const Metric metric = learn_metric(features);
    REQUIRE(metric.codes.size() == 1);
    CHECK(arma::all(metric.codes.front().rows_in(features) == gaps));
    const arma::vec errors =
        detail::fill_missing(metric.codes, features).col(0) - blobs.features.col(0);
    // The fourth column tells the first within 0.5, where its own deviation is over 2.
    CHECK(arma::stddev(errors(gaps)) < 0.7);
    CHECK(accuracy_on(features, blobs.classes) > 0.95);
  }
}

TEST_CASE("a repeated value that marks a real group is no code") {
  detail::Blobs blobs = measurements(3);
  CHECK(learn_metric(blobs.features).codes.empty());
  blobs.features(arma::find(blobs.classes == 1), arma::uvec{0}).zeros();
  CHECK(learn_metric(blobs.features).codes.empty());
  CHECK(accuracy_on(blobs.features, blobs.classes) > 0.95);
}

TEST_CASE("a real gap in one column marks groups, also between counts and beside zeros") {
  const arma::uvec classes = detail::blobs(200, 2, 1.0, 0).classes;
  const arma::vec buys = arma::conv_to<arma::vec>::from(classes);
  const arma::mat noise = detail::normal_matrix(200, 2, 1);
  CHECK(accuracy_on(arma::join_rows(buys % (50 + 5 * noise.col(0)), noise.col(1)), classes) == 1.0);
  CHECK(accuracy_on(arma::join_rows(19 * buys + random_levels(200, 3, 1), noise.col(1)), classes) ==
        1.0);
}

TEST_CASE("common words, and one loud column, do not decide among documents") {
  const arma::uvec topics = detail::blobs(120, 3, 1.0, 0).classes;
  arma::mat counts = detail::normal_matrix(120, 400, 5);
  for (arma::uword document = 0; document < 120; ++document) {
    counts.row(document).cols(30 * topics[document], (30 * topics[document]) + 29) += 1.8;
  }
  counts = arma::floor(arma::clamp(counts - 1.0, 0.0, 9.0));
  const arma::mat common = arma::floor(10 * arma::abs(detail::normal_matrix(120, 8, 6)));
  CHECK(accuracy_on(arma::join_rows(counts, common), topics) > 0.95);
  CHECK(accuracy_on(arma::join_rows(arma::normalise(counts, 2, 1), 5 * random_levels(120, 2, 1)),
                    topics) > 0.95);
}

}  // namespace
}  // namespace gramsmith::test
