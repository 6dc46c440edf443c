#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/solvers/nonnegative_factor/coarsening.hpp>
#include <gramsmith/solvers/nonnegative_factor/scaled_model.hpp>

namespace gramsmith::detail {
namespace {

/// Of the matrix of the entries' sizes. A few steps of the power method are close enough.
double rough_spectral_norm(const arma::sp_mat& matrix, LongStep& progress) {
  constexpr int steps = 4;
  arma::vec direction = arma::normalise(arma::ones(matrix.n_cols));
  double norm = 0.0;
  for (int step = 0; step < steps; ++step) {
    arma::vec product(matrix.n_cols);
    for (arma::uword j = 0; j < matrix.n_cols; ++j) {
      double sum = 0.0;
      for (arma::uword entry = matrix.col_ptrs[j]; entry < matrix.col_ptrs[j + 1]; ++entry) {
        sum += std::abs(matrix.values[entry]) * direction[matrix.row_indices[entry]];
      }
      product[j] = sum;
    }
    norm = arma::norm(product);
    direction = arma::normalise(product);
    progress.advance();
  }
  return norm;
}

/// About the largest eigenvalue that the answer will have.
double graph_unit_of(const FactorModel& model, double target_norm) {
  const double free = model.curvature > 0.0 ? target_norm / model.curvature : model.trace.upper;
  const double unit = model.row_sums.is_empty()
                          ? std::clamp(free, model.trace.lower / static_cast<double>(model.width),
                                       model.trace.upper)
                          : arma::mean(model.row_sums);
  return unit > 0.0 && std::isfinite(unit) ? unit : 1.0;
}

/// Each group has a column, which is largest at its best-connected nodes. With row sums it meets
/// them.
template <class Real>
void start_from_groups(const Coarsening& coarse, const arma::vec& row_sums,
                       ScaledModel<Real>& scaled) {
  arma::vec weights = row_sums.is_empty() ? coarse.degrees : row_sums / scaled.graph_unit;
  // Without a reward the zero graph is best, if the sets allow it.
  if (row_sums.is_empty() && scaled.trace.lower > 0.0 && weights.is_zero()) {
    weights.ones();
  }
  arma::vec totals(scaled.width + 1);
  for (arma::uword point = 0; point < weights.n_elem; ++point) {
    totals[coarse.group[point]] += weights[point] * (row_sums.is_empty() ? weights[point] : 1.0);
  }
  for (arma::uword point = 0; point < weights.n_elem; ++point) {
    if (const std::uint32_t group = coarse.group[point];
        group < scaled.width && totals[group] > 0) {
      scaled.start[scaled.places[point]][group] =
          static_cast<Real>(weights[point] / std::sqrt(totals[group]));
    }
  }
}

}  // namespace

template <class Real>
ScaledModel<Real>::ScaledModel(const FactorModel& model, const arma::mat& warm)
    : width(model.width) {
  const arma::sp_mat& target = model.target.sparse();
  const arma::uword n = target.n_cols;
  const Coarsening coarse = coarsen(target, model.weight, width);
  places.resize(n);
  for (std::uint32_t row = 0; row < n; ++row) {
    places[coarse.order[row]] = row;
  }

  LongStep step("starting the factor");
  const double target_norm = std::abs(model.weight) * rough_spectral_norm(target, step);
  graph_unit = graph_unit_of(model, target_norm);
  target_unit = std::max(target_norm, model.curvature * graph_unit);
  target_unit = target_unit > 0.0 ? target_unit : 1.0;
  pull_norm = target_norm / target_unit;
  curvature = model.curvature * graph_unit / target_unit;
  trace = {model.trace.lower / graph_unit, model.trace.upper / graph_unit};
  if (!model.row_sums.is_empty()) {
    row_sums = model.row_sums(arma::conv_to<arma::uvec>::from(coarse.order)) / graph_unit;
  }

  const double scale = -model.weight / target_unit;
  pulls.reserve(n, target.n_nonzero);
  for (const std::uint32_t point : coarse.order) {
    for (arma::uword entry = target.col_ptrs[point]; entry < target.col_ptrs[point + 1]; ++entry) {
      // Fainter ones change no digit, and their products would be subnormal.
      if (const double value = scale * target.values[entry]; std::abs(value) > 1e-20) {
        pulls.add(places[target.row_indices[entry]], value);
      }
    }
    pulls.end_row();
    step.advance();
  }

  start = PaddedRows<Real>(n, width);
  start_from_groups(coarse, model.row_sums, *this);
  // A column of zeros would never grow, so it keeps its group.
  for (arma::uword k = 0; k < std::min(width, warm.n_cols); ++k) {
    const arma::vec column = warm.col(k) / std::sqrt(graph_unit);
    const bool used = !column.is_zero();
    for (arma::uword point = 0; used && point < n; ++point) {
      start[places[point]][k] = static_cast<Real>(column[point]);
    }
  }
}

template <class Real>
arma::mat ScaledModel<Real>::unscaled(const PaddedRows<Real>& factor) const {
  arma::mat result(places.size(), width, arma::fill::none);
  double squares = 0.0;
  for (arma::uword point = 0; point < result.n_rows; ++point) {
    const Real* row = factor[places[point]];
    double of_row = 0.0;
    for (arma::uword k = 0; k < width; ++k) {
      const double entry = result.at(point, k) = row[k];
      of_row += entry * entry;
    }
    squares += of_row;
  }
  if (squares > 0.0) {
    result *= std::sqrt(graph_unit * std::clamp(squares, trace.lower, trace.upper) / squares);
  }
  return result;
}

template struct ScaledModel<float>;
template struct ScaledModel<double>;

}  // namespace gramsmith::detail
