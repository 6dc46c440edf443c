#include <sys/resource.h>

#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/system_files.hpp>
#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/scratch.hpp"
#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("a problem too large for memory is refused before the work, with what would fit") {
  const Options scarce{.observer =
                           [](const Progress& /*progress*/) {
                             FAIL("the solve began");
                             return Control::stop;
                           },
                       .memory_limit = 8 * 9 * 50 * 50};
  CHECK_REJECTS(NLK{}.solve(cycle(100), scarce), "100 points need about 0.00072 GB");
  CHECK_REJECTS(NLK{}.solve(cycle(100), scarce), "about 50 points would fit");
  CHECK(NLK{}.solve(cycle(50), {.memory_limit = scarce.memory_limit}).status() == Status::optimal);
  CHECK_REJECTS(detail::require_memory(30'000, 1e6), "would fit");
}

TEST_CASE_FIXTURE(Scratch,
                  "the memory available is the least that the system and its containers leave") {
  const auto put = [&](const std::string& name, std::string_view text) {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    static_cast<void>(write(name, text));
  };
  CHECK(detail::node_memory(path("")) == arma::datum::inf);
  put("proc/meminfo", "MemTotal: 99 kB\nMemFree: 1 kB\nMemAvailable:   10 kB\n");
  CHECK(detail::node_memory(path("")) == 10'240);

  put("proc/self/cgroup", "0::/outer/inner\n");
  put("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  put("sys/fs/cgroup/outer/memory.max", "9000\n");
  put("sys/fs/cgroup/outer/memory.stat", "anon 1000\nfile 7000\n");
  CHECK(detail::node_memory(path("")) == 8'000);

  put("proc/self/cgroup", "4:memory:/hidden\n0::/\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
  put("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 2000\n");
  CHECK(detail::node_memory(path("")) == 3'000);
}

TEST_CASE("under a limit on the address space, OpenBLAS's buffer is counted before the problem") {
  const detail::ThreadCount one(1);
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_AS, &usual) == 0);
  const auto leave = [&](double bytes) {
    const double used = 1024 * required(detail::number_in("/proc/self/status", "VmSize:"));
    const rlimit limit{static_cast<rlim_t>(used + bytes), usual.rlim_max};
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
  };
  leave(1e8);
  CHECK_REJECTS(NLK{}.solve(cycle(20)), "ulimit -v");
  leave(4e8);
  CHECK(NLK{}.solve(cycle(20)).status() == Status::optimal);
  CHECK_REJECTS(detail::require_bytes(5e8, "the table"), "the table needs about 0.5 GB");
  setrlimit(RLIMIT_AS, &usual);
}

}  // namespace
}  // namespace gramsmith::test
