#include <algorithm>
#include <cmath>

#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/solvers/bounds/reach.hpp>
#include <gramsmith/solvers/proximal/row_function.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>

namespace gramsmith::detail {

Reach reach_of_entries(const Problem& problem, arma::uword n) {
  EntryBounds bounds(problem, problem.of_kind(problem.all(), SetKind::entrywise), n);
  double squares = 0.0;
  double trace = 0.0;
  // What the negative entries can add to the absolute sum, beyond the plain sum.
  double negative = 0.0;
  for (arma::uword j = 0; j < n; ++j) {
    const ColumnBounds column = bounds.column(j);
    trace += column.upper[0];
    for (arma::uword k = 0; k < n - j; ++k) {
      const double count = k == 0 ? 1.0 : 2.0;
      const double largest = std::max(-column.lower[k], column.upper[k]);
      squares += count * largest * largest;
      negative += 2 * count * std::max(-column.lower[k], 0.0);
    }
  }
  const RowFunction rows(problem, {problem.all()}, n);
  const double total = std::min(arma::accu(rows.upper()), rows.total().upper);

  Reach reach;
  reach.trace_norm = std::max(total + negative, 0.0);
  reach.row = std::max(rows.upper().max() + negative, 0.0);
  if (std::ranges::any_of(problem.sets, &AnySet::implies_psd)) {
    reach.trace_norm = std::min(reach.trace_norm, std::max(trace, 0.0));
  }
  reach.frobenius = std::min(std::sqrt(squares), reach.trace_norm);
  return reach;
}

double feasible_norm_limit(const Problem& problem, arma::uword n, double scale) {
  double limit = reach_of_entries(problem, n).frobenius;
  const std::vector<const AnySet*> spectral =
      sets_at(problem, spectral_members(problem, problem.all()));
  if (spectral.size() > 1) {
    limit = std::min(limit, spectral_norm_limit(spectral, n, scale));
  }
  // Together they show nothing if they conflict.
  for (const AnySet* set : spectral) {
    limit = std::min(limit, spectral_norm_limit({set}, n, scale));
  }
  return limit;
}

}  // namespace gramsmith::detail
