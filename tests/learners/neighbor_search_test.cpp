#include <numeric>

#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/gramsmith.hpp>
#include <gramsmith/learners/affinities/metric_sample.hpp>
#include <gramsmith/learners/affinities/term_weights.hpp>
#include <gramsmith/learners/classification/voters.hpp>
#include <gramsmith/learners/neighbors/packed_points.hpp>
#include <gramsmith/learners/neighbors/quantizer.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/skips.hpp"

namespace gramsmith::test {
namespace {

/// So that a few thousand points are searched as a million are.
constexpr detail::SearchEffort slight_effort{.most_exact = 0, .comparisons = 256};

arma::vec plain_distances(const arma::mat& features, arma::uword point) {
  return arma::sqrt(arma::sum(arma::square(features.each_row() - features.row(point)), 1));
}

arma::uvec neighbors_of(const detail::Neighborhoods& found, arma::uword point) {
  return {&found.neighbors[found.starts[point]], found.starts[point + 1] - found.starts[point]};
}

/// On every tenth point. It also checks that their distances are exact.
double true_recall(const detail::Neighborhoods& found, const arma::mat& features) {
  arma::running_stat<double> recall;
  for (arma::uword point = 0; point < features.n_rows; point += 10) {
    const arma::vec distances = plain_distances(features, point);
    const arma::vec chosen = distances(neighbors_of(found, point));
    const arma::vec reported(&found.distances[found.starts[point]], chosen.n_elem);
    CHECK(arma::norm(reported - chosen) <= 1e-12 * arma::norm(chosen));
    const auto within = arma::accu(chosen <= (1 + 1e-9) * arma::sort(distances).eval()[10]);
    recall(std::min(static_cast<double>(within - 1) / 10, 1.0));
  }
  return recall.mean();
}

template <class Matrix>
detail::Neighborhoods search_on_threads(std::size_t threads, const Matrix& features) {
  const detail::ThreadCount count(threads);
  return detail::neighbors_by_features(features, {12, 7}, slight_effort);
}

/// Counts of 20 words in each document. A few words are everywhere, and each topic has rare ones.
arma::sp_mat topic_counts(arma::uword documents) {
  const arma::mat drawn = arma::abs(detail::normal_matrix(20, documents, 5));
  arma::mat counts(documents, 300);
  for (arma::uword k = 0; k < drawn.n_elem; ++k) {
    const arma::uword document = k / 20;
    const auto word = static_cast<arma::uword>(drawn[k] * (k % 2 == 0 ? 3.0 : 10.0));
    ++counts(document, k % 2 == 0 ? word : 20 + ((7 * (document % 40)) + word) % 280);
  }
  return arma::sp_mat(counts);
}

TEST_CASE("the exact search is a plain one, also where single precision tells no points apart") {
  const arma::mat cloud = detail::normal_matrix(200, 5, 1);
  const arma::mat far_and_tight = arma::join_cols(cloud, 1e4 + 1e-5 * cloud.head_rows(70));
  const arma::mat with_outlier = arma::join_cols(cloud, 1e60 * cloud.row(0));
  const arma::mat with_ties = arma::round(cloud.head_cols(2));
  for (const arma::mat& features : {cloud, far_and_tight, with_outlier, with_ties}) {
    const detail::Neighborhoods found = detail::neighbors_by_features(features, {9, 7});
    CHECK(!found.recall);
    for (arma::uword point = 0; point < features.n_rows; ++point) {
      const arma::vec distances = plain_distances(features, point);
      const arma::vec sorted = arma::sort(distances);
      const arma::uvec expected = arma::find(distances <= detail::tie_margin * sorted[9]);
      CHECK(std::ranges::equal(neighbors_of(found, point), expected));
      CHECK(found.scales[point] == near(std::max(sorted[7], arma::nonzeros(sorted).min()), 1e-6));
    }
  }
}

TEST_CASE("vectors of each width find the nearest points") {
  const arma::mat features = detail::normal_matrix(101, 3, 2);
  const auto columns = arma::conv_to<arma::fmat>::from(features.t());
  std::vector<detail::PointId> all(101);
  std::iota(all.begin(), all.end(), 0);
  const detail::PackedPoints packed(columns, all);
  for (std::size_t lanes = 4; lanes <= detail::widest_lanes(); lanes *= 2) {
    std::vector<detail::Shortlist> lists;
    std::vector<detail::Shortlist*> pointers;
    lists.reserve(8);
    pointers.reserve(8);
    for (arma::uword query = 0; query < 8; ++query) {
      pointers.push_back(&lists.emplace_back(std::span(columns.colptr(query), 3), 6));
    }
    packed.scan(pointers, lanes);
    for (arma::uword query = 0; query < 8; ++query) {
      const arma::uvec expected =
          arma::sort_index(plain_distances(features, query)).eval().rows(1, 5);
      CHECK(std::ranges::equal(lists[query].nearest_others(5), expected));
    }
  }
}

TEST_CASE("a search by cells finds most neighbours, knows how many, and ignores the threads") {
  if (!is_installed("Faiss", detail::linked_quantizer() != nullptr)) {
    return;
  }
  const arma::mat features = detail::normal_matrix(3000, 10, 3);
  const detail::Neighborhoods found = search_on_threads(1, features);
  const double recall = true_recall(found, features);
  CHECK(recall >= 0.95);
  CHECK(recall < 1.0);
  CHECK(std::abs(found.recall.value_or(0.0) - recall) < 0.02);
  const detail::Neighborhoods again = search_on_threads(3, features);
  CHECK(again.neighbors == found.neighbors);
  CHECK(again.distances == found.distances);
}

TEST_CASE("a search by cells gives outliers, copies and tight groups their neighbours") {
  const arma::mat cloud = detail::normal_matrix(900, 3, 4);
  const arma::mat features = arma::join_cols(cloud, 1e6 + 1e-3 * cloud.head_rows(300),
                                             arma::ones(100, 3), 1e9 * cloud.head_rows(3));
  const detail::Neighborhoods found = search_on_threads(2, features);
  CHECK(arma::diff(arma::uvec(found.starts)).eval().min() >= 13);
  CHECK(true_recall(found, features) >= 0.95);
  CHECK(search_on_threads(2, arma::mat(100, 2)).neighbors.size() == 100 * 100);
}

TEST_CASE(
    "a search of sparse rows finds most neighbours, knows how many, and ignores the threads") {
  const arma::sp_mat counts = topic_counts(1500);
  // Raw counts differ in length, and an empty row shares no word with its neighbours.
  for (arma::sp_mat features : {detail::unit_rows(counts, detail::term_weights(counts)), counts}) {
    features.row(0).zeros();
    const detail::Neighborhoods found = search_on_threads(1, features);
    const double recall = true_recall(found, arma::mat(features));
    CHECK(recall >= (features.max() > 1.0 ? 0.9 : 0.95));
    CHECK(std::abs(found.recall.value_or(0.0) - recall) < 0.05);
    CHECK(arma::diff(arma::uvec(found.starts)).eval().min() >= 13);
    CHECK(search_on_threads(3, features).neighbors == found.neighbors);
  }
}

TEST_CASE("many new points hear nearly the same voters by cells") {
  const arma::mat old = detail::normal_matrix(2000, 6, 6);
  const arma::mat fresh = detail::normal_matrix(300, 6, 7);
  const arma::sp_mat exact = detail::nearest_voters(old, fresh);
  for (arma::uword point = 0; point < 300; point += 30) {
    CHECK(arma::vec(exact.col(point)).index_max() ==
          arma::sum(arma::square(old.each_row() - fresh.row(point)), 1).eval().index_min());
  }
  CHECK(arma::accu(arma::abs(detail::nearest_voters(old, fresh, slight_effort) - exact)) <
        0.05 * 300);
}

TEST_CASE("the adaptive graph is the same, to the last bit, on any number of threads") {
  const arma::mat features =
      detail::normal_matrix(700, 90, 8) * arma::diagmat(arma::linspace(1, 3, 90));
  const auto on_threads = [&](std::size_t threads) {
    const detail::ThreadCount count(threads);
    return arma::mat(AdaptiveAffinity{}.learn(features).graph);
  };
  CHECK(identical(on_threads(1), on_threads(3)));
}

TEST_CASE("a metric's sample ignores the order of the rows, and keeps a rare column alive") {
  arma::mat features = arma::join_rows(detail::normal_matrix(2000, 2, 9), arma::zeros(2000, 2));
  features(1234, 2) = -5.0;
  features.tail_rows(500).zeros();
  const arma::mat sample = detail::metric_sample(features, 100);
  CHECK(identical(sample, detail::metric_sample(arma::mat(arma::flipud(features)), 100)));
  CHECK(sample.n_rows <= 101);
  CHECK(sample.col(2).min() == -5.0);
  // A quarter of the rows are copies.
  CHECK(arma::accu(sample.col(0) == 0.0) > 10);
  CHECK(arma::accu(sample.col(0) == 0.0) < 40);
}

TEST_CASE("a watcher can end the learning of a graph at any of its calls") {
  const arma::mat features = arma::repmat(detail::normal_matrix(40, 3, 10), 2, 1);
  int calls = 0;
  int last = 0;
  const detail::StepWatcher watcher(
      [&](const detail::StepProgress& /*step*/) {
        if (++calls == last) {
          detail::reject("stopped");
        }
      },
      {}, 0.0);
  const detail::ThreadCount one(1);
  CHECK(AdaptiveAffinity{}.learn(features).graph.n_rows == 80);
  for (last = calls; last > 0; last -= 5) {
    calls = 0;
    CHECK_REJECTS(AdaptiveAffinity{}.learn(features), "stopped");
  }
}

TEST_CASE("a graph that cannot fit in memory is refused before the search") {
  CHECK_REJECTS(detail::require_room_for_graph(10'000'000, 1'000'000),
                "10000000 points with 1000000 neighbours each needs about");
}

}  // namespace
}  // namespace gramsmith::test
