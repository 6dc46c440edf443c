#pragma once

#include <vector>

#include <armadillo>
#include <boost/random/mersenne_twister.hpp>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/linalg/lanczos.hpp>
#include <gramsmith/solvers/factored/sparse_part.hpp>

namespace gramsmith::detail {

/// Lanczos's method on a part's S, from a random start, outside the span of some orthonormal rows.
class KrylovSurvey {
 public:
  KrylovSurvey(const SparsePart& part, Workers& workers, WhichValues values,
               boost::random::mt19937& engine, const arma::mat* excluded = nullptr);

  /// Takes further steps, unless it has found an invariant subspace.
  KrylovSurvey& advance(std::size_t steps);

  /// The least and the largest Ritz value. Eigenvalues lie beyond both.
  [[nodiscard]] Interval ends() const { return lanczos_.ends(); }

  /// No eigenvalue is larger, except for fewer than one start in ten million.
  [[nodiscard]] double ceiling() const { return lanczos_.enclosure().upper; }

  /// A guess at all the eigenvalues, in descending order, by Gauss quadrature.
  [[nodiscard]] arma::vec guess_spectrum() const;

 private:
  void exclude(arma::vec& vector) const;
  [[nodiscard]] arma::vec random_start(boost::random::mt19937& engine) const;

  const SparsePart& part_;
  Workers& workers_;
  WhichValues values_;
  const arma::mat* excluded_;
  Lanczos lanczos_;
};

}  // namespace gramsmith::detail
