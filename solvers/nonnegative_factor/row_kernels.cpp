#include <algorithm>
#include <array>
#include <vector>

#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/solvers/nonnegative_factor/row_kernels.hpp>

namespace gramsmith::detail {
namespace {

/// The factor is scaled to columns of about unit length. Products of smaller entries than this
/// would be subnormal in single precision, and slow.
constexpr double least_entry = 1e-15;

constexpr BlockMask bit_of(std::size_t offset) {
  return BlockMask{1} << (offset / block_width % 64);
}

/// Weights on rows of a matrix.
template <class Real>
struct Mix {
  const std::uint32_t* rows;
  const Real* weights;
  std::size_t count;
};

/// Where some blocks of a row begin.
struct Offsets {
  const std::uint32_t* first;
  const std::uint32_t* last;

  [[nodiscard]] const std::uint32_t* begin() const { return first; }
  [[nodiscard]] const std::uint32_t* end() const { return last; }
  [[nodiscard]] std::ptrdiff_t size() const { return last - first; }
};

/// The offsets of some blocks, and a row's entries in them that are not zero.
template <class Real>
class RowSupport {
 public:
  explicit RowSupport(std::size_t stride)
      : stride_(stride),
        offsets_((stride / block_width) + 1),
        columns_(stride + 3),
        entries_(stride + 3) {}

  [[gnu::always_inline]] Offsets blocks(BlockMask mask) {
    std::size_t count = 0;
    for (std::uint32_t offset = 0; offset < stride_; offset += block_width) {
      offsets_[count] = offset;
      count += (mask & bit_of(offset)) != 0 ? 1 : 0;
    }
    return {offsets_.data(), offsets_.data() + count};
  }

  [[gnu::always_inline]] Mix<Real> nonzeros(const Real* row, Offsets within) {
    std::uint32_t* columns = columns_.data();
    Real* entries = entries_.data();
    std::size_t count = 0;
    for (const std::uint32_t offset : within) {
      for (std::uint32_t lane = 0; lane < block_width; ++lane) {
        const Real entry = row[offset + lane];
        columns[count] = offset + lane;
        entries[count] = entry;
        count += entry > 0 ? 1 : 0;
      }
    }
    return {columns, entries, count};
  }

  /// For what `nonzeros` returned last.
  [[gnu::always_inline]] void append(Mix<Real>& mix, std::size_t column, Real entry) {
    columns_[mix.count] = static_cast<std::uint32_t>(column);
    entries_[mix.count++] = entry;
  }

 private:
  std::size_t stride_;
  std::vector<std::uint32_t> offsets_;
  std::vector<std::uint32_t> columns_;
  std::vector<Real> entries_;
};

/// The sums stay in registers until the end.
template <std::size_t Blocks, class Real>
[[gnu::always_inline]] inline void add_mix_in(const Mix<Real>& mix, const PaddedRows<Real>& matrix,
                                              const std::uint32_t* offsets, Real* sum) {
  alignas(64) std::array<std::array<Real, block_width>, Blocks> sums{};
  for (std::size_t entry = 0; entry < mix.count; ++entry) {
    const Real weight = mix.weights[entry];
    const Real* row = matrix[mix.rows[entry]];
#pragma GCC unroll 4
    for (std::size_t block = 0; block < Blocks; ++block) {
      const Real* given = row + offsets[block];
#pragma omp simd
      for (std::size_t lane = 0; lane < block_width; ++lane) {
        sums[block][lane] += weight * given[lane];
      }
    }
  }
#pragma GCC unroll 4
  for (std::size_t block = 0; block < Blocks; ++block) {
    Real* target = sum + offsets[block];
#pragma omp simd
    for (std::size_t lane = 0; lane < block_width; ++lane) {
      target[lane] += sums[block][lane];
    }
  }
}

template <class Real>
[[gnu::always_inline]] inline void add_mix(const Mix<Real>& mix, const PaddedRows<Real>& matrix,
                                           Offsets offsets, Real* sum) {
  // Five go as three and two, since one block alone waits for each addition.
  for (; offsets.size() >= 4 && offsets.size() != 5; offsets.first += 4) {
    add_mix_in<4>(mix, matrix, offsets.first, sum);
  }
  if (offsets.size() >= 3) {
    add_mix_in<3>(mix, matrix, offsets.first, sum);
    offsets.first += 3;
  }
  if (offsets.size() == 2) {
    add_mix_in<2>(mix, matrix, offsets.first, sum);
  } else if (offsets.size() == 1) {
    add_mix_in<1>(mix, matrix, offsets.first, sum);
  }
}

template <class Real>
[[gnu::always_inline]] inline void gradient_of(const GradientParts<Real>& parts, RowRun run,
                                               RowSupport<Real>& support, Real* gradient) {
  const std::size_t stride = parts.factor.stride();
  std::fill_n(gradient, (run.last - run.first) * stride, Real{0});
  for (std::size_t i = run.first; i < run.last; ++i, gradient += stride) {
    const std::size_t start = parts.pulls.starts[i];
    const Mix<Real> neighbors{parts.pulls.columns.data() + start, parts.pulls.values.data() + start,
                              parts.pulls.starts[i + 1] - start};
    BlockMask reached = 0;
    for (std::size_t entry = 0; entry < neighbors.count; ++entry) {
      reached |= parts.masks[neighbors.rows[entry]];
    }
    add_mix(neighbors, parts.factor, support.blocks(reached), gradient);

    Mix<Real> own = support.nonzeros(parts.factor[i], support.blocks(parts.masks[i]));
    if (!parts.row_multipliers.empty()) {
      support.append(own, stride, parts.row_multipliers[i]);
      support.append(own, stride + 1, 1);
    }
    add_mix(own, parts.table, support.blocks(~BlockMask{0}), gradient);
  }
}

template <class Real>
[[gnu::always_inline]] inline StepSums step_of(const StepParts<Real>& parts, std::size_t count) {
  const Real* factor = parts.factor;
  const Real* gradient = parts.gradient;
  Real* last_factor = parts.last_factor;
  Real* last_gradient = parts.last_gradient;
  const Real length = parts.length;
  const Real momentum = parts.momentum;
  const Real multiplier = parts.trace_multiplier;
  Real on_factor = 0;
  Real residual = 0;
  Real on_move = 0;
  Real curvature = 0;
  Real moves = 0;
  Real norm = 0;
#pragma omp simd reduction(+ : on_factor, residual, on_move, curvature, moves, norm)
  for (std::size_t k = 0; k < count; ++k) {
    const Real entry = factor[k];
    const Real slope = gradient[k];
    const Real move = entry - last_factor[k];
    const Real change = slope - last_gradient[k];
    const Real whole = slope + (multiplier * entry);
    const Real downhill = whole < 0 ? whole : 0;
    const Real error = entry > 0 ? whole : downhill;
    const Real stepped = entry - (length * slope) + (momentum * (move - (length * change)));
    const Real next = stepped > static_cast<Real>(least_entry) ? stepped : 0;
    on_factor += whole * entry;
    residual += error * error;
    on_move += whole * move;
    curvature += change * move;
    moves += move * move;
    norm += next * next;
    last_factor[k] = next;
    last_gradient[k] = slope;
  }
  return {on_factor, residual, on_move, curvature, moves, norm};
}

template <class Real>
[[gnu::always_inline]] inline void add_block(Real weight, const Real* given, Real* sum) {
#pragma omp simd
  for (std::size_t lane = 0; lane < block_width; ++lane) {
    sum[lane] += weight * given[lane];
  }
}

template <class Real>
[[gnu::always_inline]] inline void measure(PaddedRows<Real>& factor, RowRun run, Real scale,
                                           RowSupport<Real>& support, BlockMask* masks,
                                           PaddedRows<Real>& gram) {
  const std::size_t stride = factor.stride();
  std::fill_n(gram[0], (stride + 1) * stride, Real{0});
  for (std::size_t i = run.first; i < run.last; ++i) {
    Real* row = factor[i];
#pragma omp simd
    for (std::size_t k = 0; k < stride; ++k) {
      row[k] *= scale;
    }
    Mix<Real> own = support.nonzeros(row, support.blocks(~BlockMask{0}));
    BlockMask mask = 0;
    for (std::size_t entry = 0; entry < own.count; ++entry) {
      mask |= bit_of(own.rows[entry]);
    }
    masks[i] = mask;
    support.append(own, stride, 1);
    for (const std::uint32_t offset : support.blocks(mask)) {
      for (std::size_t entry = 0; entry < own.count; ++entry) {
        add_block(own.weights[entry], row + offset, gram[own.rows[entry]] + offset);
      }
    }
  }
}

}  // namespace

void StepSums::operator+=(const StepSums& other) {
  on_factor += other.on_factor;
  residual += other.residual;
  on_move += other.on_move;
  curvature += other.curvature;
  move += other.move;
  next += other.next;
}

namespace {

GRAMSMITH_VECTORIZED void single_gradient(const GradientParts<float>& parts, RowRun run,
                                          RowSupport<float>& support, float* gradient) {
  gradient_of(parts, run, support, gradient);
}

GRAMSMITH_VECTORIZED StepSums single_step(const StepParts<float>& parts, std::size_t count) {
  return step_of(parts, count);
}

GRAMSMITH_VECTORIZED void single_measure(PaddedRows<float>& factor, RowRun run, float scale,
                                         RowSupport<float>& support, BlockMask* masks,
                                         PaddedRows<float>& gram) {
  measure(factor, run, scale, support, masks, gram);
}

GRAMSMITH_VECTORIZED void double_gradient(const GradientParts<double>& parts, RowRun run,
                                          RowSupport<double>& support, double* gradient) {
  gradient_of(parts, run, support, gradient);
}

}  // namespace

// A function that is compiled several times can be called only from its own file, and clang 19
// fails to link one that calls a constructor.

void find_gradient(const GradientParts<float>& parts, RowRun run, float* gradient) {
  RowSupport<float> support(parts.factor.stride());
  single_gradient(parts, run, support, gradient);
}

void find_gradient(const GradientParts<double>& parts, RowRun run, double* gradient) {
  RowSupport<double> support(parts.factor.stride());
  double_gradient(parts, run, support, gradient);
}

StepSums take_step(const StepParts<float>& parts, std::size_t count) {
  return single_step(parts, count);
}

StepSums take_step(const StepParts<double>& parts, std::size_t count) {
  return step_of(parts, count);
}

void measure_rows(PaddedRows<float>& factor, RowRun run, float scale, std::span<BlockMask> masks,
                  PaddedRows<float>& gram) {
  RowSupport<float> support(factor.stride());
  single_measure(factor, run, scale, support, masks.data(), gram);
}

void measure_rows(PaddedRows<double>& factor, RowRun run, double scale, std::span<BlockMask> masks,
                  PaddedRows<double>& gram) {
  RowSupport<double> support(factor.stride());
  measure(factor, run, scale, support, masks.data(), gram);
}

}  // namespace gramsmith::detail
