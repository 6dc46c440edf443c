#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("new points get the class of the group that they were drawn from") {
  const detail::Blobs old = detail::blobs(150, 3, 7.0, 1);
  const detail::Blobs fresh = detail::blobs(100, 3, 7.0, 2);
  const Predictor predictor(AdaptiveAffinity{}.learn(old.features).views, Labels(old.classes));
  const Classification found = predictor.predict(fresh.features);
  CHECK(score_classification(Labels(fresh.classes), Labels(std::vector(100, -1)), found.labels)
            .accuracy == 1.0);
  CHECK(found.warnings.empty());
  CHECK_MENTIONS(predictor.predict(arma::mat(100 * fresh.features)).warnings.at(0),
                 "100 of the 100 points");
  CHECK(relative_error(arma::sum(found.scores, 1), arma::ones(100)) < 1e-12);
  CHECK(relative_error(predictor.predict(arma::mat(fresh.features.row(70))).scores,
                       found.scores.row(70)) < 1e-9);
  CHECK(relative_error(predictor.predict(arma::sp_mat(fresh.features)).scores, found.scores) <
        1e-9);
}

TEST_CASE("an old point keeps its label, even against all its neighbours") {
  const arma::mat features = detail::normal_matrix(80, 4, 0);
  const Labels arbitrary(detail::blobs(80, 5, 1.0, 0).classes);
  const Classification found =
      Predictor(AdaptiveAffinity{}.learn(features).views, arbitrary).predict(features);
  for (std::size_t point = 0; point < 80; ++point) {
    CHECK(found.labels[point] == arbitrary[point]);
  }
}

TEST_CASE("a point among unlabelled ones is unreached") {
  const arma::mat features = arma::join_cols(arma::regspace(0, 29), arma::regspace(1000, 1029));
  std::vector<int> classes(60, -1);
  std::fill_n(classes.begin(), 30, 4);
  const Metric metric = plain_metric(features, Scaling::deviation);
  CHECK(relative_error(metric.map(features), standardize(features)) < 1e-12);
  const Classification found = Predictor({{metric, metric.map(features)}}, Labels(classes))
                                   .predict(arma::mat(arma::vec{3.5, 1003.5}));
  CHECK(found.labels[0] == 0);
  CHECK(!found.labels[1]);
  CHECK_MENTIONS(found.warnings.at(0), "no label reaches 1 of the new points");
}

TEST_CASE("a predictor refuses parts that do not fit") {
  const detail::Blobs old = detail::blobs(30, 3, 7.0, 1);
  std::vector<MappedPoints> views = AdaptiveAffinity{}.learn(old.features).views;
  const Labels labels(old.classes);
  CHECK_REJECTS(Predictor(views, labels).predict(arma::mat(2, 4)), "4 features");
  CHECK_REJECTS(Predictor(views, Labels(std::vector{0, 1})), "2 labels for 30 points");
  CHECK_REJECTS(Predictor({}, labels), "at least one metric");
  views[0].coordinates.shed_col(0);
  CHECK_REJECTS(Predictor(views, labels), "2 coordinates");
  views[0].metric.scale.reset();
  CHECK_REJECTS(Predictor(views, labels), "different numbers of features");
}

}  // namespace
}  // namespace gramsmith::test
