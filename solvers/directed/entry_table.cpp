#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/solvers/directed/entry_table.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>

namespace gramsmith::detail {

EntryTable::EntryTable(const Problem& problem, const Group& group, const InputMatrix& matrix,
                       Lines lines)
    : sets(problem.of_kind(group.sets, SetKind::entrywise)),
      n_(matrix.size()),
      by_rows_(lines != Lines::columns),
      all_columns_(indices_below(n_)) {
  const auto set_at = [&](std::size_t member) -> const AnySet& { return problem.sets[member]; };
  const bool nonnegative = std::ranges::any_of(sets, &AnySet::implies_nonnegative, set_at);
  if (lines == Lines::listed) {
    const auto listing = std::ranges::find_if(sets, &AnySet::lists_entries, set_at);
    list_ = problem.sets[*listing].listed;
    sets.erase(listing);
  }
  read_input(matrix);
  lower = arma::vec(size(), arma::fill::value(Interval{}.lower));
  upper = arma::vec(size(), arma::fill::value(Interval{}.upper));
  for (const std::size_t member : sets) {
    read_bounds(problem.sets[member]);
  }
  for (const std::size_t member : group.terms) {
    const AnyTerm& term = problem.objective.terms[member];
    if (term.folds() || (nonnegative && term.linear_if_nonnegative)) {
      read_slopes(term);
      curvature += term.isotropic ? term.curvature.least : 0.0;
    } else if (term.on_entries()) {
      curved = prox_of_sum(std::move(curved), term.entry_prox);
    }
  }
}

EntryLine EntryTable::line(arma::uword index) const {
  if (!by_rows_) {
    return {0, index};
  }
  return {index, 0, list_ != nullptr ? list_->row_indices + start(index) : all_columns_.memptr()};
}

void EntryTable::read_input(const InputMatrix& matrix) {
  if (list_ == nullptr) {
    input = by_rows_ ? arma::vec(arma::vectorise(matrix.dense().t())) : matrix.dense().as_col();
    return;
  }
  input.set_size(size());
  const arma::sp_mat by_rows = matrix.given_sparse() ? matrix.sparse().t() : arma::sp_mat();
  for (arma::uword row = 0; row < n_; ++row) {
    const std::span columns(list_->row_indices + start(row), length(row));
    if (matrix.given_sparse()) {
      gather_column(by_rows, row, columns, input.memptr() + start(row));
    } else {
      std::ranges::transform(columns, input.memptr() + start(row),
                             [&](arma::uword j) { return matrix.dense().at(row, j); });
    }
  }
}

void EntryTable::read_bounds(const AnySet& set) {
  for (arma::uword index = 0; index < n_; ++index) {
    const EntryLine places = line(index);
    const arma::uword first = start(index);
    for (arma::uword k = 0, count = length(index); k < count; ++k) {
      narrow_entry(lower[first + k], upper[first + k], set.own_bounds(places.i(k), places.j(k)));
      if (std::isnan(lower[first + k])) {
        reject("the set ", set.name, " gives a bound that is not a number at row ", places.i(k) + 1,
               ", column ", places.j(k) + 1);
      }
    }
  }
}

// The prox of a parabola at zero shows its slope there.
void EntryTable::read_slopes(const AnyTerm& term) {
  slopes.resize(size());
  const double own = term.isotropic ? term.curvature.least : 0.0;
  const double step = own > 0.0 ? 1.0 / own : 1.0;
  std::vector<double> moved;
  for (arma::uword index = 0; index < n_; ++index) {
    const EntryLine places = line(index);
    const arma::uword first = start(index);
    moved.assign(length(index), 0.0);
    if (term.folds()) {
      term.entry_prox(places, step, input.memptr() + first, moved);
    }
    for (arma::uword k = 0; k < moved.size(); ++k) {
      slopes[first + k] += term.folds() ? -(own + (1.0 / step)) * moved[k]
                                        : term.positive_slope(places.i(k), places.j(k));
    }
  }
}

}  // namespace gramsmith::detail
