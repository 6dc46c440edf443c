#pragma once

#include <cstddef>
#include <cstring>

namespace gramsmith::detail {

/// An inner product of some hundred terms, too short for a call to the BLAS. A compiler's own
/// reduction would spend most of the time on its ends.
template <class T>
[[gnu::always_inline]] inline T short_dot(const T* a, const T* b, std::size_t length) {
  using Lanes [[gnu::vector_size(32)]] = T;
  constexpr std::size_t count = 32 / sizeof(T);
  Lanes even{};
  Lanes odd{};
  const auto add = [&](std::size_t first, Lanes& sum) {
    Lanes left;
    Lanes right;
    std::memcpy(&left, a + first, sizeof(Lanes));
    std::memcpy(&right, b + first, sizeof(Lanes));
    sum += left * right;
  };
  std::size_t k = 0;
  for (; k + (2 * count) <= length; k += 2 * count) {
    add(k, even);
    add(k + count, odd);
  }
  if (k + count <= length) {
    add(k, even);
    k += count;
  }
  T sum = 0;
  for (; k < length; ++k) {
    sum += a[k] * b[k];
  }
  even += odd;
  for (std::size_t lane = 0; lane < count; lane += 4) {
    sum += (even[lane] + even[lane + 1]) + (even[lane + 2] + even[lane + 3]);
  }
  return sum;
}

}  // namespace gramsmith::detail
