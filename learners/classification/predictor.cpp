#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/classification/predictor.hpp>
#include <gramsmith/learners/classification/voters.hpp>

namespace gramsmith {

namespace {

/// In a product of votes, a view that gives a class nothing counts as giving it this share.
constexpr double least_share_of_votes = 0.02;
/// A point that only a view without weight holds must still get its vote.
constexpr double least_vote = 1e-9;

/// The last column is for the old points without a label.
arma::mat shares_of_votes(const arma::sp_mat& voters, const Labels& labels) {
  const std::size_t classes = labels.class_names().size();
  arma::mat votes(voters.n_cols, classes + 1);
  for (auto voter = voters.begin(); voter != voters.end(); ++voter) {
    votes(voter.col(), labels[voter.row()].value_or(classes)) += *voter;
  }
  return votes;
}

/// A class must convince every view, since each may be blind to some classes.
arma::mat product_of_votes(const std::vector<arma::sp_mat>& ballots, const Labels& labels,
                           const arma::vec& weights) {
  arma::mat logs(ballots.front().n_cols, labels.class_names().size() + 1);
  arma::vec heaviest(logs.n_rows, arma::fill::value(least_vote));
  for (std::size_t view = 0; view < ballots.size(); ++view) {
    const arma::mat shares = shares_of_votes(ballots[view], labels);
    const double weight = std::max(weights[view], least_vote);
    logs += weight * arma::log1p(shares / least_share_of_votes);
    heaviest = arma::max(heaviest, weight * arma::sign(arma::sum(shares, 1)));
  }
  logs.each_col() /= heaviest;
  const arma::vec top = arma::max(logs, 1);
  // Less 1, so that a single view keeps its shares.
  return arma::normalise(arma::exp(logs.each_col() - top) % -arma::expm1(-logs), 1, 1);
}

}  // namespace

Classification detail::count_votes(const std::vector<arma::sp_mat>& ballots, const Labels& labels,
                                   const arma::vec& weights) {
  const std::vector<std::string>& names = labels.class_names();
  const arma::uword n = ballots.front().n_cols;
  arma::mat votes(n, names.size() + 1);
  if (weights.is_empty()) {
    for (const arma::sp_mat& voters : ballots) {
      votes += shares_of_votes(voters, labels) / static_cast<double>(ballots.size());
    }
  } else {
    votes = product_of_votes(ballots, labels, weights);
  }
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
  std::vector<std::string> warnings;
  Classification result = detail::count_votes(
      {detail::voters_under(predictor.views(), features, warnings)}, predictor.labels());
  result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
  return result;
}

}  // namespace

void detail::check_old_points(const std::vector<MappedPoints>& metrics, arma::uword labels) {
  if (metrics.empty()) {
    reject("a predictor needs the old points under at least one metric");
  }
  for (const auto& [metric, coordinates] : metrics) {
    check_metric(metric);
    require_finite(coordinates, "the old points' coordinates");
    if (coordinates.n_rows != labels) {
      reject("there are ", labels, " labels for ", coordinates.n_rows, " points");
    }
    if (coordinates.n_cols !=
        (metric.axes.is_empty() ? metric.center.n_elem : metric.axes.n_cols)) {
      reject("the old points have ", coordinates.n_cols,
             " coordinates, which is not what their metric gives");
    }
  }
}

Predictor::Predictor(std::vector<MappedPoints> views, Labels labels)
    : views_(std::move(views)), labels_(std::move(labels)) {
  detail::check_old_points(views_, labels_.size());
  detail::require_labels(labels_, labels_.size());
}

Classification Predictor::predict(const arma::mat& features) const {
  return vote_on(*this, features);
}

Classification Predictor::predict(const arma::sp_mat& features) const {
  return vote_on(*this, features);
}

}  // namespace gramsmith
