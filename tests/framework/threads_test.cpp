#include <latch>
#include <sched.h>
#include <thread>

#include <gramsmith/framework/base/system_files.hpp>
#include <gramsmith/framework/base/thread_pool.hpp>
#include <gramsmith/framework/base/threads.hpp>

#include "experiments/scratch.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE_FIXTURE(Scratch, "the CPU quota is the tightest of a group and those above it") {
  const auto put = [&](const std::string& name, std::string_view text) {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    static_cast<void>(write(name, text));
  };
  CHECK(detail::cgroup_cpu_quota(path("")) == arma::datum::inf);

  put("proc/self/cgroup", "0::/outer/inner\n");
  put("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
  CHECK(detail::cgroup_cpu_quota(path("")) == arma::datum::inf);
  put("sys/fs/cgroup/outer/cpu.max", "75000 50000\n");
  CHECK(detail::cgroup_cpu_quota(path("")) == 1.5);
  CHECK(detail::usable_cores(path("")) == 1);

  put("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/hidden\n0::/\n");
  put("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
  put("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  CHECK(detail::cgroup_cpu_quota(path("")) == arma::datum::inf);
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "25000\n");
  CHECK(detail::cgroup_cpu_quota(path("")) == 0.25);
  CHECK(detail::usable_cores(path("")) == 1);
}

TEST_CASE("the affinity mask limits the usable cores") {
  std::size_t cores = 0;
  std::jthread([&] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    cores = sched_setaffinity(0, sizeof(one), &one) == 0 ? detail::usable_cores() : 0;
  }).join();
  CHECK(cores == 1);
}

TEST_CASE("a pool has the threads that were asked for, and each calls the BLAS alone") {
  const std::size_t before = detail::thread_count();
  CHECK(before <= detail::usable_cores());
  {
    const detail::ThreadCount three(3);
    detail::ThreadPool pool;
    REQUIRE(pool.size() == 3);
    const arma::mat ones = arma::ones(200, 200);
    arma::vec sums(3);
    std::vector<std::size_t> counts(3);
    {
      const detail::SerialBlas serial;
      std::latch all_there(3);
      pool.run(3, [&](std::size_t /*task*/, std::size_t thread) {
        all_there.arrive_and_wait();
        counts[thread] = detail::thread_count();
        const detail::SerialBlas nested;
        sums[thread] = arma::accu(arma::mat(ones * ones));
      });
    }
    CHECK(counts == std::vector<std::size_t>{1, 1, 1});
    CHECK(arma::all(sums == 8e6));
    CHECK(detail::thread_count() == 3);
  }
  CHECK(detail::thread_count() == before);
}

TEST_CASE("a pool runs task 0 on the caller, and passes on the error of the lowest task") {
  detail::ThreadPool pool(3, detail::ThreadPool::Tasks::plain);
  for (int round = 0; round < 20; ++round) {
    std::latch all_there(3);
    std::latch others_fail(2);
    const auto fail = [&](std::size_t task, std::size_t thread) {
      all_there.arrive_and_wait();
      task == 0 ? others_fail.wait() : others_fail.count_down();
      detail::reject("task ", task, " on thread ", thread);
    };
    CHECK_REJECTS(pool.run(3, fail), "task 0 on thread 0");
  }
}

}  // namespace
}  // namespace gramsmith::test
