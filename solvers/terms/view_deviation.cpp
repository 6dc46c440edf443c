#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/model/weight.hpp>
#include <gramsmith/solvers/terms/view_deviation.hpp>

namespace gramsmith {

ViewDeviation::ViewDeviation(const Views& views, double weight)
    : weight_(detail::checked_weight(weight, name)) {
  if (views.size() == 0) {
    detail::reject("view-deviation needs at least one view");
  }
  const arma::uword n = views.points();
  detail::require_memory(n, static_cast<double>(views.size()) + 1.0);
  arma::cube entries(views.size(), n, n);
  for (std::size_t view = 0; view < views.size(); ++view) {
    const arma::mat by_rows = views.dense(view).t();
    symmetric_ = symmetric_ && by_rows.is_symmetric(1e-10);
    for (arma::uword k = 0; k < by_rows.n_elem; ++k) {
      entries[(k * views.size()) + view] = by_rows[k];
    }
  }
  for (double* entry = entries.begin(); entry != entries.end(); entry += views.size()) {
    std::sort(entry, entry + views.size());
  }
  sorted_ = std::make_shared<const arma::cube>(std::move(entries));
}

double ViewDeviation::value(const arma::mat& graph, const arma::mat& /*input*/) const {
  double sum = 0.0;
  for (arma::uword i = 0; i < graph.n_rows; ++i) {
    for (arma::uword j = 0; j < graph.n_cols; ++j) {
      for (arma::uword view = 0; view < sorted_->n_rows; ++view) {
        sum += std::abs(graph.at(i, j) - sorted_->at(view, j, i));
      }
    }
  }
  return weight_ * sum;
}

// Each entry that the answer passes on its way up adds twice the weight to the slope.
double ViewDeviation::prox(double point, double step, double /*input*/, arma::uword i,
                           arma::uword j) const {
  const auto count = static_cast<double>(sorted_->n_rows);
  const auto after = [&](double passed) {
    return point + ((count - (2 * passed)) * weight_ * step);
  };
  double answer = after(0.0);
  for (arma::uword view = 0; view < sorted_->n_rows && answer > sorted_->at(view, j, i); ++view) {
    answer = std::max(after(static_cast<double>(view + 1)), sorted_->at(view, j, i));
  }
  return answer;
}

void ViewDeviation::check(const arma::mat& input) const {
  detail::require_points(sorted_->n_cols, input.n_rows, "the views of view-deviation");
  if (!directed_ && !symmetric_) {
    detail::reject("the views of view-deviation must be symmetric, unless the graph is directed");
  }
}

}  // namespace gramsmith
