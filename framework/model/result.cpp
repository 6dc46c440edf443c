#include <algorithm>
#include <array>
#include <cmath>

#include <gramsmith/framework/model/result.hpp>

namespace gramsmith {

std::string_view to_string(Status status) {
  constexpr std::array names{"optimal",         "stationary", "infeasible",
                             "iteration-limit", "time-limit", "interrupted"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view to_string(Algorithm algorithm) {
  constexpr std::array names{"projection", "admm",          "factored",           "newton",
                             "low-rank",   "dual-gradient", "nonnegative-factor", "rows",
                             "closed-form"};
  return names.at(static_cast<std::size_t>(algorithm));
}

std::ostream& operator<<(std::ostream& stream, Status status) {
  return stream << to_string(status);
}

std::optional<double> Result::relative_gap() const {
  const std::optional<double> bound = lower_bound();
  if (!bound || status() == Status::infeasible || !std::isfinite(objective())) {
    return std::nullopt;
  }
  const double size = std::max(std::abs(objective()), std::abs(*bound));
  return size > 0.0 ? (objective() - *bound) / size : 0.0;
}

const detail::ResultData& detail::data_of(const Result& result) { return result.data_; }

detail::ResultData detail::take_data(Result&& result) { return std::move(result).data_; }

}  // namespace gramsmith
