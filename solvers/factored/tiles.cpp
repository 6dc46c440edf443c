#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/solvers/factored/short_dot.hpp>
#include <gramsmith/solvers/factored/tiles.hpp>

namespace gramsmith::detail {
namespace {

/// Hardly any multiplier returns to a positive base exactly. Where X is negligible, one is taken
/// as the base within this many of the steps that a negligible X causes. Tuned on neighbour graphs.
constexpr double idle_steps = 4.0;

/// Keeps its memory while the count stays near, and gives it back when that has fallen.
template <class Value>
void keep_first(const std::vector<Value>& from, std::size_t count, std::vector<Value>& to) {
  if (count > to.capacity() || 3 * count < 2 * to.capacity()) {
    to = std::vector<Value>();
    to.reserve(count + (count / 16));
  }
  to.assign(from.data(), from.data() + count);
}

/// One bit for each of 64 bytes that are 0 or 1.
inline std::uint64_t pack_marks(const std::uint8_t* marks) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  for (std::size_t word = 0; word < 8; ++word) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, marks + (8 * word), 8);
    bits |= ((eight * 0x0102040810204080U) >> 56U) << (8 * word);
  }
  return bits;
}

template <class T>
class EntryStep {
 public:
  struct Bounds {
    T lower;
    T upper;

    explicit Bounds(const Interval& interval)
        : lower(narrowed(interval.lower)), upper(narrowed(interval.upper)) {}
    static T narrowed(double bound) {
      constexpr double most = std::numeric_limits<T>::max();
      return static_cast<T>(std::clamp(bound, -most, most));
    }
    /// What brings a value inside.
    [[nodiscard]] T shortfall(T value) const {
      const T least = lower;
      const T most = upper;
      return std::min(std::max(value, least), most) - value;
    }
  };

  EntryStep(const DualStep& step, float base)
      : base_(base),
        length_(static_cast<T>(step.length)),
        inverse_(1 / length_),
        extrapolation_(static_cast<T>(step.extrapolation)) {}

  /// Returns the square of G − X.
  T advance(T entry, T before, Bounds bounds, float& multiplier, float& extrapolated) const {
    const T after = (length_ * bounds.shortfall(entry - ((before + base_) * inverse_))) - base_;
    multiplier = static_cast<float>(after);
    extrapolated = static_cast<float>(after + (extrapolation_ * (after - before)));
    const T gap = (after - before) * inverse_;
    return gap * gap;
  }

 private:
  T base_;
  T length_;
  T inverse_;
  T extrapolation_;
};

template <class T>
inline void step_entries(Tile& tile, Patch<const T> factor, const DualStep& step) {
  using Bounds = typename EntryStep<T>::Bounds;
  const EntryStep<T> rule(step, tile.base);
  const auto advance = [&](TileEntries& entries, std::size_t k, std::size_t i, std::size_t j,
                           Bounds bounds) {
    const T entry =
        short_dot(factor.column(tile.left + j), factor.column(tile.top + i), factor.rows);
    rule.advance(entry, entries.multipliers[k], bounds, entries.multipliers[k],
                 entries.extrapolated[k]);
  };
  const Bounds usual(step.intervals->front());
  tile.active.for_each(
      [&](std::size_t k, std::size_t i, std::size_t j) { advance(tile.active, k, i, j, usual); });
  tile.special.for_each([&](std::size_t k, std::size_t i, std::size_t j) {
    advance(tile.special, k, i, j, Bounds((*step.intervals)[tile.intervals[k]]));
  });
}

template <class T>
class TileStep {
 public:
  TileStep(Tile& tile, const DualStep& step, TileEntries& spare)
      : tile_(tile), step_(step), spare_(spare) {
    spare.starts.assign(1, 0);
    spare.rows.resize(std::max(spare.rows.size(), tile.height * tile.width));
    spare.multipliers.resize(spare.rows.size());
    spare.extrapolated.resize(spare.rows.size());
  }

  Shortfall run(Patch<T> entries) {
    for (std::size_t j = 0; j < tile_.width; ++j) {
      T* column = entries.column(j);
      std::fill_n(column, tile_.first_row(j), T{0});
      spread_active(j);
      step_special(j, column);
      mark(column);
      step_marked(column);
      if (tile_.base > 0) {
        before_.fill(0);
      }
    }
    TileEntries& active = tile_.active;
    const std::size_t count = spare_.starts.back();
    keep_first(spare_.starts, count == 0 ? 0 : spare_.starts.size(), active.starts);
    keep_first(spare_.rows, count, active.rows);
    keep_first(spare_.multipliers, count, active.multipliers);
    keep_first(spare_.extrapolated, count, active.extrapolated);
    // Counting the diagonal twice as well errs on the safe side.
    return {2 * squares_, 2 * ignored_};
  }

 private:
  using Bounds = typename EntryStep<T>::Bounds;

  void spread_active(std::size_t j) {
    const TileEntries& active = tile_.active;
    if (active.starts.empty()) {
      return;
    }
    for (std::size_t k = active.starts[j]; k < active.starts[j + 1]; ++k) {
      before_[active.rows[k]] = active.multipliers[k];
    }
  }

  /// Leaves zeros, which the usual bounds allow.
  void step_special(std::size_t j, T* column) {
    TileEntries& special = tile_.special;
    if (special.starts.empty()) {
      return;
    }
    for (std::size_t k = special.starts[j]; k < special.starts[j + 1]; ++k) {
      const std::size_t i = special.rows[k];
      // After a warm start, an entry that was usual can bring a multiplier along.
      const T before = special.multipliers[k] + std::exchange(before_[i], T{0});
      squares_ += rule_.advance(std::exchange(column[i], T{0}), before,
                                Bounds((*step_.intervals)[tile_.intervals[k]]),
                                special.multipliers[k], special.extrapolated[k]);
    }
  }

  void mark(const T* column) {
    const Bounds bounds = tile_.base > 0 ? Bounds({0.0, 0.0}) : usual_;
    const auto negligible = static_cast<T>(step_.negligible);
    const T idle = tile_.base > 0 ? static_cast<T>(idle_steps * step_.length) * negligible : 0;
    const std::size_t height = tile_.height;
    const T* before = before_.data();
    std::uint8_t* marks = marks_.data();
    T ignored = 0;
#pragma omp simd reduction(+ : ignored)
    for (std::size_t i = 0; i < height; ++i) {
      const T gap = bounds.shortfall(column[i]);
      const int marked = int{std::abs(gap) > negligible} | int{std::abs(before[i]) > idle};
      marks[i] = static_cast<std::uint8_t>(marked);
      ignored += gap * gap * static_cast<T>(1 - marked);
    }
    ignored_ += ignored;
  }

  void step_marked(const T* column) {
    std::uint32_t count = spare_.starts.back();
    std::uint16_t* rows = spare_.rows.data();
    float* multipliers = spare_.multipliers.data();
    float* extrapolated = spare_.extrapolated.data();
    T squares = 0;
    for (std::size_t first = 0; first < tile_.height; first += 64) {
      for (std::uint64_t bits = pack_marks(&marks_[first]); bits != 0; bits &= bits - 1, ++count) {
        const std::size_t i = first + static_cast<std::size_t>(std::countr_zero(bits));
        rows[count] = static_cast<std::uint16_t>(i);
        squares += rule_.advance(column[i], std::exchange(before_[i], T{0}), usual_,
                                 multipliers[count], extrapolated[count]);
      }
    }
    spare_.starts.push_back(count);
    squares_ += squares;
  }

  Tile& tile_;
  const DualStep& step_;
  TileEntries& spare_;
  Bounds usual_{step_.intervals->front()};
  EntryStep<T> rule_{step_, tile_.base};
  /// One column's multipliers, and which of its entries need a step.
  std::array<T, Tile::max_edge> before_{};
  std::array<std::uint8_t, Tile::max_edge> marks_{};
  double squares_ = 0.0;
  double ignored_ = 0.0;
};

}  // namespace

std::vector<Tile> cover_triangle(std::size_t points) {
  // Enough tiles to share out, but each large enough for the BLAS to reach its speed.
  const std::size_t edge = std::min(64 * ((points / 384) + 1), Tile::max_edge);
  std::vector<Tile> tiles;
  for (std::size_t top = 0; top < points; top += edge) {
    for (std::size_t left = 0; left <= top; left += edge) {
      tiles.push_back({top, left, std::min(edge, points - top), std::min(edge, points - left)});
    }
  }
  return tiles;
}

GRAMSMITH_VECTORIZED Shortfall step_multipliers(Tile& tile, Patch<float> entries,
                                                const DualStep& step, TileEntries& spare) {
  return TileStep<float>(tile, step, spare).run(entries);
}

GRAMSMITH_VECTORIZED Shortfall step_multipliers(Tile& tile, Patch<double> entries,
                                                const DualStep& step, TileEntries& spare) {
  return TileStep<double>(tile, step, spare).run(entries);
}

GRAMSMITH_VECTORIZED void step_listed(Tile& tile, Patch<const float> factor, const DualStep& step) {
  step_entries(tile, factor, step);
}

GRAMSMITH_VECTORIZED void step_listed(Tile& tile, Patch<const double> factor,
                                      const DualStep& step) {
  step_entries(tile, factor, step);
}

}  // namespace gramsmith::detail
