#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <vector>

#include <boost/align/aligned_allocator.hpp>

#include <gramsmith/framework/base/thread_pool.hpp>
#include <gramsmith/framework/linalg/lapack.hpp>

namespace gramsmith::detail {

/// A pool whose threads call the BLAS, each with scratch memory that it keeps.
class Workers {
 public:
  Workers() : scratch_(pool_.size()) {}

  [[nodiscard]] std::size_t size() const { return pool_.size(); }

  template <class Work>
  void run(std::size_t tasks, const Work& work) {
    const SerialBlas serial;
    pool_.run(tasks, work);
  }

  /// Into how many even shares work on this many points is cut.
  [[nodiscard]] std::size_t shares(std::size_t points) const {
    return std::clamp<std::size_t>(points / 64, 1, size());
  }

  /// Calls `work(first, count, share)` for each share.
  template <class Work>
  void share_out(std::size_t points, const Work& work) {
    const std::size_t count = shares(points);
    run(count, [&](std::size_t share, std::size_t /*thread*/) {
      const std::size_t first = share * points / count;
      work(first, ((share + 1) * points / count) - first, share);
    });
  }

  /// Starts on a cache line, and holds what was left there. There is one for each thread or share.
  template <class T>
  Patch<T> scratch(std::size_t owner, std::size_t rows, std::size_t columns) {
    Bytes& bytes = scratch_[owner];
    bytes.resize(std::max(bytes.size(), rows * columns * sizeof(T)));
    return {reinterpret_cast<T*>(bytes.data()), rows, columns, rows};
  }

 private:
  using Bytes = std::vector<std::byte, boost::alignment::aligned_allocator<std::byte, 64>>;

  ThreadPool pool_;
  std::vector<Bytes> scratch_;
};

}  // namespace gramsmith::detail
