#include <algorithm>

#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/solvers/feasibility/entry_multipliers.hpp>

namespace gramsmith::detail {
namespace {

GRAMSMITH_VECTORIZED
void find_cuts(ColumnBounds bounds, const double* values, double* cuts, arma::uword length) {
#pragma omp simd
  for (arma::uword k = 0; k < length; ++k) {
    cuts[k] = values[k] - bounds.clamp(values[k], k);
  }
}

/// The squared norm of the cuts in one column that are a set's `own` too.
GRAMSMITH_VECTORIZED
double claim(const double* own, double* cuts, arma::uword length, bool remove) {
  const double diagonal = own[0] == cuts[0] ? cuts[0] : 0.0;
  const double removed = remove ? 1.0 : 0.0;
  double square = 0.0;
#pragma omp simd reduction(+ : square)
  for (arma::uword k = 0; k < length; ++k) {
    const double whole = cuts[k];
    const double cut = own[k] == whole ? whole : 0.0;
    square += cut * cut;
    cuts[k] = whole - (removed * cut);
  }
  return (2 * square) - (diagonal * diagonal);
}

}  // namespace

arma::vec entry_multiplier_norms(const Problem& problem, EntryBounds& bounds, arma::uword n,
                                 const std::function<const double*(arma::uword)>& column) {
  Members members = problem.of_kind(problem.plan.graph_step.sets, SetKind::entrywise);
  const auto share_out = [&](bool first_takes_all) {
    arma::vec squares(problem.sets.size());
    arma::vec cuts(n);
    arma::vec own(n);
    for (arma::uword j = 0; j < n && !members.empty(); ++j) {
      const double* values = column(j);
      find_cuts(bounds.column(j), values, cuts.memptr(), n - j);
      for (const std::size_t member : members) {
        find_cuts(members.size() > 1 ? bounds.column_of(problem.sets[member], j) : bounds.column(j),
                  values, own.memptr(), n - j);
        squares[member] += claim(own.memptr(), cuts.memptr(), n - j, first_takes_all);
      }
    }
    return squares;
  };
  if (members.size() > 1) {
    const arma::vec totals = share_out(false);
    std::ranges::stable_sort(members, std::greater(),
                             [&](std::size_t member) { return totals[member]; });
  }
  return arma::sqrt(share_out(true));
}

}  // namespace gramsmith::detail
