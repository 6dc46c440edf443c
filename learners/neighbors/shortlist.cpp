#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/learners/neighbors/shortlist.hpp>

namespace gramsmith::detail {
namespace {

constexpr double single_epsilon = std::numeric_limits<float>::epsilon();
/// About as many lists are filled at a time, and their ties tend to be alike.
constexpr double lists_at_a_time = 256.0;

/// A square that `count` of these are within, and so is one that is not zero. It bisects on the
/// bits, which have the order of the numbers, since counting needs no branches and selecting does.
GRAMSMITH_VECTORIZED float covering_square(const float* squares, std::size_t size,
                                           std::size_t count) {
  std::uint32_t below = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::infinity()) - 1;
  std::uint32_t high = 0;
  for (std::size_t place = 0; place < size; ++place) {
    const auto bits = std::bit_cast<std::uint32_t>(squares[place]);
    // Zero wraps around.
    below = std::min(below, bits - 1);
    high = std::max(high, bits);
  }
  std::uint32_t low = below + 1;
  while (low < high) {
    const std::uint32_t middle = std::midpoint(low, high);
    std::uint32_t within = 0;
    for (std::size_t place = 0; place < size; ++place) {
      within += std::bit_cast<std::uint32_t>(squares[place]) <= middle ? 1 : 0;
    }
    if (within < count) {
      low = middle + 1;
    } else if (within <= count + (count / 16)) {
      return std::bit_cast<float>(middle);
    } else {
      high = middle;
    }
  }
  return std::bit_cast<float>(low);
}

double length_of_query(std::span<const float> query) {
  return std::sqrt(std::inner_product(query.begin(), query.end(), query.begin(), 0.0));
}

}  // namespace

// The coordinates were rounded, and a near point is about as long as the query. Squares may also
// have underflowed.
Shortlist::Shortlist(std::span<const float> query, std::size_t count)
    : query_(query.data()),
      points_((2 * count) + 16),
      squares_(points_.size()),
      count_(count),
      absolute_error_(
          (2 * single_epsilon * length_of_query(query)) +
          std::sqrt(static_cast<double>(query.size()) * std::numeric_limits<float>::min())),
      relative_error_(single_epsilon * static_cast<double>(query.size() + 4)) {}

void Shortlist::drop_far_points() {
  if (size_ <= count_) {
    return;
  }
  const double covering = covering_square(squares_.data(), size_, count_);
  const double reach = (std::sqrt(covering) + (2 * absolute_error_)) * (1 + (2 * relative_error_));
  limit_ = std::min(limit_, static_cast<float>(reach * reach));
  std::size_t kept = 0;
  for (std::size_t place = 0; place < size_; ++place) {
    const float square = squares_[place];
    points_[kept] = points_[place];
    squares_[kept] = square;
    kept += square <= limit_ ? 1 : 0;
  }
  size_ = kept;
}

void Shortlist::make_room() {
  drop_far_points();
  if (4 * size_ > 3 * points_.size()) {
    if (size_ > 1000) {
      require_bytes(16.0 * lists_at_a_time * static_cast<double>(size_),
                    "a search among so many neighbours, ties included,");
    }
    points_.resize(2 * points_.size());
    squares_.resize(points_.size());
  }
}

Candidates Shortlist::finish() {
  drop_far_points();
  points_.resize(size_);
  return std::move(points_);
}

Candidates Shortlist::nearest_others(std::size_t most) const {
  std::vector<std::pair<float, PointId>> others;
  for (std::size_t place = 0; place < size_; ++place) {
    if (squares_[place] > 0.0F) {
      others.emplace_back(squares_[place], points_[place]);
    }
  }
  std::ranges::sort(others);
  Candidates nearest(std::min(most, others.size()));
  for (std::size_t place = 0; place < nearest.size(); ++place) {
    nearest[place] = others[place].second;
  }
  return nearest;
}

}  // namespace gramsmith::detail
