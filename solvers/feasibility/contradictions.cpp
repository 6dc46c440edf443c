#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>
#include <gramsmith/solvers/proximal/row_function.hpp>

namespace gramsmith::detail {
namespace {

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

bool misses(const Interval& reach, const Interval& wanted) {
  const auto above = [](double lower, double upper) {
    return lower - upper > 1e-9 * std::max(std::abs(lower), std::abs(upper));
  };
  return above(reach.lower, wanted.upper) || above(wanted.lower, reach.upper);
}

std::string in_words(const Interval& sum) {
  if (sum.lower == sum.upper) {
    return concat(sum.lower);
  }
  if (!std::isfinite(sum.lower) || !std::isfinite(sum.upper)) {
    return std::isfinite(sum.lower) ? concat("at least ", sum.lower)
                                    : concat("at most ", sum.upper);
  }
  return concat("between ", sum.lower, " and ", sum.upper);
}

std::optional<Conflict> among_rows(const Problem& problem, EntryBounds& bounds, arma::uword n) {
  Members rows = problem.all();
  std::erase_if(rows, [&](std::size_t member) { return !problem.sets[member].on_rows(); });
  if (rows.empty()) {
    return std::nullopt;
  }
  const std::vector<Interval> reach = reach_of_rows(bounds, n);
  const Members entrywise = problem.of_kind(problem.all(), SetKind::entrywise);
  for (arma::uword row = 0; row < n; ++row) {
    const auto within = [&](const Members& sets) { return reach_of(problem, sets, row, n); };
    if (auto conflict = conflict_at_row(problem, rows, entrywise, row, reach[row], within)) {
      return conflict;
    }
  }
  // The graph step takes these as one function, which must have a domain.
  const RowFunction all(problem, {rows}, n);
  const Interval total = all.total();
  if (misses({total.lower, total.lower}, {Interval{}.lower, total.upper}) ||
      misses({arma::accu(all.lower()), arma::accu(all.upper())}, total)) {
    return Conflict{rows, "no row sums within their bounds have a total within its bounds"};
  }
  return std::nullopt;
}

double distance_from_zero(const Problem& problem, std::size_t member, arma::uword n) {
  const AnySet& set = problem.sets[member];
  if (set.on_rows()) {
    return row_shift_norm(
        row_shift(RowFunction(problem, {{member}}, n).prox(arma::zeros(n), 1.0).sums));
  }
  if (set.kind == SetKind::mapped) {
    // The nearest image y is a normal of the set, so ‖y‖² ≤ ⟨y, map(G)⟩ ≤ ‖adjoint(y)‖‖G‖.
    arma::mat image = set.map.apply(arma::mat(n, n));
    set.project(image);
    const arma::mat normal = set.map.adjoint(image, n);
    const double length = arma::norm(normal + normal.t(), "fro") / 2;
    return length > 0.0 ? arma::dot(image, image) / length : 0.0;
  }
  if (set.kind == SetKind::spectral) {
    arma::vec values(n);
    set.project_spectrum(values);
    return arma::norm(values);
  }
  if (set.kind == SetKind::general) {
    arma::mat point(n, n);
    set.project(point);
    return arma::norm(point, "fro");
  }
  BoundsBuffer buffer(n);
  arma::vec column(n);
  arma::vec lengths(n);
  for (arma::uword j = 0; j < n; ++j) {
    const ColumnBounds bounds = buffer.ask(problem, {member}, j, n - j);
    for (arma::uword k = 0; k < n - j; ++k) {
      column[k] = bounds.clamp(0.0, k);
    }
    lengths[j] = column.head(n - j).is_zero() ? 0.0 : arma::norm(column.head(n - j));
  }
  return arma::norm(lengths);
}

}  // namespace

Conflict conflict_at_entry(const Members& entrywise, arma::uword i, arma::uword j,
                           const std::function<Interval(std::size_t member)>& bounds_of) {
  const auto lower_of = [&](std::size_t member) { return bounds_of(member).lower; };
  const auto upper_of = [&](std::size_t member) { return bounds_of(member).upper; };
  const std::size_t floor = std::ranges::max(entrywise, {}, lower_of);
  const std::size_t ceiling = std::ranges::min(entrywise, {}, upper_of);
  return {
      floor == ceiling ? Members{floor}
                       : Members{std::min(floor, ceiling), std::max(floor, ceiling)},
      concat("the entry at row ", i + 1, ", column ", j + 1, " (counting from 1) must be at least ",
             lower_of(floor), " and at most ", upper_of(ceiling))};
}

std::optional<Conflict> conflict_at_row(const Problem& problem, const Members& sums,
                                        const Members& entrywise, arma::uword row, Interval reach,
                                        const std::function<Interval(const Members&)>& within) {
  for (auto member = sums.begin(); member != sums.end(); ++member) {
    const Interval sum = bounds_of_row(problem.sets[*member], row);
    const auto other = std::find_if(sums.begin(), member, [&](std::size_t earlier) {
      return misses(bounds_of_row(problem.sets[earlier], row), sum);
    });
    if (other != member) {
      return Conflict{
          {*other, *member},
          concat("row ", row + 1, " (counting from 1) must sum to both ",
                 in_words(bounds_of_row(problem.sets[*other], row)), " and ", in_words(sum))};
    }
    if (!misses(reach, sum)) {
      continue;
    }
    Members needed = entrywise;
    for (const std::size_t suspect : entrywise) {
      Members others = needed;
      std::erase(others, suspect);
      needed = misses(within(others), sum) ? others : needed;
    }
    reach = within(needed);
    needed.insert(std::ranges::lower_bound(needed, *member), *member);
    const bool too_much = sum.upper < reach.lower;
    return Conflict{needed,
                    concat("row ", row + 1, " (counting from 1) must sum to ", in_words(sum),
                           ", but its entries add up to ", too_much ? "at least " : "at most ",
                           too_much ? reach.lower : reach.upper)};
  }
  return std::nullopt;
}

std::optional<Conflict> find_contradiction(const Problem& problem, EntryBounds& bounds,
                                           arma::uword n) {
  for (arma::uword j = 0; j < (bounds.uniform() ? 1 : n); ++j) {
    const ColumnBounds column = bounds.column(j);
    for (arma::uword i = j; i < n; ++i) {
      if (column.at(i - j).empty()) {
        return conflict_at_entry(problem.of_kind(problem.all(), SetKind::entrywise), i, j,
                                 [&](std::size_t member) {
                                   return bounds.column_of(problem.sets[member], j).at(i - j);
                                 });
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
