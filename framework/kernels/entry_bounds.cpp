#include <algorithm>
#include <cmath>

#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/kernels/entry_bounds.hpp>

namespace gramsmith::detail {

EntryBounds::EntryBounds(const Problem& problem, const Members& members, arma::uword n)
    : n_(n), lower_(n), upper_(n) {
  for (const std::size_t member : members) {
    if (const auto bounds = uniform_bounds(problem.sets[member])) {
      uniform_ = {std::max(uniform_.lower, bounds->lower), std::min(uniform_.upper, bounds->upper)};
    } else {
      varying_.push_back(&problem.sets[member]);
    }
  }
  contradiction_ = find_contradiction(problem, members);
}

ColumnBounds EntryBounds::column(arma::uword j) {
  fill(uniform_, n_ - j);
  for (const AnySet* set : varying_) {
    set->narrow(j, {lower_.data(), n_ - j}, {upper_.data(), n_ - j});
  }
  return {lower_.data(), upper_.data()};
}

ColumnBounds EntryBounds::column_of(const AnySet& set, arma::uword j) {
  fill({}, n_ - j);
  set.narrow(j, {lower_.data(), n_ - j}, {upper_.data(), n_ - j});
  return {lower_.data(), upper_.data()};
}

void EntryBounds::clamp(arma::mat& matrix) {
  for (arma::uword j = 0; j < n_; ++j) {
    const ColumnBounds bounds = column(j);
    double* entries = matrix.colptr(j) + j;
    for (arma::uword k = 0; k < n_ - j; ++k) {
      entries[k] = bounds.clamp(entries[k], k);
    }
  }
}

void EntryBounds::fill(const Interval& interval, arma::uword count) {
  std::fill_n(lower_.begin(), count, interval.lower);
  std::fill_n(upper_.begin(), count, interval.upper);
}

std::optional<Interval> EntryBounds::uniform_bounds(const AnySet& set) {
  column_of(set, 0);
  const Interval first{lower_[0], upper_[0]};
  bool uniform = true;
  for (arma::uword j = 0; j < n_; ++j) {
    column_of(set, j);
    for (arma::uword k = 0; k < n_ - j; ++k) {
      if (std::isnan(lower_[k])) {
        reject("the set ", set.name, " gives a bound that is not a number at row ", j + k + 1,
               ", column ", j + 1);
      }
      uniform = uniform && lower_[k] == first.lower && upper_[k] == first.upper;
    }
  }
  return uniform ? std::optional(first) : std::nullopt;
}

std::optional<std::string> EntryBounds::find_contradiction(const Problem& problem,
                                                           const Members& members) {
  for (arma::uword j = 0; j < n_; ++j) {
    column(j);
    for (arma::uword k = 0; k < n_ - j; ++k) {
      const Interval both{lower_[k], upper_[k]};
      if (both.lower <= both.upper) {
        continue;
      }
      Members culprits = members;
      std::erase_if(culprits, [&](std::size_t member) {
        column_of(problem.sets[member], j);
        return lower_[k] != both.lower && upper_[k] != both.upper;
      });
      return concat("no graph satisfies ", problem.names(culprits), ": the entry at row ",
                    j + k + 1, ", column ", j + 1, " must be at least ", both.lower,
                    " and at most ", both.upper);
    }
  }
  return std::nullopt;
}

}  // namespace gramsmith::detail
