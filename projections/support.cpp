#include <gramsmith/projections/support.hpp>

namespace gramsmith {

Support::Support(const arma::mat& pattern) {
  detail::require_square(pattern, "the pattern of support");
  free_.set_size(arma::size(pattern));
  std::ranges::transform(pattern, free_.begin(), [](double entry) { return entry != 0.0; });
  free_ += free_.t();
}

}  // namespace gramsmith
