#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/learners/classification/voters.hpp>
#include <gramsmith/learners/fusion/view_predictor.hpp>

namespace gramsmith {
namespace {

arma::uword rows_of(const NewRows& rows) { return std::max(rows.dense.n_rows, rows.sparse.n_rows); }

/// Takes the rows of a view to their places among `count`.
arma::sp_mat placing(const arma::uvec& points, arma::uword rows, arma::uword count) {
  if (points.is_empty() ? rows != count : points.n_elem != rows) {
    detail::reject("a view of ", rows, " of the ", count, " points must list each of them");
  }
  return detail::identity_columns(points.is_empty() ? detail::indices_below(rows) : points, count);
}

}  // namespace

ViewPredictor::ViewPredictor(std::vector<VotingView> views, Labels labels)
    : views_(std::move(views)), labels_(std::move(labels)) {
  if (views_.empty()) {
    detail::reject("a predictor needs at least one view");
  }
  for (const VotingView& view : views_) {
    const arma::uword rows = view.points.is_empty() ? labels_.size() : view.points.n_elem;
    detail::check_old_points(view.metrics, rows);
    if (arma::any(view.points >= labels_.size()) || !std::isfinite(view.weight) ||
        view.weight < 0) {
      detail::reject("a view needs a weight of 0 or more, and points among the ", labels_.size());
    }
  }
  detail::require_labels(labels_, labels_.size());
}

Classification ViewPredictor::predict(const std::vector<NewRows>& rows) const {
  if (rows.size() != views_.size()) {
    detail::reject("the new points have ", rows.size(), " views, and the old ones ", views_.size());
  }
  arma::uword count = 0;
  for (const NewRows& own : rows) {
    count = std::max(count, own.points.is_empty() ? rows_of(own) : own.points.max() + 1);
  }
  std::vector<arma::sp_mat> ballots(rows.size(), arma::sp_mat(labels_.size(), count));
  arma::vec weights(rows.size());
  std::vector<std::string> warnings;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const VotingView& view = views_[index];
    const NewRows& own = rows[index];
    weights[index] = view.weight;
    if (rows_of(own) == 0) {
      continue;
    }
    const arma::sp_mat voters = own.dense.is_empty()
                                    ? detail::voters_under(view.metrics, own.sparse, warnings)
                                    : detail::voters_under(view.metrics, own.dense, warnings);
    ballots[index] = placing(view.points, voters.n_rows, labels_.size()) * voters *
                     placing(own.points, voters.n_cols, count).t();
  }
  Classification result =
      detail::count_votes(ballots, labels_, views_.size() > 1 ? weights : arma::vec());
  result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
  return result;
}

}  // namespace gramsmith
