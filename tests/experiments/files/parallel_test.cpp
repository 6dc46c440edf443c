#include <latch>
#include <mutex>
#include <set>
#include <thread>

#include <doctest/doctest.h>

#include <gramsmith/experiments/files/io/parallel.hpp>

namespace gramsmith::test {
namespace {

TEST_CASE("the readers work on as many threads as were asked for") {
  for (const int count : {1, 3}) {
    const detail::ThreadCount threads(count);
    std::mutex mutex;
    std::set<std::thread::id> seen;
    std::latch all_there(count);
    detail::share_among_cores(1000, 1000, [&](std::size_t /*first*/, std::size_t /*end*/) {
      std::unique_lock lock(mutex);
      if (seen.insert(std::this_thread::get_id()).second && std::ssize(seen) <= count) {
        lock.unlock();
        all_there.arrive_and_wait();
      }
    });
    CHECK(std::ssize(seen) == count);
  }
}

}  // namespace
}  // namespace gramsmith::test
