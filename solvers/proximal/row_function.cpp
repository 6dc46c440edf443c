#include <algorithm>
#include <cmath>
#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>
#include <gramsmith/solvers/proximal/increasing_root.hpp>
#include <gramsmith/solvers/proximal/row_function.hpp>

namespace gramsmith::detail {

Interval bounds_of_row(const AnySet& set, arma::uword row) {
  Interval bounds;
  if (set.row_sum) {
    bounds.lower = bounds.upper = set.row_sum(row);
  } else if (set.row_bounds) {
    bounds = set.row_bounds(row);
  }
  if (bounds.empty()) {
    reject("the set ", set.name,
           set.row_sum ? " asks for a row sum that is not finite"
                       : " gives a row bounds that hold no number");
  }
  return bounds;
}

RowFunction::RowFunction(const Problem& problem, const Group& group, arma::uword n)
    : lower_(n, arma::fill::value(Interval{}.lower)),
      upper_(n, arma::fill::value(Interval{}.upper)) {
  for (const std::size_t member : group.sets) {
    const AnySet& set = problem.sets[member];
    for (arma::uword row = 0; row < n && set.on_rows(); ++row) {
      narrow_entry(lower_[row], upper_[row], bounds_of_row(set, row));
    }
    narrow_entry(total_.lower, total_.upper, set.total);
  }
  // Sums that differ by more than rounding are reported as a conflict.
  lower_ = arma::min(lower_, upper_);
  fixed_ = arma::accu(lower_ != upper_) == 0;
  for (const std::size_t member : problem.of_kind(group.terms, TermKind::row_sums)) {
    terms_.push_back(&problem.objective.terms[member]);
    prox_ = prox_of_sum(std::move(prox_), terms_.back()->entry_prox);
  }
}

arma::vec RowFunction::prox_of_rows(arma::vec point, double step) const {
  if (prox_) {
    prox_({}, step, nullptr, {point.memptr(), point.n_elem});
  }
  return arma::min(arma::max(point, lower_), upper_);
}

double RowFunction::prox_of_row(arma::uword row, double point, double step) const {
  if (prox_) {
    prox_({row}, step, nullptr, {&point, 1});
  }
  return std::min(std::max(point, lower_[row]), upper_[row]);
}

RowFunction::Prox RowFunction::prox(const arma::vec& point, double step) const {
  if (fixed_) {
    return {lower_, arma::vec(lower_.n_elem)};
  }
  Prox found{prox_of_rows(point, step), {}};
  const double total = arma::accu(found.sums);
  const double wanted = std::min(std::max(total, total_.lower), total_.upper);
  found.total_held = wanted != total || total_.lower == total_.upper;
  const auto count = static_cast<double>(point.n_elem);
  double shift = 0.0;
  IncreasingRoot root;
  for (int round = 0; round < IncreasingRoot::most_steps && wanted != total; ++round) {
    shift = root.next();
    found.sums = prox_of_rows(point + shift, step);
    if (root.take((arma::accu(found.sums) - wanted) / count,
                  1e-15 * (arma::norm(found.sums, "inf") + std::abs(shift)))) {
      break;
    }
  }
  const arma::vec nudges = 1e-7 * (arma::abs(point + shift) + arma::abs(found.sums)) + 1e-300;
  found.slopes = (prox_of_rows(point + shift + nudges, step) - found.sums) / nudges;
  found.slopes.clamp(0.0, 1.0);
  return found;
}

double RowFunction::value(const arma::vec& sums) const {
  double sum = 0.0;
  for (const AnyTerm* term : terms_) {
    sum += term->value(sums, {});
  }
  return sum;
}

}  // namespace gramsmith::detail
