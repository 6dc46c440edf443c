#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <gramsmith/framework/base/padded_rows.hpp>
#include <gramsmith/solvers/nonnegative_factor/sparse_rows.hpp>

// The loops that take the time, each over a run of the factor's rows. They skip the blocks and the
// entries of B that are zero.
namespace gramsmith::detail {

/// The blocks of a row that may be nonzero. Block b has bit b modulo 64.
using BlockMask = std::uint64_t;

struct RowRun {
  std::size_t first;
  std::size_t last;
};

/// The gradient g is `factor` · `table` + `pulls` · `factor`. With row sums, the table has two more
/// rows: row i of g gets the first of them times `row_multipliers[i]`, and the second as it is.
template <class Real>
struct GradientParts {
  const SparseRows<Real>& pulls;
  const PaddedRows<Real>& factor;
  std::span<const BlockMask> masks;
  const PaddedRows<Real>& table;
  std::span<const Real> row_multipliers;
};

/// Writes the gradient of the run's rows to `gradient`.
void find_gradient(const GradientParts<float>& parts, RowRun run, float* gradient);
void find_gradient(const GradientParts<double>& parts, RowRun run, double* gradient);

/// Sums over the entries of B. With θ the trace's multiplier, h is g + θB, and Δ is the change
/// since the step before.
struct StepSums {
  double on_factor = 0.0;  ///< ⟨h, B⟩
  double residual = 0.0;   ///< ‖h‖², without the entries where B is zero and h positive
  double on_move = 0.0;    ///< ⟨h, ΔB⟩
  double curvature = 0.0;  ///< ⟨Δg, ΔB⟩
  double move = 0.0;       ///< ‖ΔB‖²
  double next = 0.0;       ///< The squared norm of the next factor

  void operator+=(const StepSums& other);
};

/// A step overwrites the last factor with the next, and the last gradient with this one.
template <class Real>
struct StepParts {
  const Real* factor;
  const Real* gradient;
  Real* last_factor;
  Real* last_gradient;
  Real length;
  Real momentum;
  Real trace_multiplier;
};

/// A gradient step with momentum on `count` entries, clamped at zero.
StepSums take_step(const StepParts<float>& parts, std::size_t count);
StepSums take_step(const StepParts<double>& parts, std::size_t count);

/// Scales the run's rows and notes their masks. `gram` becomes their BᵀB and, after `stride` rows,
/// their sum.
void measure_rows(PaddedRows<float>& factor, RowRun run, float scale, std::span<BlockMask> masks,
                  PaddedRows<float>& gram);
void measure_rows(PaddedRows<double>& factor, RowRun run, double scale, std::span<BlockMask> masks,
                  PaddedRows<double>& gram);

}  // namespace gramsmith::detail
