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
  if (!varying_.empty()) {
    find_stretches();
  }
}

ColumnBounds EntryBounds::column(arma::uword j) {
  if (stretches_.empty()) {
    fill(uniform_, 0, n_ - j);
    for (const AnySet* set : varying_) {
      set->narrow(j, {lower_.data(), n_ - j}, {upper_.data(), n_ - j});
    }
  } else {
    arma::uword first = 0;
    for (const auto& [length, interval] : stretches_[j]) {
      fill(interval, first, length);
      first += length;
    }
  }
  return {lower_.data(), upper_.data()};
}

ColumnBounds EntryBounds::column_of(const AnySet& set, arma::uword j) {
  fill({}, 0, n_ - j);
  set.narrow(j, {lower_.data(), n_ - j}, {upper_.data(), n_ - j});
  return {lower_.data(), upper_.data()};
}

arma::uword EntryBounds::count_free(const arma::mat& matrix) {
  arma::uword count = 0;
  for (arma::uword j = 0; j < n_; ++j) {
    const ColumnBounds bounds = column(j);
    for (arma::uword k = 0; k < n_ - j; ++k) {
      const double entry = matrix.at(j + k, j);
      count += entry > bounds.lower[k] && entry < bounds.upper[k] ? 1 : 0;
    }
  }
  return count;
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

void EntryBounds::fill(const Interval& interval, arma::uword first, arma::uword count) {
  std::fill_n(lower_.data() + first, count, interval.lower);
  std::fill_n(upper_.data() + first, count, interval.upper);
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

void EntryBounds::find_stretches() {
  // This many take under a tenth of the memory of one matrix.
  const arma::uword most = (n_ * n_ / 32) + (2 * n_);
  arma::uword count = 0;
  std::vector<std::vector<Stretch>> found(n_);
  for (arma::uword j = 0; j < n_ && count <= most; ++j) {
    column(j);
    for (arma::uword k = 0; k < n_ - j; ++k) {
      if (k == 0 || lower_[k] != lower_[k - 1] || upper_[k] != upper_[k - 1]) {
        found[j].push_back({0, {lower_[k], upper_[k]}});
      }
      ++found[j].back().length;
    }
    count += found[j].size();
  }
  if (count <= most) {
    stretches_ = std::move(found);
  }
}

}  // namespace gramsmith::detail
