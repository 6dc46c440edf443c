#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/learners/affinities/discrete_columns.hpp>

namespace gramsmith::detail {
namespace {

/// Of a column's range. It covers single precision.
constexpr double level_rounding = 1e-6;
constexpr arma::uword least_points_per_level = 4;
constexpr double real_gap_in_steps = 4.0;
constexpr double least_unexplained = 1e-3;

bool are_few(const arma::vec& gaps, arma::uword points) {
  return gaps.n_elem < std::min(most_levels, points / least_points_per_level);
}

/// Whether the widest gap has several levels on each side, as counts of two real groups have.
bool has_real_gap(const arma::vec& gaps) {
  const arma::uword widest = gaps.index_max();
  return widest >= 2 && widest + 2 < gaps.n_elem &&
         gaps[widest] > real_gap_in_steps * arma::median(gaps);
}

/// A walk across several levels is slower than one step, so their range counts too. Where a wide
/// gap may be a real one, only the usual gap is a step.
double step_of(const arma::vec& gaps, arma::uword points) {
  if (gaps.is_empty()) {
    return 0.0;
  }
  return are_few(gaps, points) && !has_real_gap(gaps) ? std::sqrt(gaps.max() * arma::accu(gaps))
                                                      : arma::sort(gaps).eval()[gaps.n_elem / 2];
}

}  // namespace

arma::vec gaps_between_levels(const arma::vec& column) {
  const arma::vec gaps = arma::diff(arma::sort(column));
  return gaps(arma::find(gaps > level_rounding * arma::range(column)));
}

bool has_few_levels(const arma::vec& column) {
  return are_few(gaps_between_levels(column), column.n_elem);
}

StepLimits::StepLimits(const arma::mat& points, arma::mat axes)
    : points_(points),
      steps_(std::move(axes)),
      two_valued_(points.n_cols),
      explained_(points.n_cols, arma::fill::value(arma::datum::nan)) {
  for_each_block("finding discrete columns", points.n_cols, 8, [&](auto first, auto end) {
    for (arma::uword column = first; column < end; ++column) {
      const arma::vec gaps = gaps_between_levels(points.col(column));
      steps_.row(column) *= step_of(gaps, points.n_rows);
      two_valued_[column] = gaps.n_elem == 1 ? 1 : 0;
    }
  });
}

// The columns are centred, so a positive value is a yes.
double StepLimits::explained(arma::uword column) {
  if (std::isnan(explained_[column])) {
    arma::uvec excluded(points_.n_cols);
    // The dummy columns of one category explain each other, but are one variable.
    if (two_valued_[column] != 0) {
      const arma::uvec with_yes = arma::find(points_.col(column) > 0.0);
      excluded = two_valued_ % arma::all(points_.rows(with_yes) <= 0.0).t();
    }
    excluded[column] = 1;
    const ColumnRegression& others = regression_ ? *regression_ : regression_.emplace(points_);
    explained_[column] = others.fit(points_.col(column), arma::find(excluded)).explained;
  }
  return explained_[column];
}

// The whitening is S^-1/2 for a scatter S. Adding t·ssᵀ to S turns the step's squared length l into
// 1 / (1/l + t).
arma::mat StepLimits::apply(const arma::mat& whitening, double reach) {
  if (reach <= 0.0) {
    return whitening;
  }
  const SerialBlas serial;
  const arma::mat whitened = steps_ * whitening;
  const arma::vec lengths = arma::sum(arma::square(whitened), 1);
  arma::vec added(lengths.n_elem);
  for (const arma::uword column : arma::uvec(arma::find(lengths > reach))) {
    const double unexplained = std::max(1.0 - explained(column), least_unexplained);
    added[column] = std::max((unexplained * unexplained / reach) - (1.0 / lengths[column]), 0.0);
  }
  if (added.is_zero()) {
    return whitening;
  }
  arma::mat directions = whitened.t() * (whitened.each_col() % added);
  const arma::vec growths = decompose_in_place(directions);
  return whitening * directions *
         arma::diagmat(1.0 / arma::sqrt(1.0 + arma::clamp(growths, 0.0, arma::datum::inf)));
}

}  // namespace gramsmith::detail
