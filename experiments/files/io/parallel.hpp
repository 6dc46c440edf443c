#pragma once

#include <algorithm>

#include <gramsmith/framework/base/thread_pool.hpp>

namespace gramsmith::detail {

/// Calls `work(first, end)` on ranges that cover 0 to `count`, on `thread_count()` threads but at
/// most eight. Each item stands for `numbers` numbers, and a few thousand of those are not worth a
/// thread.
template <class Work>
void share_among_cores(std::size_t count, std::size_t numbers, const Work& work) {
  const std::size_t turns = std::clamp<std::size_t>(count * numbers / 20'000, 1, 32);
  ThreadPool pool(std::min({thread_count(), std::size_t{8}, turns}), ThreadPool::Tasks::plain);
  pool.run(turns, [&](std::size_t turn, std::size_t /*thread*/) {
    work(count * turn / turns, count * (turn + 1) / turns);
  });
}

}  // namespace gramsmith::detail
