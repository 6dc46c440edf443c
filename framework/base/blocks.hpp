#pragma once

#include <algorithm>
#include <string_view>

#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/base/thread_pool.hpp>

namespace gramsmith::detail {

/// Calls `work(first, end)` on all threads for each block of the items below `count`, and advances
/// `step` by each. Neither the blocks nor the BLAS's rounding depend on the number of threads.
template <class Work>
void for_each_block(LongStep& step, std::size_t count, std::size_t block, const Work& work) {
  const std::size_t blocks = (count + block - 1) / block;
  ThreadPool pool(std::min(thread_count(), blocks));
  const SerialBlas serial;
  pool.run(blocks, [&](std::size_t task, std::size_t /*thread*/) {
    const std::size_t first = task * block;
    const std::size_t end = std::min(first + block, count);
    work(first, end);
    step.advance(end - first);
  });
}

/// The same, as a step of its own.
template <class Work>
void for_each_block(std::string_view name, std::size_t count, std::size_t block, const Work& work) {
  LongStep step(name, count);
  for_each_block(step, count, block, work);
}

}  // namespace gramsmith::detail
