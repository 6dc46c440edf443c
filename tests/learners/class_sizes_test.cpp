#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

struct TwoClasses {
  arma::uword first_size;
  arma::uword second_size;
  arma::uword first_labels;
  arma::uword second_labels;
};

/// Two Gaussians 4.5 deviations apart, so that about one point in a hundred is on the wrong side.
template <class AnyLearner>
double share_right(const TwoClasses& sizes, std::uint64_t seed, const AnyLearner& learner) {
  const arma::uword n = sizes.first_size + sizes.second_size;
  arma::mat points = detail::normal_matrix(n, 4, seed);
  points.col(0).tail(sizes.second_size) += 4.5;
  arma::ivec known(n, arma::fill::value(-1));
  known.head(sizes.first_labels).zeros();
  known.tail(sizes.second_labels).ones();
  const Labels found =
      classify(AdaptiveAffinity{}.learn(points).graph, Labels(known), learner).labels;
  double right = 0.0;
  for (arma::uword point = 0; point < n; ++point) {
    right += found[point] == (point < sizes.first_size ? 0U : 1U) ? 1.0 : 0.0;
  }
  return right / static_cast<double>(n);
}

template <class AnyLearner>
double mean_share_right(const TwoClasses& sizes, const AnyLearner& learner) {
  double sum = 0.0;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    sum += share_right(sizes, seed, learner);
  }
  return sum / 4;
}

TEST_CASE("a rare class stays rare when the labels are a fair sample") {
  constexpr TwoClasses sizes{380, 20, 38, 2};
  // Giving the rare class up would score 0.95.
  CHECK(mean_share_right(sizes, AdaptiveHarmonic{}) > 0.97);
  CHECK(mean_share_right(sizes, CenteredHarmonic{}) < 0.95);
}

TEST_CASE("equal classes survive 50 labels against 2") {
  constexpr TwoClasses sizes{200, 200, 50, 2};
  CHECK(mean_share_right(sizes, AdaptiveHarmonic{}) > 0.96);
  CHECK(mean_share_right(sizes, GFHF{}) < 0.9);
}

TEST_CASE("the default learner takes one label a class, and all labels") {
  const arma::mat graph = cliques(2, 5) + 0.01;
  const Classification found = classify(
      graph, Labels(std::vector{0, -1, -1, -1, -1, -1, -1, -1, -1, 1}), AdaptiveHarmonic{});
  CHECK(found.labels[4] == 0U);
  CHECK(found.labels[5] == 1U);
  const Labels all(std::vector{0, 0, 0, 0, 1, 1, 1, 1, 1, 0});
  CHECK(classify(graph, all, AdaptiveHarmonic{}).labels[9] == 0U);
}

}  // namespace
}  // namespace gramsmith::test
