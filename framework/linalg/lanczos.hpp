#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>

namespace gramsmith::detail {

/// Lanczos's method on a symmetric operator, with no reorthogonalisation.
class Lanczos {
 public:
  using Times = std::function<arma::vec(const arma::vec&)>;
  /// Takes a vector back into the subspace that the method works in.
  using Confine = std::function<void(arma::vec&)>;

  /// `start` is a random direction in a space of this `dimension`.
  Lanczos(const arma::vec& start, std::size_t dimension);

  /// Takes further steps, unless it has found an invariant subspace.
  void advance(std::size_t steps, const Times& times, const Confine& confine = {});

  [[nodiscard]] std::size_t steps() const { return diagonal_.size(); }
  [[nodiscard]] std::size_t dimension() const { return dimension_; }

  [[nodiscard]] arma::mat tridiagonal() const;

  /// The least and the largest Ritz value. Eigenvalues lie beyond both.
  [[nodiscard]] Interval ends() const;

  /// No eigenvalue lies outside, except for fewer than one start in ten million.
  [[nodiscard]] Interval enclosure() const;

 private:
  std::size_t dimension_;
  arma::vec previous_;
  arma::vec current_;
  std::vector<double> diagonal_;
  std::vector<double> beside_;
  bool exhausted_ = false;
};

}  // namespace gramsmith::detail
