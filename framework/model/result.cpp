#include <array>

#include <gramsmith/framework/model/result.hpp>

namespace gramsmith {

std::string_view to_string(Status status) {
  switch (status) {
    case Status::optimal:
      return "optimal";
    case Status::stationary:
      return "stationary";
    case Status::infeasible:
      return "infeasible";
    case Status::iteration_limit:
      return "iteration-limit";
    case Status::time_limit:
      return "time-limit";
    case Status::interrupted:
      return "interrupted";
  }
  return "unknown";
}

std::string_view to_string(Algorithm algorithm) {
  constexpr std::array names{"projection", "admm", "factored", "newton"};
  return names.at(static_cast<std::size_t>(algorithm));
}

std::ostream& operator<<(std::ostream& stream, Status status) {
  return stream << to_string(status);
}

const detail::ResultData& detail::data_of(const Result& result) { return result.data_; }

detail::ResultData detail::take_data(Result&& result) { return std::move(result).data_; }

}  // namespace gramsmith
