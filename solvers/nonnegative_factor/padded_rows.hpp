#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <boost/align/aligned_allocator.hpp>

namespace gramsmith::detail {

/// The columns that are worked on together: one cache line in single precision.
inline constexpr std::size_t block_width = 16;

/// The blocks of a row that may be nonzero. Block b has bit b modulo 64.
using BlockMask = std::uint64_t;

/// A dense matrix by rows, which zeros pad to whole blocks.
template <class Real>
class PaddedRows {
 public:
  PaddedRows(std::size_t rows, std::size_t width)
      : stride_((width + block_width - 1) / block_width * block_width), entries_(rows * stride_) {}

  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] Real* operator[](std::size_t row) { return entries_.data() + (row * stride_); }
  [[nodiscard]] const Real* operator[](std::size_t row) const {
    return entries_.data() + (row * stride_);
  }

 private:
  std::size_t stride_;
  std::vector<Real, boost::alignment::aligned_allocator<Real, 64>> entries_;
};

}  // namespace gramsmith::detail
