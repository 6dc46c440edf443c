#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {

/// Calls `work(first, end)` on ranges that cover 0 to `count`, on `thread_count()` threads but at
/// most eight. Each item stands for `numbers` numbers, and a few thousand of those are not worth a
/// thread.
template <class Work>
void share_among_cores(std::size_t count, std::size_t numbers, const Work& work) {
  const std::size_t turns = std::clamp<std::size_t>(count * numbers / 20'000, 1, 32);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t turn = next++; turn < turns; turn = next++) {
      work(count * turn / turns, count * (turn + 1) / turns);
    }
  };
  std::vector<std::future<void>> helpers(std::min({thread_count(), std::size_t{8}, turns}) - 1);
  std::ranges::generate(helpers, [&] { return std::async(take_turns); });
  take_turns();
  std::ranges::for_each(helpers, &std::future<void>::get);
}

}  // namespace gramsmith::detail
