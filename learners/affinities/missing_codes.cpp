#include <algorithm>
#include <cmath>
#include <optional>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/learners/affinities/column_regression.hpp>
#include <gramsmith/learners/affinities/discrete_columns.hpp>
#include <gramsmith/learners/affinities/missing_codes.hpp>

namespace gramsmith {
namespace {

using detail::ColumnRegression;

constexpr arma::uword least_code_repeats = 3;
/// The gap that sets a code apart, as a share of the range of the column's other values. Among many
/// levels a narrower one counts, if it is a fair part of the distance between two points.
constexpr double wide_code_gap = 2.0;
constexpr double least_code_gap = 0.15;
constexpr double code_gap_per_root_of_columns = 0.04;
/// The same gap, in typical steps between the other values.
constexpr double code_gap_in_steps = 5.0;
/// A value that the other columns predict this well marks a real group.
constexpr double explained_by_a_group = 0.5;
/// Only if they predict the rest of its column this well is there a sign that it does not belong.
constexpr double least_explained_column = 0.15;
/// Such as 1e20 and the largest float.
constexpr double least_huge_code = 1e15;
/// A column's predictors are picked from this many, so that its fit need not copy a wide table.
constexpr arma::uword candidate_predictors = 32;

/// 99, −999, 999.9 and so on, and the 97, 998 and the like that surveys put beside them.
bool is_run_of_nines(double value) {
  const double size = std::abs(value);
  if (size < 97.0 || size > least_huge_code) {
    return false;
  }
  const double shortfall = std::pow(10.0, std::ceil(std::log10(size))) - size;
  const double digits = -std::log10(shortfall);
  return shortfall > 0.0 && shortfall <= 3.0 &&
         (size == std::floor(size) || std::abs(digits - std::round(digits)) < 1e-2);
}

/// Those that lie further from the other values than these are wide.
arma::vec far_runs_of_nines(const arma::vec& column) {
  if (!is_run_of_nines(column.min()) && !is_run_of_nines(column.max())) {
    return {};
  }
  std::vector<double> ordinary(column.begin(), column.end());
  std::erase_if(ordinary, is_run_of_nines);
  if (ordinary.empty()) {
    return {};
  }
  const auto [low, high] = std::ranges::minmax_element(ordinary);
  const double range = *high - *low;
  if (range == 0.0) {
    return {};
  }
  return arma::unique(column(arma::find(column < *low - range || column > *high + range)));
}

/// Whether the least or the largest value is a heap of whole numbers with a gap beside it.
bool stands_apart(const arma::vec& column, double end, arma::uword columns) {
  const auto repeats = static_cast<arma::uword>(std::ranges::count(column, end));
  if (end != std::floor(end) || repeats < least_code_repeats || 2 * repeats > column.n_elem) {
    return false;
  }
  Interval rest{arma::datum::inf, -arma::datum::inf};
  for (const double value : column) {
    rest = {std::min(rest.lower, value == end ? rest.lower : value),
            std::max(rest.upper, value == end ? rest.upper : value)};
  }
  const double gap = std::max(rest.lower - end, end - rest.upper);
  const double range = rest.upper - rest.lower;
  if (gap <=
      range * std::clamp(code_gap_per_root_of_columns * std::sqrt(static_cast<double>(columns)),
                         least_code_gap, wide_code_gap)) {
    return false;
  }
  const arma::vec gaps = detail::gaps_between_levels(column(arma::find(column != end)));
  return gaps.n_elem < detail::most_levels ? gaps.n_elem >= 2 && gap > wide_code_gap * range
                                           : gap > code_gap_in_steps * arma::median(gaps);
}

arma::vec values_apart(const arma::vec& column, arma::uword columns) {
  arma::vec values = far_runs_of_nines(column);
  for (const double end : {column.min(), column.max()}) {
    if (values.is_empty() && stands_apart(column, end, columns)) {
      values = {end};
    }
  }
  return values;
}

/// Whether `values`, which lie apart, may well be true ones: an amount of 0 or a price of 99.
bool may_be_real(const MissingCode& code, const arma::mat& features,
                 const ColumnRegression& others) {
  const double value = code.values.front();
  const bool is_nines = is_run_of_nines(value);
  if (is_nines && (value < 0.0 || value > 100.0)) {
    return false;
  }
  arma::vec has_code(features.n_rows);
  has_code(code.rows_in(features)).ones();
  if (others.fit(has_code, {code.column}).explained >= explained_by_a_group) {
    return true;
  }
  const arma::mat rest = features.rows(arma::find(has_code == 0.0));
  const bool is_impossible = value < 0.0 && rest.col(code.column).min() >= 0.0;
  return !is_nines && !is_impossible && std::abs(value) < least_huge_code &&
         ColumnRegression(rest).fit(rest.col(code.column), {code.column}).explained <
             least_explained_column;
}

/// Each code becomes its column's typical value.
arma::mat with_typical_values(const std::vector<MissingCode>& codes, arma::mat features) {
  for (const MissingCode& code : codes) {
    features(code.rows_in(features), arma::uvec{code.column}).fill(code.typical);
  }
  return features;
}

arma::uvec rows_without(const MissingCode& code, const arma::mat& features) {
  arma::uvec is_kept(features.n_rows, arma::fill::ones);
  is_kept(code.rows_in(features)).zeros();
  return arma::find(is_kept);
}

/// Fills in the estimates.
void fit_estimates(std::vector<MissingCode>& codes, const arma::mat& features) {
  detail::LongStep step("estimating missing values", codes.size());
  const detail::SerialBlas serial;
  for (MissingCode& code : codes) {
    code.typical = arma::mean(features.unsafe_col(code.column)(rows_without(code, features)));
  }
  const arma::mat plain = with_typical_values(codes, features);
  arma::uvec targets(codes.size());
  std::ranges::transform(codes, targets.begin(), &MissingCode::column);
  const arma::umat candidates = detail::most_correlated(plain, targets, candidate_predictors);
  for (arma::uword place = 0; place < codes.size(); ++place) {
    MissingCode& code = codes[place];
    const arma::uvec rows = rows_without(code, features);
    const arma::uvec columns = candidates.col(place);
    const arma::mat complete = plain(rows, columns);
    const detail::LinearFit fit =
        ColumnRegression(complete).fit(plain.unsafe_col(code.column)(rows), {});
    code.predictors = columns(fit.columns);
    code.weights = fit.weights;
    code.intercept = fit.intercept;
    step.advance();
  }
}

/// A median makes no heap at the end of its column, which could pass for a code.
arma::mat with_medians(arma::mat features) {
  features.each_col([](arma::vec& column) {
    column.replace(arma::datum::nan, arma::median(arma::vec(column(arma::find_finite(column)))));
  });
  return features;
}

}  // namespace

arma::uvec MissingCode::rows_in(const arma::mat& features) const {
  arma::uvec is_code(features.n_rows);
  is_code(arma::find_nonfinite(features.col(column))).ones();
  for (const double value : values) {
    is_code += features.col(column) == value;
  }
  return arma::find(is_code);
}

std::vector<MissingCode> detail::find_missing_codes(const arma::mat& features) {
  std::vector<MissingCode> suspects(features.n_cols);
  LongStep step("looking for codes of missing values", features.n_cols);
  for_each_block(step, features.n_cols, 1, [&](arma::uword place, arma::uword /*end*/) {
    suspects[place] = {place, values_apart(features.unsafe_col(place), features.n_cols)};
  });
  const SerialBlas serial;
  std::vector<MissingCode> codes;
  std::optional<ColumnRegression> regression;
  for (MissingCode& code : suspects) {
    step.advance(0);
    if (!code.values.is_empty() &&
        !may_be_real(code, features, regression ? *regression : regression.emplace(features))) {
      codes.push_back(std::move(code));
    }
  }
  if (!codes.empty()) {
    fit_estimates(codes, features);
  }
  return codes;
}

arma::mat detail::fill_missing(const std::vector<MissingCode>& codes, arma::mat features) {
  if (codes.empty()) {
    return features;
  }
  const SerialBlas serial;
  const arma::mat plain = with_typical_values(codes, features);
  for (const MissingCode& code : codes) {
    const arma::uvec rows = code.rows_in(features);
    arma::vec estimates = plain(rows, code.predictors) * code.weights + code.intercept;
    if (!code.levels.is_empty()) {
      estimates.transform(
          [&](double value) { return code.levels[arma::abs(code.levels - value).index_min()]; });
    }
    features(rows, arma::uvec{code.column}) = estimates;
  }
  return features;
}

std::vector<MissingCode> detail::estimate_empty_cells(const arma::mat& features, bool all) {
  const std::vector<MissingCode> codes = find_missing_codes(with_medians(features));
  std::vector<MissingCode> estimates;
  for (arma::uword column = 0; column < features.n_cols; ++column) {
    const auto code = std::ranges::find(codes, column, &MissingCode::column);
    if (all || code != codes.end() || features.col(column).has_nan()) {
      MissingCode& estimate =
          estimates.emplace_back(code != codes.end() ? *code : MissingCode{column});
      // Values between the levels would hide from the metric that the column has few.
      const arma::vec known = features.unsafe_col(column)(rows_without(estimate, features));
      if (has_few_levels(known)) {
        estimate.levels = arma::unique(known);
      }
    }
  }
  fit_estimates(estimates, features);
  return estimates;
}

arma::mat detail::fill_empty_cells(const std::vector<MissingCode>& estimates, arma::mat features) {
  const arma::uvec empty = arma::find_nonfinite(features);
  const arma::mat filled = fill_missing(estimates, features);
  features(empty) = filled(empty);
  features.replace(arma::datum::nan, 0.0);
  return features;
}

void detail::check_codes(const std::vector<MissingCode>& codes, arma::uword columns) {
  for (const MissingCode& code : codes) {
    if (code.column >= columns || arma::any(code.predictors >= columns) ||
        code.weights.n_elem != code.predictors.n_elem) {
      reject("the estimates of missing values are for different numbers of features");
    }
  }
}

}  // namespace gramsmith
