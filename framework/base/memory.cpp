#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>
#include <string>

#include <gramsmith/framework/base/address_space.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/system_files.hpp>
#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// For less, asking the system would cost more than the work.
constexpr double trifle = 1e7;

double room_for_bytes(double wanted, std::optional<double> limit) {
  reserve_blas_buffers(thread_count());
  if (limit) {
    return *limit;
  }
  return wanted < trifle ? unlimited : std::min(node_memory(), address_space_left());
}

}  // namespace

std::string in_gigabytes(double bytes) { return concat(std::setprecision(3), bytes / 1e9, " GB"); }

double node_memory(const std::filesystem::path& root) {
  const double bytes = 1024 * number_in(root / "proc/meminfo", "MemAvailable:").value_or(unlimited);
  return std::max(std::min(bytes, cgroup_memory_left(root)), 0.0);
}

void require_bytes(double bytes, std::string_view what, std::optional<double> limit) {
  if (const double available = room_for_bytes(bytes, limit); bytes > available) {
    reject(what, " needs about ", in_gigabytes(bytes), " of memory, but ", in_gigabytes(available),
           " are available");
  }
}

bool fits_in_memory(arma::uword n, double matrices, std::optional<double> limit) {
  const double needed = matrices * sizeof(double) * std::pow(static_cast<double>(n), 2);
  return needed <= room_for_bytes(needed, limit);
}

void require_memory(arma::uword n, double matrices, std::optional<double> limit) {
  const double per_pair = matrices * sizeof(double);
  const double needed = per_pair * std::pow(static_cast<double>(n), 2);
  if (const double available = room_for_bytes(needed, limit); needed > available) {
    reject(n, " points need about ", in_gigabytes(needed), " of memory here, but ",
           in_gigabytes(available), " are available; about ",
           std::floor(std::sqrt(available / per_pair)), " points would fit");
  }
}

}  // namespace gramsmith::detail
