#include <algorithm>
#include <limits>
#include <mutex>
#include <sys/resource.h>
#include <vector>

#include <gramsmith/framework/base/address_space.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/loaded_function.hpp>
#include <gramsmith/framework/base/system_files.hpp>

namespace gramsmith::detail {
namespace {

/// A thread of ours and one of OpenBLAS's pool map two buffers, two stacks and an arena of malloc.
/// That is 350 MB, so about two thirds of this stay for the data.
constexpr rlim_t address_space_per_thread = 1'000'000'000;

rlim_t soft_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

rlim_t address_space_limit() { return std::min(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)); }

double left_under_limit(int resource, std::string_view usage) {
  const rlim_t limit = soft_limit(resource);
  if (limit == RLIM_INFINITY) {
    return std::numeric_limits<double>::infinity();
  }
  return static_cast<double>(limit) - (1024 * number_in("/proc/self/status", usage).value_or(0.0));
}

}  // namespace

double address_space_left() {
  return std::max(
      std::min(left_under_limit(RLIMIT_AS, "VmSize:"), left_under_limit(RLIMIT_DATA, "VmData:")),
      0.0);
}

std::size_t threads_in_address_space() {
  return std::max<rlim_t>(address_space_limit() / address_space_per_thread, 1);
}

void reserve_blas_buffers(std::size_t threads) {
  static auto* const take = loaded_function<void*(int)>("blas_memory_alloc");
  static auto* const give_back = loaded_function<void(void*)>("blas_memory_free");
  if (take == nullptr || give_back == nullptr || address_space_limit() == RLIM_INFINITY) {
    return;
  }
  static std::mutex mutex;
  static std::size_t reserved = 0;
  const std::scoped_lock lock(mutex);
  if (threads <= reserved) {
    return;
  }
  const auto needed = static_cast<double>(blas_buffer_bytes * (threads - reserved));
  if (const double left = address_space_left(); needed > left) {
    reject("OpenBLAS needs ", static_cast<long>(needed / 1e6), " MB of address space for ", threads,
           threads == 1 ? " thread" : " threads", ", but the limit of ulimit -v or -d leaves ",
           static_cast<long>(left / 1e6), " MB");
  }
  // A buffer that is given back stays mapped, for the next thread that wants one.
  std::vector<void*> buffers(threads);
  std::ranges::generate(buffers, [] { return take(0); });
  std::ranges::for_each(buffers, give_back);
  reserved = threads;
}

}  // namespace gramsmith::detail
