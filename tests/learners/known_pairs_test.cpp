#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

/// Four groups at the corners of a rectangle. The two classes are its long sides, and a cut
/// without pairs finds the short ones.
struct Corners {
  static constexpr arma::uword count = 200;
  arma::uvec corners = detail::blobs(count, 4, 1.0, 0).classes;
  arma::uvec classes = corners / 2;
  AdaptiveGraph learned = AdaptiveAffinity{}.learn(features());

  [[nodiscard]] arma::mat features() const {
    arma::mat points = detail::normal_matrix(count, 3, 1);
    points.col(0) += 12.0 * arma::conv_to<arma::vec>::from(corners - 2 * classes);
    points.col(1) += 5.0 * arma::conv_to<arma::vec>::from(classes);
    return points;
  }

  /// Every `wrong`-th pair says the opposite of the truth.
  [[nodiscard]] KnownPairs pairs(arma::uword wrong = count) const {
    const arma::uvec order = permutation(count, 2);
    KnownPairs known;
    for (arma::uword pair = 1; pair <= 40; ++pair) {
      const Pair points{order[2 * pair], order[(2 * pair) + 1]};
      const bool is_same = classes[points.first] == classes[points.second];
      (is_same != (pair % wrong == 0) ? known.same : known.different).push_back(points);
    }
    return known;
  }

  [[nodiscard]] double accuracy(const Clustering& found) const {
    return score_clustering(Labels{classes}, found).accuracy;
  }
};

TEST_CASE_FIXTURE(Corners, "pairs of either kind decide between two ways to cut") {
  CHECK(accuracy(ncut(learned.graph, 2)) < 0.6);
  const KnownPairs known = pairs();
  CHECK(accuracy(cluster_with_pairs(learned, 2, known)) > 0.97);
  CHECK(accuracy(cluster_with_pairs(learned, 2, {known.same, {}})) > 0.97);
  CHECK(accuracy(cluster_with_pairs(learned, 2, {{}, known.different})) > 0.97);
  CHECK(accuracy(cluster_with_pairs({learned.graph, {}}, 2, known)) > 0.97);
}

TEST_CASE_FIXTURE(Corners, "wrong pairs and contradictions are survived") {
  KnownPairs known = pairs(10);
  known.different.push_back(known.same.front());
  known.same.emplace_back(7, 7);
  const Clustering found = cluster_with_pairs(learned, 2, known);
  CHECK(accuracy(found) > 0.95);
  const KnownPairs broken = broken_pairs(known, Labels{found.clusters});
  CHECK(broken.size() >= 3);
  CHECK(broken.size() <= 7);
}

TEST_CASE_FIXTURE(Corners, "neither the order of the pairs nor a repeat changes the clusters") {
  const KnownPairs known = pairs(10);
  KnownPairs other = known;
  std::ranges::reverse(other.same);
  for (const auto& [one, two] : known.different) {
    other.different.emplace_back(two, one);
  }
  CHECK(arma::all(cluster_with_pairs(learned, 3, known).clusters ==
                  cluster_with_pairs(learned, 3, other).clusters));
}

TEST_CASE_FIXTURE(Corners,
                  "no pairs give the plain cut, and a pair outside the points is refused") {
  CHECK(arma::all(cluster_with_pairs(learned, 3, {}).clusters == ncut(learned.graph, 3).clusters));
  CHECK_REJECTS(cluster_with_pairs(learned, 2, {{{0, count}}, {}}), "200");
}

TEST_CASE("a pair is broken if the groups say the opposite") {
  const Labels groups(std::vector<int>{0, 0, 1, -1, -1});
  const KnownPairs broken =
      broken_pairs({{{0, 1}, {2, 0}, {3, 4}}, {{1, 0}, {1, 2}, {3, 4}}}, groups);
  CHECK(broken.same == std::vector<Pair>{{0, 2}, {3, 4}});
  CHECK(broken.different == std::vector<Pair>{{0, 1}});
}

TEST_CASE_FIXTURE(Corners, "both kinds of pair spread to the points' neighbours") {
  const arma::sp_mat& graph = learned.graph;
  const arma::mat drawn(spread_pairs(graph, {{{0, 1}}, {}}));
  CHECK(drawn.min() == 0.0);
  CHECK(drawn.max() == drawn(0, 1));
  CHECK(arma::accu(drawn > 0.0) > 20);
  CHECK(arma::accu(drawn) == near(2 * arma::accu(graph) / count, 1e-9));

  const arma::uword neighbor = arma::vec(graph.col(0)).index_max();
  const arma::mat parted(spread_pairs(graph, {{}, {{0, neighbor}}}));
  CHECK(parted.max() == 0.0);
  CHECK(arma::accu(parted < 0.0) > 2);
  CHECK(parted(0, neighbor) == near(-graph(0, neighbor), 0.01));
  CHECK((arma::mat(graph) + parted).min() >= 0.0);
}

}  // namespace
}  // namespace gramsmith::test
