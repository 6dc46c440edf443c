#pragma once

#include <memory>

#include <armadillo>
#include <boost/core/noncopyable.hpp>
#include <boost/random/mersenne_twister.hpp>

#include <gramsmith/solvers/factored/sparse_part.hpp>

namespace gramsmith::detail {

/// What is known of the spectrum of M = S + ρX on one part.
struct Ritz {
  /// One for each vector of the basis, in descending order.
  arma::vec values;
  /// The eigenvalues of the new X, of which the first `rank` are positive.
  arma::vec weights;
  /// The values less (1 + ρ) times the weights: what the spectral sets took away.
  arma::vec normals;
  arma::uword rank = 0;
  /// Estimates of where the eigenvalues of S end, and of where those outside the basis do.
  Interval range{0.0, 0.0};
  double cut = 0.0;
};

/// One part's X, as weights on an orthonormal basis that follows the top eigenvectors of M.
class Subspace : boost::noncopyable {
 public:
  virtual ~Subspace() = default;

  /// The basis, a vector in each row.
  [[nodiscard]] virtual arma::mat vectors() const = 0;

  /// Takes a basis that goes with `ritz`.
  virtual void adopt(const arma::mat& vectors) = 0;

  /// Drops the last vectors or adds new ones, which `refine` must follow.
  virtual void resize(arma::uword width, boost::random::mt19937& engine) = 0;

  /// Improves the basis and sets the values: by one step or, at ρ = 0, by as many as rounding
  /// allows. Returns false if the vectors lost their independence.
  virtual bool refine(double penalty) = 0;

  /// The same for a basis of the whole space, by a dense decomposition.
  virtual void decompose(double penalty) = 0;

  /// Makes X from the weights. Returns an estimate of the square of its move.
  virtual double update_factor() = 0;

  /// ⟨W − shift·11ᵀ, X⟩
  [[nodiscard]] virtual double dot_input() const = 0;

  virtual Shortfall step_multipliers(const DualStep& step) = 0;

  /// The same for the entries that the tiles list already, without forming the others.
  virtual void step_listed(const DualStep& step) = 0;

  Ritz ritz;
};

std::unique_ptr<Subspace> make_subspace(SparsePart& part, Workers& workers, bool single_precision);

}  // namespace gramsmith::detail
