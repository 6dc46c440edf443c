#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/solvers/admm/column_kernels.hpp>

namespace gramsmith::detail {
namespace {

/// Few entries pass, so whole runs of them are tested first.
template <class Test>
[[gnu::always_inline]] inline std::size_t find_passing(std::size_t length, std::uint32_t* positions,
                                                       const Test& passes) {
  constexpr std::size_t run = 16;
  std::size_t count = 0;
  for (std::size_t first = 0; first < length; first += run) {
    double passing = 1.0;
    if (first + run <= length) {
      passing = 0.0;
#pragma omp simd reduction(+ : passing)
      for (std::size_t k = 0; k < run; ++k) {
        passing += passes(first + k) ? 1.0 : 0.0;
      }
    }
    const std::size_t last = passing > 0.0 ? std::min(first + run, length) : first;
    for (std::size_t k = first; k < last; ++k) {
      positions[count] = static_cast<std::uint32_t>(k);
      count += passes(k) ? 1 : 0;
    }
  }
  return count;
}

/// How many entries of the matrix one of a column stands for. Vectors compare 32-bit integers on
/// every instruction set.
inline double multiplicity(std::size_t k) {
  return 1.0 + static_cast<double>(std::min(static_cast<int>(k), 1));
}

}  // namespace

GRAMSMITH_VECTORIZED
void add_block_wish(std::span<double> point, double share, const double* copy,
                    const double* multiplier, const double* graph, double advance, double penalty) {
  const double inverse = 1.0 / penalty;
  const std::size_t length = point.size();
  double* sum = point.data();
#pragma omp simd
  for (std::size_t k = 0; k < length; ++k) {
    sum[k] += share * (copy[k] + (multiplier[k] + advance * (copy[k] - graph[k])) * inverse);
  }
}

GRAMSMITH_VECTORIZED
void pull_to_input(std::span<double> entries, const double* input, double step) {
  // As a correction to x, which a far larger input would otherwise round away.
  const double share = 2.0 * step / (1.0 + 2.0 * step);
  const std::size_t length = entries.size();
  double* x = entries.data();
#pragma omp simd
  for (std::size_t k = 0; k < length; ++k) {
    x[k] += (input[k] - x[k]) * share;
  }
}

GRAMSMITH_VECTORIZED
void shift_column(std::span<double> values, double scale, const double* from, const double* shift) {
  const double own = shift[0];
  const std::size_t length = values.size();
  double* to = values.data();
#pragma omp simd
  for (std::size_t k = 0; k < length; ++k) {
    to[k] = scale * from[k] + shift[k] + own;
  }
}

GRAMSMITH_VECTORIZED
void clamp_minimizer(const GraphColumn& column, ColumnBounds bounds) {
  const GraphColumn c = column;
#pragma omp simd
  for (std::size_t k = 0; k < c.length; ++k) {
    c.updated[k] = bounds.clamp(c.minimizer[k], k);
    c.normal[k] = 0.0;
    c.multiplier[k] = 0.0;
  }
}

GRAMSMITH_VECTORIZED
double advance_block(const GraphColumn& column, const BlockColumn& block, const BlockRates& rates,
                     Norms& squares) {
  const GraphColumn c = column;
  const BlockRates r = rates;
  const double* x = block.copy;
  double* l = block.multiplier;
  double* v = block.point;
  double distance = 0.0;
  double support = 0.0;
#pragma omp simd reduction(+ : distance, support)
  for (std::size_t k = 0; k < c.length; ++k) {
    const double before = x[k] - c.graph[k];
    const double after = x[k] - c.updated[k];
    const double normal = r.weight * (v[k] - x[k]);
    l[k] += r.early * before + r.late * after;
    v[k] = block_point(c.updated[k], c.input[k], l[k], r.pull, r.inverse);
    c.normal[k] += normal;
    c.multiplier[k] += l[k];
    distance += multiplicity(k) * after * after;
    support += multiplicity(k) * normal * x[k];
  }
  squares.support += support;
  return distance;
}

GRAMSMITH_VECTORIZED
double add_clamp_normal(const GraphColumn& column, double weight, const double* shift) {
  const GraphColumn c = column;
  const double own_shift = shift[0];
  double support = 0.0;
#pragma omp simd reduction(+ : support)
  for (std::size_t k = 0; k < c.length; ++k) {
    const double own = weight * (c.minimizer[k] - c.updated[k] - shift[k] - own_shift);
    c.normal[k] += own;
    support += multiplicity(k) * own * c.updated[k];
  }
  return support;
}

// Under another objective the clamp hides part of the normal in the prox. Any normal of the bounds
// serves a certificate, so this takes the one that cancels most of the others.
double add_cancelling_normal(const GraphColumn& column, double weight, const double* shift,
                             ColumnBounds bounds) {
  double support = 0.0;
  for (std::size_t k = 0; k < column.length; ++k) {
    const double of_rows = -weight * (shift[k] + shift[0]);
    const double wanted = -(column.normal[k] + of_rows);
    const bool allowed = column.updated[k] == (wanted < 0.0 ? bounds.lower[k] : bounds.upper[k]);
    const double own = allowed ? -column.normal[k] : of_rows;
    column.normal[k] += own;
    support += multiplicity(k) * own * column.updated[k];
  }
  return support;
}

GRAMSMITH_VECTORIZED
void advance_graph(const GraphColumn& column, Norms& squares) {
  const GraphColumn c = column;
  double step = 0.0;
  double size = 0.0;
  double multiplier = 0.0;
  double distance = 0.0;
  double normal = 0.0;
  double on_input = 0.0;
#pragma omp simd reduction(+ : step, size, multiplier, distance, normal, on_input)
  for (std::size_t k = 0; k < c.length; ++k) {
    const double count = multiplicity(k);
    const double entry = c.updated[k];
    const double y = c.normal[k];
    step += count * (entry - c.graph[k]) * (entry - c.graph[k]);
    size += count * entry * entry;
    multiplier += count * c.multiplier[k] * c.multiplier[k];
    distance += count * (entry - c.input[k]) * (entry - c.input[k]);
    normal += count * y * y;
    on_input += count * y * c.input[k];
    c.graph[k] = entry;
  }
  squares.step += step;
  squares.graph += size;
  squares.multiplier += multiplier;
  squares.distance_to_input += distance;
  squares.normal += normal;
  squares.normal_on_input += on_input;
}

GRAMSMITH_VECTORIZED
double add_clamped(std::span<const double> values, ColumnBounds bounds, double* sums) {
  const std::size_t length = values.size();
  const double* value = values.data();
  double total = bounds.clamp(value[0], 0);
  double absolute = std::abs(total);
#pragma omp simd reduction(+ : total, absolute)
  for (std::size_t k = 1; k < length; ++k) {
    const double clamped = bounds.clamp(value[k], k);
    sums[k] += clamped;
    total += clamped;
    absolute += std::abs(clamped);
  }
  sums[0] += total;
  return absolute;
}

GRAMSMITH_VECTORIZED
std::size_t find_between(std::span<const double> values, ColumnBounds bounds,
                         std::uint32_t* positions) {
  const double* value = values.data();
  return find_passing(values.size(), positions, [=](std::size_t k) {
    return std::min(value[k] - bounds.lower[k], bounds.upper[k] - value[k]) > 0.0;
  });
}

GRAMSMITH_VECTORIZED
std::size_t find_raised(std::span<const double> values, ColumnBounds bounds,
                        std::uint32_t* positions) {
  const double* value = values.data();
  return find_passing(values.size(), positions,
                      [=](std::size_t k) { return bounds.clamp(value[k], k) > bounds.lower[k]; });
}

}  // namespace gramsmith::detail
