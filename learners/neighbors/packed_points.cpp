#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <gramsmith/learners/neighbors/packed_points.hpp>

// The kernel sums squared differences. Inner products would halve its arithmetic, but in single
// precision they cannot tell apart the points of a tight group that lies far from the centre.
namespace gramsmith::detail {
namespace {

/// With two vectors of points, their sums fill twelve of AVX2's sixteen registers.
constexpr std::size_t queries_in_tile = 6;

struct Panels {
  std::span<const PackedPoints::Row> rows;
  std::span<const PointId> points;
  std::size_t dimensions;
};

// For each instruction set: its vector, and a bit for each lane that is within a limit.
// NOLINTBEGIN(portability-simd-intrinsics): compilers find no short way to such a mask.
struct FourLanes {
  using Vector [[gnu::vector_size(16)]] = float;
  static std::uint32_t within(const Vector& squares, float limit) {
#ifdef __x86_64__
    return _mm_movemask_ps(_mm_cmple_ps(squares, _mm_set1_ps(limit)));
#else
    const auto flags = squares <= limit;
    return (flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8);
#endif
  }
};

#ifdef __x86_64__
struct EightLanes {
  using Vector [[gnu::vector_size(32)]] = float;
  [[gnu::target("avx2,fma")]] static std::uint32_t within(const Vector& squares, float limit) {
    return _mm256_movemask_ps(_mm256_cmp_ps(squares, _mm256_set1_ps(limit), _CMP_LE_OQ));
  }
};

struct SixteenLanes {
  using Vector [[gnu::vector_size(64)]] = float;
  [[gnu::target("avx512f")]] static std::uint32_t within(const Vector& squares, float limit) {
    return _mm512_cmp_ps_mask(squares, _mm512_set1_ps(limit), _CMP_LE_OQ);
  }
};
#endif
// NOLINTEND(portability-simd-intrinsics)

/// Compares a few queries with two vectors of points, from point `first` on.
template <class Lanes>
[[gnu::always_inline]] inline void scan_tile(
    const Panels& panels, std::size_t first,
    const std::array<const float*, queries_in_tile>& queries, std::span<Shortlist* const> lists) {
  using Vector = typename Lanes::Vector;
  constexpr std::size_t lanes = sizeof(Vector) / sizeof(float);
  const auto* rows = &panels.rows[first / PackedPoints::panel_width * panels.dimensions];
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a template argument would lose the vector's size.
  Vector sums[queries_in_tile][2] = {};
  for (std::size_t dimension = 0; dimension < panels.dimensions; ++dimension) {
    const float* values = rows[dimension].values.data() + (first % PackedPoints::panel_width);
    Vector left;
    Vector right;
    std::memcpy(&left, values, sizeof(Vector));
    std::memcpy(&right, values + lanes, sizeof(Vector));
#pragma GCC unroll 6
    for (std::size_t query = 0; query < queries_in_tile; ++query) {
      const Vector to_left = left - queries[query][dimension];
      const Vector to_right = right - queries[query][dimension];
      sums[query][0] += to_left * to_left;
      sums[query][1] += to_right * to_right;
    }
  }
#pragma GCC unroll 6
  for (std::size_t query = 0; query < queries_in_tile; ++query) {
    if (query >= lists.size()) {
      break;
    }
    Shortlist& list = *lists[query];
    const Vector left = sums[query][0];
    const Vector right = sums[query][1];
    std::uint32_t near =
        Lanes::within(left, list.limit()) | (Lanes::within(right, list.limit()) << lanes);
    if (near != 0) {
      std::array<float, 2 * lanes> squares;
      std::memcpy(squares.data(), &left, sizeof(Vector));
      std::memcpy(squares.data() + lanes, &right, sizeof(Vector));
      for (; near != 0; near &= near - 1) {
        const auto lane = static_cast<std::size_t>(std::countr_zero(near));
        list.offer(panels.points[first + lane], squares[lane]);
      }
    }
  }
}

template <class Lanes>
[[gnu::always_inline]] inline void scan_tiles(const Panels& panels,
                                              std::span<Shortlist* const> lists) {
  constexpr std::size_t points_in_tile = 2 * sizeof(typename Lanes::Vector) / sizeof(float);
  for (std::size_t next = 0; next < lists.size(); next += queries_in_tile) {
    const auto some = lists.subspan(next, std::min(queries_in_tile, lists.size() - next));
    std::array<const float*, queries_in_tile> queries{};
    for (std::size_t query = 0; query < queries_in_tile; ++query) {
      queries[query] = some[std::min(query, some.size() - 1)]->query();
    }
    for (std::size_t first = 0; first < panels.points.size(); first += points_in_tile) {
      scan_tile<Lanes>(panels, first, queries, some);
    }
  }
}

#ifdef __x86_64__
[[gnu::target("avx2,fma")]] void scan_by_eights(const Panels& panels,
                                                std::span<Shortlist* const> lists) {
  scan_tiles<EightLanes>(panels, lists);
}

[[gnu::target("avx512f")]] void scan_by_sixteens(const Panels& panels,
                                                 std::span<Shortlist* const> lists) {
  scan_tiles<SixteenLanes>(panels, lists);
}
#endif

}  // namespace

PackedPoints::PackedPoints(const arma::fmat& all, std::vector<PointId> points)
    : dimensions_(all.n_rows), points_(std::move(points)) {
  // The last panel is filled up with NaN, which is within no limit.
  Row unused{};
  unused.values.fill(std::numeric_limits<float>::quiet_NaN());
  rows_.assign((points_.size() + panel_width - 1) / panel_width * dimensions_, unused);
  for (std::size_t place = 0; place < points_.size(); ++place) {
    const float* point = all.colptr(points_[place]);
    Row* panel = &rows_[place / panel_width * dimensions_];
    for (std::size_t dimension = 0; dimension < dimensions_; ++dimension) {
      panel[dimension].values[place % panel_width] = point[dimension];
    }
  }
}

std::size_t widest_lanes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) {
    return 16;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return 8;
  }
#endif
  return 4;
}

void PackedPoints::scan(std::span<Shortlist* const> lists,
                        [[maybe_unused]] std::size_t lanes) const {
  const Panels panels{rows_, points_, dimensions_};
#ifdef __x86_64__
  if (lanes > 4) {
    (lanes == 8 ? scan_by_eights : scan_by_sixteens)(panels, lists);
    return;
  }
#endif
  scan_tiles<FourLanes>(panels, lists);
}

}  // namespace gramsmith::detail
