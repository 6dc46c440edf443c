#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/solvers/directed/row_step.hpp>
#include <gramsmith/solvers/proximal/increasing_root.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword entries_in_task = 50'000;

EntryTable::Lines lines_for(const Problem& problem, const Group& group, bool on_list) {
  if (on_list) {
    return EntryTable::Lines::listed;
  }
  return problem.has_rows(group) ? EntryTable::Lines::rows : EntryTable::Lines::columns;
}

}  // namespace

RowStep::RowStep(const Problem& problem, Group group, const InputMatrix& input, bool on_list)
    : problem_(problem),
      group_(std::move(group)),
      table_(problem, group_, input, lines_for(problem, group_, on_list)),
      shifts_(input.size()) {
  if (problem.has_rows(group_)) {
    rows_.emplace(problem, group_, input.size());
  }
}

double RowStep::norm_limit() const {
  double squares = 0.0;
  for (arma::uword line = 0; line < table_.lines(); ++line) {
    double of_entries = 0.0;
    double absolute_sum = rows_ ? rows_->upper()[line] : arma::datum::inf;
    for (arma::uword k = table_.start(line); k < table_.start(line + 1); ++k) {
      of_entries += std::pow(std::max(-table_.lower[k], table_.upper[k]), 2);
      absolute_sum += 2 * std::max(-table_.lower[k], 0.0);
    }
    squares += std::min(of_entries, absolute_sum * absolute_sum);
  }
  return std::sqrt(squares);
}

double RowStep::centre(arma::uword line, double step, std::span<double> entries) const {
  const double kept = std::isinf(step) ? 0.0 : 1.0 / (1.0 + (step * table_.curvature));
  const double inner_step = std::isinf(step) ? 1.0 / table_.curvature : step * kept;
  if (!table_.slopes.is_empty()) {
    const double* slopes = table_.slopes.memptr() + table_.start(line);
    for (std::size_t k = 0; k < entries.size(); ++k) {
      entries[k] = (kept * entries[k]) - (inner_step * slopes[k]);
    }
  }
  return inner_step;
}

void RowStep::shifted(arma::uword line, std::span<const double> centres, double inner_step,
                      double shift, std::span<double> entries) const {
  std::ranges::transform(centres, entries.begin(), [shift](double b) { return b + shift; });
  if (table_.curved) {
    table_.curved(table_.line(line), inner_step, table_.input.memptr() + table_.start(line),
                  entries);
  }
}

double RowStep::clamp(arma::uword line, std::span<double> entries) const {
  const double* lower = table_.lower.memptr() + table_.start(line);
  const double* upper = table_.upper.memptr() + table_.start(line);
  double* values = entries.data();
  const std::size_t count = entries.size();
  double sum = 0.0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t k = 0; k < count; ++k) {
    const double least = lower[k];
    const double most = upper[k];
    const double value = values[k];
    values[k] = std::min(std::max(value, least), most);
    sum += values[k];
  }
  return sum;
}

// The shift is right if the sum s is the row function's prox of s − mτ, for m entries.
void RowStep::solve_line(arma::uword line, double step, std::span<double> entries,
                         std::vector<double>& centres) {
  const double inner_step = centre(line, step, entries);
  if (!rows_) {
    shifted(line, entries, inner_step, 0.0, entries);
    std::ignore = clamp(line, entries);
    return;
  }
  centres.assign(entries.begin(), entries.end());
  const auto count = static_cast<double>(entries.size());
  // A search from the last shift fails if that was for a point of a far larger size.
  const auto [least, most] = std::ranges::minmax(centres);
  const bool is_near = std::abs(shifts_[line]) <= 2 * std::max(-least, most);
  IncreasingRoot root(is_near ? shifts_[line] : 0.0);
  for (int round = 0; round < IncreasingRoot::most_steps; ++round) {
    shifts_[line] = root.next();
    shifted(line, centres, inner_step, shifts_[line], entries);
    const double sum = clamp(line, entries);
    const double wanted = rows_->prox_of_row(line, sum - (count * root.next()), count * inner_step);
    const double rounding = 2e-15 * (std::abs(sum) + std::abs(wanted) + std::abs(root.next()));
    if (root.take((sum - wanted) / count, rounding / count)) {
      break;
    }
  }
}

void RowStep::prox(std::span<double> entries, double step) {
  const auto solve = [&](std::size_t first, std::size_t end) {
    std::vector<double> centres;
    for (std::size_t line = first; line < end; ++line) {
      solve_line(line, step, entries.subspan(table_.start(line), table_.length(line)), centres);
    }
  };
  // A term may be a user's, and not safe to call from several threads.
  if (table_.curved || (rows_ && rows_->has_terms()) || table_.size() <= entries_in_task) {
    solve(0, table_.lines());
  } else {
    for_each_block("solving the rows", table_.lines(),
                   1 + (table_.lines() * entries_in_task / table_.size()), solve);
  }
}

void RowStep::prox(arma::mat& graph, double step) {
  if (table_.by_rows()) {
    arma::inplace_trans(graph);
  }
  prox(std::span(graph.memptr(), graph.n_elem), step);
  if (table_.by_rows()) {
    arma::inplace_trans(graph);
  }
}

void RowStep::report(arma::vec point, double step, std::vector<SetReport>& reports) {
  arma::vec squares(problem_.sets.size());
  for (arma::uword line = 0; line < table_.lines(); ++line) {
    const std::span entries(point.memptr() + table_.start(line), table_.length(line));
    const double inner_step = centre(line, step, entries);
    shifted(line, entries, inner_step, shifts_[line], entries);
    const EntryLine places = table_.line(line);
    for (arma::uword k = 0; k < entries.size(); ++k) {
      const arma::uword place = table_.start(line) + k;
      const double held = std::min(std::max(entries[k], table_.lower[place]), table_.upper[place]);
      const auto holds = [&](std::size_t member) {
        const Interval bounds = problem_.sets[member].own_bounds(places.i(k), places.j(k));
        return held == (entries[k] < held ? bounds.lower : bounds.upper);
      };
      if (held != entries[k]) {
        squares[*std::ranges::find_if(table_.sets, holds)] +=
            std::pow((held - entries[k]) / inner_step, 2);
      }
    }
    // A list holds its other entries against the pull on the row, as far as can be told.
    const double pull = std::pow(shifts_[line] / inner_step, 2);
    for (const std::size_t member : group_.sets) {
      const AnySet& set = problem_.sets[member];
      if (set.on_rows()) {
        squares[member] += pull * static_cast<double>(entries.size());
      } else if (set.lists_entries) {
        squares[member] += pull * static_cast<double>(table_.lines() - entries.size());
      }
    }
  }
  for (const std::size_t member : group_.sets) {
    reports[member].multiplier_norm = std::sqrt(squares[member]);
  }
}

}  // namespace gramsmith::detail
