#include <algorithm>
#include <cmath>
#include <numeric>

#include <gramsmith/learners/affinities/column_regression.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword most_predictors = 8;
constexpr arma::uword rows_per_predictor = 5;
/// Predictors may be copies of each other.
constexpr double regression_ridge = 1e-6;
constexpr arma::uword targets_at_once = 64;

}  // namespace

ColumnRegression::ColumnRegression(const arma::mat& table)
    : table_(table), means_(arma::mean(table)), lengths_(table.n_cols) {
  for (arma::uword column = 0; column < table.n_cols; ++column) {
    const bool varies = table.col(column).min() < table.col(column).max();
    lengths_[column] = varies ? arma::norm(table.col(column) - means_[column]) : 0.0;
  }
}

LinearFit ColumnRegression::fit(const arma::vec& target, const arma::uvec& excluded) const {
  LinearFit found{.intercept = arma::mean(target)};
  const double length = arma::norm(target - found.intercept);
  const arma::vec direction = (target - found.intercept) / length;
  arma::rowvec correlations =
      arma::abs(direction.t() * table_ - arma::accu(direction) * means_) / lengths_;
  correlations.transform([](double value) { return std::isfinite(value) ? value : 0.0; });
  correlations(excluded).zeros();
  const arma::uword count = std::min({most_predictors, table_.n_rows / rows_per_predictor,
                                      arma::uword{arma::accu(correlations > 0.0)}});
  if (count == 0) {
    return found;
  }
  found.columns = arma::stable_sort_index(correlations, "descend").eval().head_rows(count);
  arma::mat predictors = table_.cols(found.columns);
  predictors.each_row() -= means_.cols(found.columns);
  predictors.each_row() /= lengths_.cols(found.columns);
  const arma::vec slopes =
      arma::solve(predictors.t() * predictors + regression_ridge * arma::eye(count, count),
                  predictors.t() * direction, arma::solve_opts::fast);
  found.weights = length * slopes / lengths_(found.columns);
  found.intercept -= arma::dot(found.weights, means_(found.columns));
  const auto freedom = static_cast<double>(table_.n_rows - 1);
  const double residual = arma::accu(arma::square(direction - predictors * slopes));
  found.explained =
      std::max(1.0 - (residual * freedom / (freedom - static_cast<double>(count))), 0.0);
  return found;
}

arma::umat most_correlated(arma::mat table, const arma::uvec& targets, arma::uword count) {
  table.each_row() -= arma::mean(table);
  table = arma::normalise(table);
  arma::umat best(std::min(count, table.n_cols - 1), targets.n_elem);
  arma::uvec order(table.n_cols);
  for (arma::uword first = 0; first < targets.n_elem; first += targets_at_once) {
    const arma::uvec some =
        targets.subvec(first, std::min(first + targets_at_once, targets.n_elem) - 1);
    arma::mat correlations = arma::abs(table.t() * table.cols(some));
    correlations.replace(arma::datum::nan, 0.0);
    for (arma::uword k = 0; k < some.n_elem; ++k) {
      correlations(some[k], k) = -1.0;
      std::iota(order.begin(), order.end(), 0);
      std::ranges::partial_sort(order, order.begin() + best.n_rows, {}, [&](arma::uword column) {
        return std::pair(-correlations.at(column, k), column);
      });
      best.col(first + k) = arma::sort(order.head(best.n_rows));
    }
  }
  return best;
}

}  // namespace gramsmith::detail
