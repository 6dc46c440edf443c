#include <algorithm>
#include <limits>

#include <gramsmith/framework/base/system_files.hpp>

namespace gramsmith::detail {
namespace {

constexpr double no_cgroup_limit = std::numeric_limits<double>::infinity();

using LimitReader = double (*)(const std::filesystem::path& folder);

/// A container may show its own group at the top of the mount, so missing folders are no error.
double tightest_above(const std::filesystem::path& mount, std::filesystem::path group,
                      LimitReader read) {
  double limit = read(mount);
  for (; group.has_relative_path(); group = group.parent_path()) {
    limit = std::min(limit, read(mount / group));
  }
  return limit;
}

double tightest_limit(const std::filesystem::path& root, const std::string& controller,
                      LimitReader version_1, LimitReader version_2) {
  const std::filesystem::path mount = root / "sys/fs/cgroup";
  double limit = no_cgroup_limit;
  std::ifstream groups(root / "proc/self/cgroup");
  // The lines are like "4:cpu,cpuacct:/group", or in version 2 "0::/group".
  for (std::string line; std::getline(groups, line);) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t end = line.find(':', first);
    const std::string controllers = ',' + line.substr(first, end - first) + ',';
    const auto group = std::filesystem::path(line.substr(end + 1)).relative_path();
    if (line.starts_with("0::")) {
      limit = std::min(limit, tightest_above(mount, group, version_2));
    } else if (controllers.find(',' + controller + ',') != std::string::npos) {
      limit = std::min(limit, tightest_above(mount / controller, group, version_1));
    }
  }
  return limit;
}

/// No quota is written as -1, or as "max".
double cores_of_quota(double quota, double period) {
  return quota > 0.0 && period > 0.0 ? quota / period : no_cgroup_limit;
}

}  // namespace

double cgroup_cpu_quota(const std::filesystem::path& root) {
  return tightest_limit(
      root, "cpu",
      [](const std::filesystem::path& folder) {
        return cores_of_quota(number_in(folder / "cpu.cfs_quota_us").value_or(0.0),
                              number_in(folder / "cpu.cfs_period_us").value_or(0.0));
      },
      [](const std::filesystem::path& folder) {
        double quota = 0.0;
        double period = 0.0;
        std::ifstream(folder / "cpu.max") >> quota >> period;
        return cores_of_quota(quota, period);
      });
}

double cgroup_memory_left(const std::filesystem::path& root) {
  return tightest_limit(
      root, "memory",
      [](const std::filesystem::path& folder) {
        return number_in(folder / "memory.limit_in_bytes").value_or(no_cgroup_limit) -
               number_in(folder / "memory.stat", "total_rss").value_or(0.0);
      },
      [](const std::filesystem::path& folder) {
        return number_in(folder / "memory.max").value_or(no_cgroup_limit) -
               number_in(folder / "memory.stat", "anon").value_or(0.0);
      });
}

}  // namespace gramsmith::detail
