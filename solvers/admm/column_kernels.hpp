#pragma once

#include <cstdint>
#include <span>

#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/solvers/admm/step.hpp>

// The loops of the entrywise passes, compiled for several instruction sets. Each acts on one column
// from the diagonal down, and its sums count the entries below the diagonal twice.
namespace gramsmith::detail {

/// The next point of a block, as a correction to g, so that an input which is already feasible
/// comes back unchanged.
inline double block_point(double g, double w, double multiplier, double pull, double inverse) {
  return g + ((pull * (w - g) - multiplier) * inverse);
}

/// A block's part of a column.
struct BlockColumn {
  const double* copy;
  double* multiplier;
  double* point;
};

/// A column of the graph step.
struct GraphColumn {
  std::size_t length;
  const double* input;
  double* graph;
  /// The new graph before the clamp, and after it.
  double* minimizer;
  double* updated;
  /// Summed over the blocks.
  double* normal;
  double* multiplier;
};

/// point += share·(X + (L + advance·(X − G)) / penalty)
void add_block_wish(std::span<double> point, double share, const double* copy,
                    const double* multiplier, const double* graph, double advance, double penalty);

/// The prox of `step`·(x − input)².
void pull_to_input(std::span<double> entries, const double* input, double step);

/// values ← scale·from + u_i + u_j. `shift` starts at u_j, and `from` may be the values.
void shift_column(std::span<double> values, double scale, const double* from, const double* shift);

/// Sets the updated entries, and clears the sums over the blocks.
void clamp_minimizer(const GraphColumn& column, ColumnBounds bounds);

struct BlockRates {
  /// Of the multiplier's two steps.
  double early;
  double late;
  /// Of the normal.
  double weight;
  /// For `block_point`.
  double pull;
  double inverse;
};

/// Moves the multiplier and the point, and adds to the support. Returns ‖X − G‖².
double advance_block(const GraphColumn& column, const BlockColumn& block, const BlockRates& rates,
                     Norms& squares);

/// Adds the normal of a graph step that is a projection, and returns its support.
double add_clamp_normal(const GraphColumn& column, double weight, const double* shift);

/// The same under another objective.
double add_cancelling_normal(const GraphColumn& column, double weight, const double* shift,
                             ColumnBounds bounds);

/// Replaces the graph by the updated entries, and adds the squares of the norms.
void advance_graph(const GraphColumn& column, Norms& squares);

/// Adds the clamped values to the sums of their rows, from `sums` on, and those below the diagonal
/// to the first too. Returns their absolute sum, counting each once.
double add_clamped(std::span<const double> values, ColumnBounds bounds, double* sums);

/// Writes the positions of the values that touch neither bound, and returns how many there are.
std::size_t find_between(std::span<const double> values, ColumnBounds bounds,
                         std::uint32_t* positions);

/// The same for those that the clamp leaves above their lower bound.
std::size_t find_raised(std::span<const double> values, ColumnBounds bounds,
                        std::uint32_t* positions);

}  // namespace gramsmith::detail
