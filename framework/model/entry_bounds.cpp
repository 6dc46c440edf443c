#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/framework/model/entry_bounds.hpp>

namespace gramsmith::detail {
namespace {

/// False if a bound is NaN.
GRAMSMITH_VECTORIZED
bool all_bounds_are(Interval interval, ColumnBounds bounds, arma::uword length) {
  double others = 0.0;
#pragma omp simd reduction(+ : others)
  for (arma::uword k = 0; k < length; ++k) {
    others += (bounds.lower[k] == interval.lower ? 0.0 : 1.0) +
              (bounds.upper[k] == interval.upper ? 0.0 : 1.0);
  }
  return others == 0.0;
}

}  // namespace

void BoundsBuffer::fill(const Interval& interval, arma::uword first, arma::uword count) {
  std::fill_n(lower.data() + first, count, interval.lower);
  std::fill_n(upper.data() + first, count, interval.upper);
}

ColumnBounds BoundsBuffer::ask(const Problem& problem, const Members& members, arma::uword j,
                               arma::uword length) {
  fill({}, 0, length);
  for (const std::size_t member : members) {
    problem.sets[member].narrow(j, {lower.data(), length}, {upper.data(), length});
  }
  return view();
}

EntryBounds::EntryBounds(const Problem& problem, const Members& members, arma::uword n)
    : n_(n), buffer_(n), constant_(n) {
  for (const std::size_t member : members) {
    if (const auto bounds = uniform_bounds(problem.sets[member])) {
      uniform_ = {std::max(uniform_.lower, bounds->lower), std::min(uniform_.upper, bounds->upper)};
    } else {
      varying_.push_back(&problem.sets[member]);
    }
  }
  constant_.fill(uniform_, 0, n);
  if (!varying_.empty()) {
    find_stretches();
  }
}

ColumnBounds EntryBounds::column(arma::uword j, BoundsBuffer& buffer) const {
  if (uniform()) {
    return constant_.view();
  }
  if (stretches_.empty()) {
    buffer.fill(uniform_, 0, n_ - j);
    for (const AnySet* set : varying_) {
      set->narrow(j, {buffer.lower.data(), n_ - j}, {buffer.upper.data(), n_ - j});
    }
  } else {
    arma::uword first = 0;
    for (const auto& [length, interval] : stretches_[j]) {
      buffer.fill(interval, first, length);
      first += length;
    }
  }
  return buffer.view();
}

ColumnBounds EntryBounds::column_of(const AnySet& set, arma::uword j) {
  buffer_.fill({}, 0, n_ - j);
  set.narrow(j, {buffer_.lower.data(), n_ - j}, {buffer_.upper.data(), n_ - j});
  return buffer_.view();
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

std::optional<Interval> EntryBounds::uniform_bounds(const AnySet& set) {
  const Interval first = column_of(set, 0).at(0);
  bool alike = true;
  for (arma::uword j = 0; j < n_; ++j) {
    const ColumnBounds bounds = column_of(set, j);
    if (all_bounds_are(first, bounds, n_ - j)) {
      continue;
    }
    alike = false;
    for (arma::uword k = 0; k < n_ - j; ++k) {
      if (std::isnan(bounds.lower[k])) {
        reject("the set ", set.name, " gives a bound that is not a number at row ", j + k + 1,
               ", column ", j + 1);
      }
    }
  }
  return alike ? std::optional(first) : std::nullopt;
}

void EntryBounds::find_stretches() {
  // This many take under a tenth of the memory of one matrix.
  const arma::uword most = (n_ * n_ / 32) + (2 * n_);
  arma::uword count = 0;
  std::vector<std::vector<Stretch>> found(n_);
  for (arma::uword j = 0; j < n_ && count <= most; ++j) {
    const auto [lower, upper] = column(j);
    for (arma::uword k = 0; k < n_ - j; ++k) {
      if (k == 0 || lower[k] != lower[k - 1] || upper[k] != upper[k - 1]) {
        found[j].push_back({0, {lower[k], upper[k]}});
      }
      ++found[j].back().length;
    }
    count += found[j].size();
  }
  if (count <= most) {
    stretches_ = std::move(found);
  }
}

std::optional<arma::vec> fixed_diagonal(const Problem& problem, const Members& sets,
                                        arma::uword n) {
  arma::vec diagonal(n);
  BoundsBuffer buffer(n);
  for (arma::uword j = 0; j < n; ++j) {
    const ColumnBounds bounds = buffer.ask(problem, sets, j, n - j);
    const auto is_free = [](double lower, double upper) {
      return lower == Interval{}.lower && upper == Interval{}.upper;
    };
    if (bounds.at(0).empty() || bounds.lower[0] != bounds.upper[0] ||
        !std::equal(bounds.lower + 1, bounds.lower + (n - j), bounds.upper + 1, is_free)) {
      return std::nullopt;
    }
    diagonal[j] = bounds.lower[0];
  }
  return diagonal;
}

}  // namespace gramsmith::detail
