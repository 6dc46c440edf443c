#pragma once

#include <filesystem>

// The limits that a container or a scheduler sets through Linux's control groups, of version 1
// or 2. Each is the tightest of this process's group and those above it, and is infinite where the
// system under `root` sets none.
namespace gramsmith::detail {

/// In cores, which may be a fraction.
double cgroup_cpu_quota(const std::filesystem::path& root);

/// In bytes. Cached files count as free.
double cgroup_memory_left(const std::filesystem::path& root);

}  // namespace gramsmith::detail
