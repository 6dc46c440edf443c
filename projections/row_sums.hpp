#pragma once

#include <string_view>
#include <utility>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

/// Gives each point its degree.
class RowSums {
 public:
  static constexpr std::string_view name = "row-sums";
  static constexpr std::string_view formula = "G1 = sums";

  explicit RowSums(arma::vec sums) : sums_(std::move(sums)) {
    detail::require_finite(sums_, "the vector of row sums");
  }

  [[nodiscard]] double row_sum(arma::uword i) const { return sums_[i]; }

  void check(const auto& input) const {
    detail::require_points(sums_.n_elem, input.n_rows, "the row sums");
  }

 private:
  arma::vec sums_;
};

}  // namespace gramsmith
