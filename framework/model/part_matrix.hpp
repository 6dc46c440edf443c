#pragma once

#include <string_view>
#include <utility>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {

/// A part's own square matrix. It stands for its symmetric part, unless the graph is directed.
class PartMatrix {
 public:
  PartMatrix() = default;
  PartMatrix(const arma::mat& given, std::string_view what)
      : matrix_(checked_symmetric_part(given, what)),
        given_(given.is_symmetric() ? arma::mat() : given) {}

  void make_directed() {
    if (!given_.is_empty()) {
      matrix_ = std::exchange(given_, {});
    }
  }

  const arma::mat& operator*() const { return matrix_; }
  const arma::mat* operator->() const { return &matrix_; }

 private:
  arma::mat matrix_;
  /// Empty if it is the same.
  arma::mat given_;
};

}  // namespace gramsmith::detail
