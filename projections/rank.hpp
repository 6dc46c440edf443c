#pragma once

#include <concepts>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

/// It is not convex, so a solve ends at a `stationary` point that depends on the start.
class Rank {
 public:
  static constexpr std::string_view name = "rank";
  static constexpr std::string_view formula = "rank G ≤ k";
  static constexpr bool singular_values = true;
  static constexpr bool convex = false;

  explicit Rank(std::integral auto k) : k_(static_cast<arma::uword>(k)) {
    detail::checked_radius(static_cast<double>(k), "the rank");
  }

  void project_spectrum(arma::vec& eigenvalues) const {
    if (k_ < eigenvalues.n_elem) {
      const arma::uvec by_size = arma::stable_sort_index(arma::abs(eigenvalues));
      eigenvalues(by_size.head(eigenvalues.n_elem - k_)).zeros();
    }
  }

 private:
  arma::uword k_;
};

}  // namespace gramsmith
