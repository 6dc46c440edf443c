#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/linalg/sparse_product.hpp>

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

  /// The same for several starts, so that one pass over the matrix serves them all.
  static void advance_together(std::span<Lanczos> runs, std::size_t steps,
                               const BlockProduct& times);

  [[nodiscard]] std::size_t steps() const { return diagonal_.size(); }
  [[nodiscard]] std::size_t dimension() const { return dimension_; }

  /// The Ritz values in ascending order, and the share of the start that belongs to each.
  struct GaussRule {
    arma::vec nodes;
    arma::vec weights;
  };
  [[nodiscard]] GaussRule gauss_rule() const;

  /// The least and the largest Ritz value. Eigenvalues lie beyond both.
  [[nodiscard]] Interval ends() const;

  /// No eigenvalue lies outside, except for fewer than one start in ten million.
  [[nodiscard]] Interval enclosure() const;

 private:
  /// `next` is the operator times `current_`.
  void step(arma::vec next, const Confine& confine);
  [[nodiscard]] arma::mat tridiagonal() const;

  std::size_t dimension_;
  arma::vec previous_;
  arma::vec current_;
  std::vector<double> diagonal_;
  std::vector<double> beside_;
  bool exhausted_ = false;
};

}  // namespace gramsmith::detail
