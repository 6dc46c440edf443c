#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <string_view>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <tuple>
#include <unistd.h>
#include <utility>
#include <vector>

#include <gramsmith/experiments/pipeline/settings.hpp>
#include <gramsmith/framework/base/address_space.hpp>

// This runs before main, when neither getenv nor the streams work yet.
namespace gramsmith::detail {
namespace {

/// The pthreads build reads both, and the OpenMP build the second.
constexpr std::array<std::string_view, 2> thread_variables{"OPENBLAS_NUM_THREADS=",
                                                           "OMP_NUM_THREADS="};

/// The OpenMP build maps a buffer as it loads even for one thread.
void require_one_buffer() {
  void* probe =
      mmap(nullptr, blas_buffer_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (probe == MAP_FAILED) {
    constexpr std::string_view message =
        "error: the limit of ulimit -v or -d leaves too little address space for OpenBLAS\n";
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    _exit(static_cast<int>(ExitCode::bad_input));
  }
  munmap(probe, blas_buffer_bytes);
}

/// OpenBLAS maps a buffer for each core as it loads, and hangs if the address space is too small.
/// Only the environment can tell it otherwise, so in that case this restarts the program with fewer
/// threads. It is for `.preinit_array`, which runs before any library is initialised.
void fit_blas_to_address_space(int /*argc*/, char** argv, char** environment) {
  const std::size_t most = threads_in_address_space();
  if (most == 1) {
    require_one_buffer();
  }
  if (std::cmp_greater_equal(most, sysconf(_SC_NPROCESSORS_CONF))) {
    return;
  }
  std::vector<char*> entries;
  std::size_t threads = most;
  std::size_t low_enough = 0;
  for (char** entry = environment; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (std::ranges::none_of(thread_variables, [&](auto name) { return text.starts_with(name); })) {
      entries.push_back(*entry);
    } else if (const std::size_t asked = std::strtoul(*entry + text.find('=') + 1, nullptr, 10);
               asked >= 1 && asked <= most) {
      threads = std::min(threads, asked);
      ++low_enough;
    }
  }
  if (low_enough >= thread_variables.size()) {
    return;
  }
  std::array<std::string, thread_variables.size()> settings;
  for (std::size_t index = 0; index < settings.size(); ++index) {
    settings[index] = std::string(thread_variables[index]) + std::to_string(threads);
    entries.push_back(settings[index].data());
  }
  entries.push_back(nullptr);
  // By its own name, which ps and pkill go by, and not as /proc/self/exe.
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how getauxval gives a text.
  execve(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), argv, entries.data());
}

[[gnu::used, gnu::section(".preinit_array")]] const auto before_libraries =
    &fit_blas_to_address_space;

}  // namespace
}  // namespace gramsmith::detail
