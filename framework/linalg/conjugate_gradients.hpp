#pragma once

#include <concepts>
#include <type_traits>

#include <armadillo>

#include <gramsmith/framework/linalg/sparse_product.hpp>

namespace gramsmith::detail {

/// The recurrence of preconditioned conjugate gradients, for an `arma::vec` or for each column of
/// an `arma::mat`. The solvers below add their stop rules. `precondition(residual, result)` applies
/// the preconditioner.
template <class Block>
struct ConjugateGradients {
  static constexpr bool is_one_system = std::same_as<Block, arma::vec>;
  /// One for each system.
  using Numbers = std::conditional_t<is_one_system, double, arma::rowvec>;

  Block solution;
  Block residual;
  Block search;
  /// The caller writes the matrix times `search` here before each step.
  Block image;
  /// The squared norm of the residual under the preconditioner.
  Numbers energy{};

  template <class Right, class Precondition>
  void start(const Right& right, const Precondition& precondition) {
    residual = right;
    solution.zeros(arma::size(residual));
    precondition(residual, search);
    energy = inner(residual, search);
  }

  [[nodiscard]] Numbers curvature() const { return inner(search, image); }

  template <class Precondition>
  void step(const Numbers& search_curvature, const Precondition& precondition) {
    const Numbers length = ratio(energy, search_curvature);
    solution += scaled(search, length);
    residual -= scaled(image, length);
    precondition(residual, image);
    const Numbers next_energy = inner(residual, image);
    search = image + scaled(search, ratio(next_energy, energy));
    energy = next_energy;
  }

 private:
  static double inner(const arma::vec& a, const arma::vec& b) { return arma::dot(a, b); }
  static double ratio(double above, double below) { return above / below; }
  /// An expression, so that a step on one system allocates nothing.
  static auto scaled(const arma::vec& vector, double factor) { return factor * vector; }

  static arma::rowvec inner(const arma::mat& a, const arma::mat& b) { return arma::sum(a % b); }
  /// Zero for a system that has stopped.
  static arma::rowvec ratio(const arma::rowvec& above, arma::rowvec below) {
    return above / below.replace(0.0, arma::datum::inf);
  }
  static arma::mat scaled(const arma::mat& block, const arma::rowvec& factors) {
    return block.each_row() % factors;
  }
};

/// Finds inexact Newton directions. It keeps its vectors between solves.
class DiagonalCG {
 public:
  struct Limits {
    /// Of the residual, relative to the gradient.
    double accuracy;
    int steps;
  };

  /// The x with (J + damping·I) x = −gradient, valid until the next call. `times(x, image)` applies
  /// J, which is positive semidefinite with about this `diagonal`.
  template <class Times>
  const arma::vec& descend(const arma::vec& gradient, const arma::vec& diagonal, double damping,
                           const Limits& limits, const Times& times) {
    const auto precondition = [&](const arma::vec& residual, arma::vec& result) {
      result = residual / (diagonal + damping);
    };
    cg_.start(-gradient, precondition);
    const double goal = limits.accuracy * limits.accuracy * arma::dot(gradient, gradient);
    for (int step = 0; step < limits.steps && arma::dot(cg_.residual, cg_.residual) > goal;
         ++step) {
      times(cg_.search, cg_.image);
      cg_.image += damping * cg_.search;
      const double curvature = cg_.curvature();
      if (curvature <= 0.0) {
        break;
      }
      cg_.step(curvature, precondition);
    }
    return cg_.solution;
  }

 private:
  ConjugateGradients<arma::vec> cg_;
};

/// Solves (diag(`diagonal`) − W) X = `right`, with the diagonal as preconditioner. `times`
/// multiplies by W, and the system is positive definite.
arma::mat solve_by_products(const BlockProduct& times, const arma::vec& diagonal,
                            const arma::mat& right, double tolerance = 1e-11);

}  // namespace gramsmith::detail
