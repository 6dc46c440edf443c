#include <array>

#include <gramsmith/framework/model/result.hpp>

namespace gramsmith {

std::string_view to_string(Status status) {
  constexpr std::array names{"optimal",         "stationary", "infeasible",
                             "iteration-limit", "time-limit", "interrupted"};
  return names.at(static_cast<std::size_t>(status));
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
