#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <sched.h>
#include <vector>

#include <gramsmith/framework/base/address_space.hpp>
#include <gramsmith/framework/base/loaded_function.hpp>
#include <gramsmith/framework/base/system_files.hpp>
#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {
namespace {

/// Where the thread count is kept.
struct ThreadControl {
  int (*get)();
  void (*set)(int);
  /// OpenMP keeps a count for each thread, and the others one for the process.
  bool per_thread = false;
};

std::atomic<int>& count_without_blas() {
  static std::atomic<int> count = [] {
    const char* text = std::getenv("OMP_NUM_THREADS");
    const long asked = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
    const auto cores = static_cast<long>(usable_cores());
    return static_cast<int>(asked > 0 ? std::min(asked, cores) : cores);
  }();
  return count;
}

bool openblas_uses_openmp() {
  constexpr int openmp = 2;
  auto* const model = loaded_function<int()>("openblas_get_parallel");
  return model != nullptr && model() == openmp;
}

ThreadControl find_thread_control() {
  const auto named = [](const char* get, const char* set, bool per_thread) {
    return ThreadControl{loaded_function<int()>(get), loaded_function<void(int)>(set), per_thread};
  };
  // With OpenMP, openblas_set_num_threads would free buffers that another thread is using.
  for (const ThreadControl& control :
       {openblas_uses_openmp()
            ? named("omp_get_max_threads", "omp_set_num_threads", true)
            : named("openblas_get_num_threads", "openblas_set_num_threads", false),
        named("MKL_Get_Max_Threads", "MKL_Set_Num_Threads", false)}) {
    if (control.get != nullptr && control.set != nullptr) {
      return control;
    }
  }
  return {[] { return count_without_blas().load(); },
          [](int threads) { count_without_blas() = threads; }};
}

/// A BLAS starts with the host's cores, whatever share of them this process has.
bool lower_to_usable_cores(const ThreadControl& control) {
  static const int cores = static_cast<int>(usable_cores());
  const bool too_many = control.get() > cores;
  if (too_many) {
    control.set(cores);
  }
  return too_many;
}

const ThreadControl& thread_control() {
  static const ThreadControl control = find_thread_control();
  [[maybe_unused]] static const bool lowered = lower_to_usable_cores(control);
  [[maybe_unused]] thread_local const bool lowered_here =
      control.per_thread && lower_to_usable_cores(control);
  return control;
}

void set_thread_count(std::size_t threads) { thread_control().set(static_cast<int>(threads)); }

/// On loading, since Armadillo may call the BLAS before anything asks for the count.
[[gnu::constructor]] void lower_on_loading() { thread_control(); }

/// Of the count for the process, which the last to leave restores.
struct SerialHolders {
  std::mutex mutex;
  int count = 0;
  std::size_t threads_before = 1;
};

SerialHolders& serial_holders() {
  static SerialHolders holders;
  return holders;
}

std::size_t cores_in_affinity_mask() {
  // Under OMP_PROC_BIND the main thread is pinned to one core, and only OpenMP knows of the others.
  if (auto* const cores = loaded_function<int()>("omp_get_num_procs");
      cores != nullptr && openblas_uses_openmp()) {
    return cores();
  }
  // The kernel refuses a mask with fewer bits than it has processors, and one set has only 1,024.
  std::vector<cpu_set_t> mask(64);
  const std::size_t bytes = mask.size() * sizeof(cpu_set_t);
  return sched_getaffinity(0, bytes, mask.data()) == 0 ? CPU_COUNT_S(bytes, mask.data()) : 1;
}

}  // namespace

std::size_t usable_cores(const std::filesystem::path& root) {
  const std::size_t cores = std::min(cores_in_affinity_mask(), threads_in_address_space());
  // Rounded down, since threads that wait for each other spin, which uses up the quota.
  return static_cast<std::size_t>(
      std::clamp(cgroup_cpu_quota(root), 1.0, static_cast<double>(cores)));
}

std::size_t thread_count() { return static_cast<std::size_t>(thread_control().get()); }

ThreadCount::ThreadCount(std::size_t threads) { set_thread_count(threads); }

ThreadCount::~ThreadCount() { set_thread_count(before_); }

SerialBlas::SerialBlas() {
  if (thread_control().per_thread) {
    set_thread_count(1);
    return;
  }
  SerialHolders& holders = serial_holders();
  const std::scoped_lock lock(holders.mutex);
  if (holders.count++ == 0) {
    holders.threads_before = thread_count();
    set_thread_count(1);
  }
}

SerialBlas::~SerialBlas() {
  if (thread_control().per_thread) {
    set_thread_count(before_);
    return;
  }
  SerialHolders& holders = serial_holders();
  const std::scoped_lock lock(holders.mutex);
  if (--holders.count == 0) {
    set_thread_count(holders.threads_before);
  }
}

void mark_as_helper_thread() {
  if (thread_control().per_thread) {
    set_thread_count(1);
  }
}

}  // namespace gramsmith::detail
