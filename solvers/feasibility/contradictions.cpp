#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>

namespace gramsmith::detail {
namespace {

Conflict at_entry(const Problem& problem, EntryBounds& bounds, arma::uword i, arma::uword j) {
  const Members entrywise = problem.of_kind(problem.all(), SetKind::entrywise);
  const auto interval_of = [&](std::size_t member) {
    return bounds.column_of(problem.sets[member], j).at(i - j);
  };
  const auto lower_of = [&](std::size_t member) { return interval_of(member).lower; };
  const auto upper_of = [&](std::size_t member) { return interval_of(member).upper; };
  const std::size_t floor = std::ranges::max(entrywise, {}, lower_of);
  const std::size_t ceiling = std::ranges::min(entrywise, {}, upper_of);
  return {
      floor == ceiling ? Members{floor}
                       : Members{std::min(floor, ceiling), std::max(floor, ceiling)},
      concat("the entry at row ", i + 1, ", column ", j + 1, " (counting from 1) must be at least ",
             lower_of(floor), " and at most ", upper_of(ceiling))};
}

/// The least and the most that a row can sum to within some of the entrywise sets.
Interval reach_of(const Problem& problem, const Members& members, arma::uword row, arma::uword n) {
  BoundsBuffer bounds(n);
  Interval reach{0.0, 0.0};
  for (arma::uword other = 0; other < n; ++other) {
    const auto [j, i] = std::minmax(row, other);
    const Interval entry = bounds.ask(problem, members, j, i - j + 1).at(i - j);
    reach = {reach.lower + entry.lower, reach.upper + entry.upper};
  }
  return reach;
}

/// The same for every row, within all of them.
std::vector<Interval> reach_of_rows(EntryBounds& bounds, arma::uword n) {
  std::vector<Interval> reach(n, {0.0, 0.0});
  if (bounds.uniform()) {
    const Interval entry = bounds.column(0).at(0);
    const auto count = static_cast<double>(n);
    reach.assign(n, {count * entry.lower, count * entry.upper});
    return reach;
  }
  for (arma::uword j = 0; j < n; ++j) {
    const ColumnBounds column = bounds.column(j);
    Interval own = reach[j];
    for (arma::uword i = j; i < n; ++i) {
      const Interval entry = column.at(i - j);
      reach[i] = {reach[i].lower + entry.lower, reach[i].upper + entry.upper};
      own = {own.lower + entry.lower, own.upper + entry.upper};
    }
    reach[j] = own;
  }
  return reach;
}

bool misses(const Interval& reach, double sum) {
  return std::max(reach.lower - sum, sum - reach.upper) > 1e-9 * std::abs(sum) + 1e-14;
}

Conflict at_row(const Problem& problem, std::size_t sums, arma::uword row, arma::uword n) {
  const double sum = problem.sets[sums].row_sum(row);
  Members needed = problem.of_kind(problem.all(), SetKind::entrywise);
  for (const std::size_t member : Members(needed)) {
    Members others = needed;
    std::erase(others, member);
    if (misses(reach_of(problem, others, row, n), sum)) {
      needed = others;
    }
  }
  const Interval reach = reach_of(problem, needed, row, n);
  needed.insert(std::ranges::lower_bound(needed, sums), sums);
  return {needed,
          concat("row ", row + 1, " (counting from 1) must sum to ", sum,
                 ", but its entries add up to ", sum < reach.lower ? "at least " : "at most ",
                 sum < reach.lower ? reach.lower : reach.upper)};
}

std::optional<Conflict> among_rows(const Problem& problem, EntryBounds& bounds, arma::uword n) {
  const Members rows = problem.of_kind(problem.all(), SetKind::row_sums);
  if (rows.empty()) {
    return std::nullopt;
  }
  const arma::vec sums = tabulate_row_sums(problem.sets[rows.front()], n);
  for (const std::size_t member : rows) {
    const arma::vec others = tabulate_row_sums(problem.sets[member], n);
    for (arma::uword row = 0; row < n; ++row) {
      if (misses({others[row], others[row]}, sums[row])) {
        return Conflict{{rows.front(), member},
                        concat("row ", row + 1, " (counting from 1) must sum to both ", sums[row],
                               " and ", others[row])};
      }
    }
  }
  const std::vector<Interval> reach = reach_of_rows(bounds, n);
  for (arma::uword j = 0; j < n; ++j) {
    if (misses(reach[j], sums[j])) {
      return at_row(problem, rows.front(), j, n);
    }
  }
  return std::nullopt;
}

double distance_from_zero(const Problem& problem, std::size_t member, arma::uword n) {
  const AnySet& set = problem.sets[member];
  if (set.kind == SetKind::row_sums) {
    return row_shift_norm(row_shift(tabulate_row_sums(set, n)));
  }
  if (set.kind == SetKind::spectral) {
    arma::vec values(n);
    set.project_spectrum(values);
    return arma::norm(values);
  }
  arma::mat point(n, n);
  if (set.kind == SetKind::general) {
    set.project(point);
  } else {
    EntryBounds(problem, {member}, n).clamp(point);
  }
  return arma::norm(point, "fro");
}

}  // namespace

std::optional<Conflict> find_contradiction(const Problem& problem, EntryBounds& bounds,
                                           arma::uword n) {
  for (arma::uword j = 0; j < (bounds.uniform() ? 1 : n); ++j) {
    const ColumnBounds column = bounds.column(j);
    for (arma::uword i = j; i < n; ++i) {
      if (column.at(i - j).empty()) {
        return at_entry(problem, bounds, i, j);
      }
    }
  }
  return among_rows(problem, bounds, n);
}

double least_feasible_norm(const Problem& problem, arma::uword n) {
  double least = 0.0;
  for (const std::size_t member : problem.all()) {
    // A projection that scales its point may have no answer for zero.
    least = std::fmax(least, distance_from_zero(problem, member, n));
  }
  return least;
}

}  // namespace gramsmith::detail
