#pragma once

#include <cstddef>
#include <filesystem>

#include <boost/core/noncopyable.hpp>

namespace gramsmith::detail {

/// How many threads this process can keep busy: the least of what its affinity mask, its CPU quota
/// and its address space allow, and at least one.
std::size_t usable_cores(const std::filesystem::path& root = "/");

/// The threads that parallel work may use, ours and the BLAS's alike. It is the BLAS's own count
/// where that can be set, and starts at no more than `usable_cores()`.
std::size_t thread_count();

/// Sets `thread_count()` while it lives.
class ThreadCount : boost::noncopyable {
 public:
  explicit ThreadCount(std::size_t threads);
  ~ThreadCount();

 private:
  std::size_t before_ = thread_count();
};

/// While it lives, `thread_count()` is one, and BLAS calls stay on this thread. Any number of
/// threads may hold one at a time.
class SerialBlas : boost::noncopyable {
 public:
  SerialBlas();
  ~SerialBlas();

 private:
  std::size_t before_ = thread_count();
};

/// For a new thread that will call the BLAS under another's `SerialBlas`.
void mark_as_helper_thread();

}  // namespace gramsmith::detail
