#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include <gramsmith/experiments/metrics/scores.hpp>

#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

/// One character for each point.
ClusteringScores scores_of(std::string_view classes, std::string_view clusters) {
  std::vector<std::string> names;
  for (const char name : classes) {
    names.emplace_back(1, name);
  }
  return score_clustering(Labels(names),
                          std::vector<arma::uword>(clusters.begin(), clusters.end()));
}

void check_scores(const ClusteringScores& actual, const ClusteringScores& expected) {
  CHECK(actual.accuracy == doctest::Approx(expected.accuracy).epsilon(1e-12));
  CHECK(actual.nmi == doctest::Approx(expected.nmi).epsilon(1e-12));
  CHECK(actual.purity == doctest::Approx(expected.purity).epsilon(1e-12));
  CHECK(actual.ari == doctest::Approx(expected.ari).epsilon(1e-12));
}

TEST_CASE("the same partition under other names scores 1 throughout") {
  const ClusteringScores full{1, 1, 1, 1};
  check_scores(scores_of("aabbbc", "770002"), full);
  check_scores(scores_of("aaa", "111"), full);
  check_scores(scores_of("abc", "210"), full);
  check_scores(scores_of("a", "0"), full);
}

TEST_CASE("scores have their closed forms") {
  check_scores(scores_of("aabb", "0101"), {.accuracy = 0.5, .nmi = 0, .purity = 0.5, .ari = -0.5});
  check_scores(scores_of("aaab", "0000"), {.accuracy = 0.75, .nmi = 0, .purity = 0.75, .ari = 0});
  // The mutual information is log 2, and the entropies are log 2 and log 4.
  check_scores(scores_of("aabb", "0123"), {.accuracy = 0.5, .nmi = 2.0 / 3, .purity = 1, .ari = 0});
}

TEST_CASE("NMI and ARI agree with scikit-learn") {
  // From normalized_mutual_info_score and adjusted_rand_score of version 1.9.1.
  check_scores(scores_of("000011112222", "001011222220"),
               {8.0 / 12, 0.43343807741510376, 8.0 / 12, 0.21160409556313994});
  check_scores(scores_of("0000011111", "0120301234"),
               {0.3, 0.07670634597750098, 0.6, -0.16129032258064516});
  check_scores(scores_of("001122334455", "000111000111"),
               {4.0 / 12, 0.37192392753483994, 4.0 / 12, 0.08333333333333333});
}

TEST_CASE("accuracy is the best over all matchings") {
  constexpr arma::uword most = 6;
  constexpr arma::uword n = 40;
  std::mt19937_64 engine(1);
  for (arma::uword trial = 0; trial < 3 * most * most; ++trial) {
    arma::uvec classes(n);
    arma::uvec clusters(n);
    arma::umat counts(most, most);
    for (arma::uword point = 0; point < n; ++point) {
      classes[point] = engine() % (1 + trial % most);
      clusters[point] = engine() % (1 + trial / most % most);
      ++counts(classes[point], clusters[point]);
    }
    std::array<arma::uword, most> match{};
    std::iota(match.begin(), match.end(), 0);
    arma::uword best = 0;
    for (bool more = true; more; more = std::ranges::next_permutation(match).found) {
      arma::uword right = 0;
      for (arma::uword row = 0; row < most; ++row) {
        right += counts(row, match[row]);
      }
      best = std::max(best, right);
    }
    CAPTURE(trial);
    CHECK(score_clustering(Labels(classes), clusters).accuracy == static_cast<double>(best) / n);
  }
}

TEST_CASE("points of unknown class are left out of the scores") {
  check_scores(scores_of("a?ab?bb", "0500112"), scores_of("aabbb", "00012"));
  CHECK_REJECTS(scores_of("??", "01"), "no true label is known");
  CHECK_REJECTS(scores_of("ab", "011"), "2 true labels for 3 points");
}

}  // namespace
}  // namespace gramsmith::test
