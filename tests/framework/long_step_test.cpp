#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include <gramsmith/framework/base/blocks.hpp>

#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("a watcher sees the outermost step advance, and then end") {
  std::vector<std::string> seen;
  {
    const detail::StepWatcher watcher(
        [&](const detail::StepProgress& step) {
          seen.push_back(detail::concat(step.name, ' ', step.done, '/', step.total));
        },
        [&] { seen.emplace_back("end"); }, 0.0);
    detail::LongStep outer("outer", 5);
    outer.advance(2);
    detail::LongStep("inner", 9).advance(7);
    outer.advance();
  }
  detail::LongStep("unwatched").advance();
  CHECK(seen == std::vector<std::string>{"outer 2/5", "outer 2/5", "outer 3/5", "end"});
}

TEST_CASE("a watcher is called on its own thread alone, and its exception ends all threads' work") {
  int calls = 0;
  const detail::StepWatcher watcher(
      [&](const detail::StepProgress& /*step*/) {
        ++calls;
        detail::reject("stopped");
      },
      {}, 0.0);
  detail::LongStep step("work");
  std::jthread([&] { step.advance(); }).join();
  CHECK(calls == 0);
  CHECK_REJECTS(step.advance(), "stopped");
  std::jthread([&] { CHECK_REJECTS(step.advance(), "stopped"); }).join();
  CHECK(calls == 1);

  // Each thread fails at the end of its first block.
  const detail::ThreadCount three(3);
  std::atomic<int> blocks = 0;
  CHECK_REJECTS(
      detail::for_each_block(step, 1000, 1, [&](auto /*first*/, auto /*end*/) { ++blocks; }),
      "stopped");
  CHECK(blocks <= 3);
}

}  // namespace
}  // namespace gramsmith::test
