#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

/// Three classes. View v sets class v apart, and cannot tell the other two.
struct PartialViews {
  static constexpr arma::uword count = 180;
  arma::uvec classes = detail::blobs(count, 3, 1.0, 0).classes;

  [[nodiscard]] arma::mat features(arma::uword view, std::uint64_t seed = 0) const {
    arma::mat points = detail::normal_matrix(count, 4, (10 * seed) + view);
    points.col(0) += 7.0 * arma::conv_to<arma::vec>::from(classes == view);
    return points;
  }

  [[nodiscard]] GraphView view(arma::uword index, const arma::uvec& points = {}) const {
    const arma::mat all = features(index);
    return {AdaptiveAffinity{}.learn(points.is_empty() ? all : arma::mat(all.rows(points))),
            points};
  }

  [[nodiscard]] double accuracy(const arma::sp_mat& graph) const {
    return score_clustering(Labels{classes}, ncut(graph, 3)).accuracy;
  }
};

TEST_CASE_FIXTURE(PartialViews, "views together find the groups that none finds alone") {
  CHECK(accuracy(view(0).learned.graph) < 0.8);
  CHECK(accuracy(view(1).learned.graph) < 0.8);
  const FusedGraph fused = ViewFusion{}.fuse({view(0), view(1)});
  CHECK(accuracy(fused.graph) > 0.97);
  CHECK(arma::accu(fused.weights) == near(1.0, 1e-12));
  CHECK(fused.graph.is_symmetric());
}

TEST_CASE_FIXTURE(PartialViews, "a view of noise gets next to no weight") {
  for (const arma::uword columns : {2, 30}) {
    const GraphView noise{AdaptiveAffinity{}.learn(detail::normal_matrix(count, columns, 99))};
    const FusedGraph fused = ViewFusion{}.fuse({view(0), noise, view(1)});
    CHECK(fused.weights[1] < 0.03);
    CHECK(accuracy(fused.graph) > 0.97);
  }
}

TEST_CASE_FIXTURE(PartialViews, "noise never pushes aside the only view with groups") {
  const GraphView points{AdaptiveAffinity{}.learn(detail::blobs(count, 3, 5.0, 1).features)};
  const GraphView network{{planted_network(classes, 14.0, 0.1, 3), {}}};
  const arma::mat noise = detail::normal_matrix(count, 2, 99);
  const GraphView box{AdaptiveAffinity{}.learn(arma::mat(arma::normcdf(noise)))};
  const GraphView echo{
      AdaptiveAffinity{}.learn(arma::mat(noise + 0.3 * detail::normal_matrix(count, 2, 98)))};
  for (const GraphView& useful : {points, network}) {
    CHECK(accuracy(ViewFusion{}.fuse({useful, box}).graph) > 0.95);
    CHECK(accuracy(ViewFusion{}.fuse({useful, box, echo}).graph) > 0.95);
  }
}

TEST_CASE_FIXTURE(PartialViews, "repeats of a view share its weight") {
  const arma::vec once = ViewFusion{}.fuse({view(0), view(1)}).weights;
  const arma::vec thrice = ViewFusion{}.fuse({view(0), view(1), view(1), view(1)}).weights;
  CHECK(thrice[0] == near(once[0], 1e-6));
  CHECK(thrice[3] == near(once[1] / 3, 1e-6));
}

TEST_CASE_FIXTURE(PartialViews, "a view may lack points, and list the others in any order") {
  const arma::uvec order = permutation(count, 5);
  const FusedGraph whole = ViewFusion{}.fuse({view(0), view(1)});
  const FusedGraph shuffled = ViewFusion{}.fuse({view(0, order), view(1)});
  CHECK(relative_error(arma::mat(shuffled.graph), arma::mat(whole.graph)) < 1e-3);

  const FusedGraph partial =
      ViewFusion{}.fuse({view(0, order.tail(144)), view(1, order.head(144)),
                         view(2, arma::uvec(arma::shift(order, 72)).head(144))});
  CHECK(partial.graph.n_rows == count);
  CHECK(accuracy(partial.graph) > 0.9);
}

TEST_CASE_FIXTURE(PartialViews, "a network is fused with features") {
  const arma::uvec is_second = classes == 1;
  const GraphView network{{planted_network(is_second, 12.0, 0.05, 3), {}}};
  CHECK(accuracy(network.learned.graph) < 0.8);
  CHECK(accuracy(ViewFusion{}.fuse({view(0), network}).graph) > 0.95);
}

TEST_CASE_FIXTURE(PartialViews, "given weights replace the learned ones") {
  const FusedGraph fused = ViewFusion{.weights = {3.0, 0.0}}.fuse({view(0), view(1)});
  CHECK(identical(fused.weights, arma::vec{1.0, 0.0}));
  CHECK(accuracy(fused.graph) < 0.8);
}

TEST_CASE_FIXTURE(PartialViews, "the views that hold a new point vote on it") {
  const ViewPredictor predictor({{view(0).learned.views}, {view(1).learned.views}},
                                Labels{classes});
  const Classification both = predictor.predict({{features(0, 1)}, {features(1, 1)}});
  CHECK(score_classification(Labels{classes}, Labels(std::vector<int>(count, -1)), both.labels)
            .accuracy > 0.98);

  const arma::uvec first_class = arma::find(classes == 0);
  const Classification one = predictor.predict({{features(0, 1).rows(first_class)}, {}});
  CHECK(one.labels.size() == first_class.n_elem);
  CHECK(one.labels[0] == 0);
  CHECK_REJECTS(predictor.predict({{features(0)}}), "1 views");
}

TEST_CASE_FIXTURE(PartialViews, "views that do not fit together are refused") {
  CHECK_REJECTS(ViewFusion{}.fuse({}), "no view");
  GraphView fewer = view(1, detail::indices_below(50));
  fewer.points[1] = 0;
  CHECK_REJECTS(ViewFusion{}.fuse({view(0), fewer}), "each of them once");
  fewer.points.reset();
  CHECK_REJECTS(ViewFusion{}.fuse({view(0), fewer}), "50 of the 180");
  const ViewFusion negative{.weights = {1.0, -1.0}};
  CHECK_REJECTS(negative.fuse({view(0), view(1)}), "0 or more");
}

}  // namespace
}  // namespace gramsmith::test
