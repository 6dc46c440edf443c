#pragma once

#include <cstddef>
#include <memory>
#include <sys/mman.h>
#include <vector>

#include <boost/align/aligned_allocator.hpp>

namespace gramsmith::detail {

/// The columns that are worked on together: one cache line in single precision.
inline constexpr std::size_t block_width = 16;

/// A dense matrix by rows, which zeros pad to whole blocks.
template <class Real>
class PaddedRows {
 public:
  PaddedRows(std::size_t rows, std::size_t width, std::size_t block = block_width)
      : stride_((width + block - 1) / block * block) {
    entries_.reserve(rows * stride_);
    // Rows are read at random, and with small pages nearly each would miss the page table's cache.
    constexpr std::size_t huge_page = 2 << 20;
    void* start = entries_.data();
    std::size_t bytes = rows * stride_ * sizeof(Real);
    if (std::align(huge_page, huge_page, start, bytes) != nullptr) {
      madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
    }
    entries_.resize(rows * stride_);
  }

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
