#pragma once

#include <algorithm>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

/// No new edges. In a symmetric graph, a pair stays free if the pattern has it in either direction.
class Support {
 public:
  static constexpr std::string_view name = "support";
  static constexpr std::string_view formula = "G_ij = 0 where the pattern is zero";

  explicit Support(const arma::mat& pattern) {
    detail::require_square(pattern, "the pattern of support");
    free_.set_size(arma::size(pattern));
    std::ranges::transform(pattern, free_.begin(), [](double entry) { return entry != 0.0; });
    free_ = arma::uchar_mat(free_ + free_ + free_.t());
  }

  /// The input's own pattern.
  static Support default_for(const arma::mat& input) { return Support(input); }

  [[nodiscard]] Interval bounds(arma::uword i, arma::uword j) const {
    const bool is_free =
        directed_ ? free_.at(i, j) > 1 : free_.at(std::max(i, j), std::min(i, j)) > 0;
    return is_free ? Interval{} : Interval{0.0, 0.0};
  }

  void check(const auto& input) const {
    detail::require_points(free_.n_rows, input.n_rows, "the pattern of support");
    detail::require_points(free_.n_cols, input.n_cols, "the pattern of support");
  }

  void make_directed() { directed_ = true; }

 private:
  /// 2 for an entry of the pattern, plus 1 for its mirror image.
  arma::uchar_mat free_;
  bool directed_ = false;
};

}  // namespace gramsmith
