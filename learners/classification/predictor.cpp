#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/classification/predictor.hpp>
#include <gramsmith/learners/classification/voters.hpp>

namespace gramsmith {

Classification detail::count_votes(const std::vector<arma::sp_mat>& ballots, const Labels& labels) {
  const std::vector<std::string>& names = labels.class_names();
  const arma::uword n = ballots.front().n_cols;
  // The last column is for the old points without a label.
  arma::mat votes(n, names.size() + 1);
  for (const arma::sp_mat& voters : ballots) {
    for (auto voter = voters.begin(); voter != voters.end(); ++voter) {
      votes(voter.col(), labels[voter.row()].value_or(names.size())) += *voter;
    }
  }
  votes /= static_cast<double>(ballots.size());
  votes.rows(arma::find(arma::index_max(votes, 1) == names.size())).zeros();
  votes.shed_col(names.size());
  const arma::vec confidence = arma::clamp(arma::max(votes, 1), 0.0, 1.0);
  std::vector<std::optional<arma::uword>> classes(n);
  for (const arma::uword point : arma::uvec(arma::find(confidence))) {
    classes[point] = votes.row(point).index_max();
  }
  Classification result{
      Labels(std::move(classes), names), votes, confidence, arma::find(confidence == 0.0), {}};
  if (!result.unreached.is_empty()) {
    result.warnings.push_back(concat("no label reaches ", result.unreached.n_elem,
                                     " of the new points, so they have none"));
  }
  return result;
}

namespace {

template <class Matrix>
Classification vote_on(const Predictor& predictor, const Matrix& features) {
  std::vector<arma::sp_mat> ballots;
  ballots.reserve(predictor.views().size());
  for (const MappedPoints& view : predictor.views()) {
    ballots.push_back(detail::nearest_voters(view.coordinates, view.metric.map(features)));
  }
  Classification result = detail::count_votes(ballots, predictor.labels());
  if (const auto warning = detail::outlier_warning(predictor.views().front().metric, features)) {
    result.warnings.push_back(*warning);
  }
  return result;
}

}  // namespace

Predictor::Predictor(std::vector<MappedPoints> views, Labels labels)
    : views_(std::move(views)), labels_(std::move(labels)) {
  if (views_.empty()) {
    detail::reject("a predictor needs the old points under at least one metric");
  }
  for (const auto& [metric, coordinates] : views_) {
    detail::check_metric(metric);
    detail::require_finite(coordinates, "the old points' coordinates");
    detail::require_labels(labels_, coordinates.n_rows);
    if (coordinates.n_cols !=
        (metric.axes.is_empty() ? metric.center.n_elem : metric.axes.n_cols)) {
      detail::reject("the old points have ", coordinates.n_cols,
                     " coordinates, which is not what their metric gives");
    }
  }
}

Classification Predictor::predict(const arma::mat& features) const {
  return vote_on(*this, features);
}

Classification Predictor::predict(const arma::sp_mat& features) const {
  return vote_on(*this, features);
}

}  // namespace gramsmith
