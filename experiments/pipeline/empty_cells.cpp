#include <cmath>
#include <utility>

#include <gramsmith/experiments/pipeline/empty_cells.hpp>
#include <gramsmith/experiments/pipeline/input_summary.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/text.hpp>
#include <gramsmith/learners/affinities/metric_learning.hpp>

namespace gramsmith::detail {
namespace {

struct EmptyCounts {
  arma::uvec by_row;
  arma::uvec by_column;
};

/// Refuses infinity.
EmptyCounts count_empty_cells(const Dataset& data) {
  EmptyCounts counts{arma::uvec(data.rows()), arma::uvec(data.columns())};
  for_each_stored_cell(data, [&](arma::uword row, arma::uword column, double value) {
    if (std::isinf(value)) {
      reject("the features must be finite or empty, but row ", row + 1, ", column ",
             column_name(data, column), " holds ", value);
    }
    if (std::isnan(value)) {
      ++counts.by_row[row];
      ++counts.by_column[column];
    }
  });
  return counts;
}

}  // namespace

Estimates fit_empty_cells(const Dataset& data, bool for_new_points) {
  const arma::uvec empty = count_empty_cells(data).by_column;
  if (empty.max() == data.rows()) {
    reject("column ", column_name(data, empty.index_max()),
           " has no value to fill its cells from; leave it out with ", OptionName{"drop"});
  }
  if ((empty.is_zero() && !for_new_points) ||
      (data.visit([](const auto& matrix) { return is_mostly_zero(matrix); }))) {
    return {};
  }
  return data.visit([&](const auto& matrix) {
    return estimate_empty_cells(dense_features(matrix), for_new_points);
  });
}

std::optional<std::string> fill_empty_cells(const Estimates& estimates, Dataset& data) {
  const auto [by_row, by_column] = count_empty_cells(data);
  if (by_row.is_zero()) {
    return std::nullopt;
  }
  if (by_row.max() == data.columns()) {
    reject("row ", by_row.index_max() + 1,
           " has no value among the features, so nothing tells where the point lies; leave it out");
  }
  check_codes(estimates, data.columns());
  if (data.is_sparse() && estimates.empty()) {
    data.sparse_values.replace(arma::datum::nan, 0.0);
  } else {
    data.values = fill_empty_cells(
        estimates, data.is_sparse() ? dense_features(std::exchange(data.sparse_values, {}))
                                    : std::move(data.values));
  }
  const arma::uword fullest = by_column.index_max();
  return concat("filled ", counted(arma::accu(by_row), "empty cell"), " in ",
                counted(arma::accu(by_row > 0), "row"),
                estimates.empty() ? " with zeros" : " with estimates", "; column ",
                column_name(data, fullest), " had the most, ", by_column[fullest]);
}

}  // namespace gramsmith::detail
