#include <algorithm>

#include <gramsmith/framework/kernels/entry_credit.hpp>

namespace gramsmith::detail {
namespace {

/// The squared norm of the cuts in one column that these bounds make alone.
double claim(const ColumnBounds& own, const double* values, std::span<double> cuts, bool remove) {
  double square = 0.0;
  for (arma::uword k = 0; k < cuts.size(); ++k) {
    const double cut = values[k] - own.clamp(values[k], k) == cuts[k] ? cuts[k] : 0.0;
    square += (k == 0 ? 1 : 2) * cut * cut;
    cuts[k] -= remove ? cut : 0.0;
  }
  return square;
}

}  // namespace

arma::vec credit_cuts(const Problem& problem, EntryBounds& bounds, arma::uword n,
                      const std::function<const double*(arma::uword)>& column) {
  Members members = problem.of_kind(problem.graph_step, SetKind::entrywise);
  const auto credit = [&](bool first_takes_all) {
    arma::vec squares(problem.sets.size());
    arma::vec cuts(n);
    for (arma::uword j = 0; j < n && !members.empty(); ++j) {
      const double* values = column(j);
      const ColumnBounds together = bounds.column(j);
      for (arma::uword k = 0; k < n - j; ++k) {
        cuts[k] = values[k] - together.clamp(values[k], k);
      }
      for (const std::size_t member : members) {
        squares[member] += claim(bounds.column_of(problem.sets[member], j), values,
                                 {cuts.memptr(), n - j}, first_takes_all);
      }
    }
    return squares;
  };
  if (members.size() > 1) {
    const arma::vec totals = credit(false);
    std::ranges::stable_sort(members, std::greater(),
                             [&](std::size_t member) { return totals[member]; });
  }
  return arma::sqrt(credit(true));
}

}  // namespace gramsmith::detail
