#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/solvers/directed/row_step.hpp>

// The conflicts that one entry or one row of a directed graph shows.
namespace gramsmith::detail {

Conflict RowStep::at_entry(arma::uword line, arma::uword k) const {
  const EntryLine places = table_.line(line);
  return conflict_at_entry(table_.sets, places.i(k), places.j(k), [&](std::size_t member) {
    return problem_.sets[member].own_bounds(places.i(k), places.j(k));
  });
}

Interval RowStep::reach_of(const Members& sets, arma::uword row) const {
  Interval reach{0.0, 0.0};
  for (arma::uword j = 0; j < table_.lines(); ++j) {
    Interval entry;
    for (const std::size_t member : sets) {
      narrow_entry(entry.lower, entry.upper, problem_.sets[member].own_bounds(row, j));
    }
    reach = {reach.lower + entry.lower, reach.upper + entry.upper};
  }
  return reach;
}

std::optional<Conflict> RowStep::at_row(arma::uword row) const {
  const arma::span entries(table_.start(row), table_.start(row + 1) - 1);
  Members sums = group_.sets;
  std::erase_if(sums, [&](std::size_t member) { return !problem_.sets[member].on_rows(); });
  return conflict_at_row(problem_, sums, problem_.of_kind(group_.sets, SetKind::entrywise), row,
                         {arma::accu(table_.lower(entries)), arma::accu(table_.upper(entries))},
                         [&](const Members& sets) { return reach_of(sets, row); });
}

std::optional<Conflict> RowStep::contradiction() const {
  for (arma::uword line = 0; line < table_.lines(); ++line) {
    for (arma::uword k = table_.start(line); k < table_.start(line + 1); ++k) {
      if (Interval{table_.lower[k], table_.upper[k]}.empty()) {
        return at_entry(line, k - table_.start(line));
      }
    }
  }
  for (arma::uword row = 0; row < table_.lines() && rows_; ++row) {
    if (auto conflict = at_row(row)) {
      return conflict;
    }
  }
  return std::nullopt;
}

}  // namespace gramsmith::detail
