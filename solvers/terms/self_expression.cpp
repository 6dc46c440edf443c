#include <algorithm>
#include <cmath>
#include <memory>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/lyapunov.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/solvers/terms/self_expression.hpp>

namespace gramsmith {
namespace {

/// Leaves the nonzero eigenvalues' vectors in `factor`.
arma::vec nonzero_eigenpairs(const arma::mat& kernel, arma::mat& factor) {
  if (!factor.is_empty()) {
    arma::vec lengths(factor.n_cols);
    for (arma::uword j = 0; j < factor.n_cols; ++j) {
      lengths[j] = std::sqrt(arma::dot(factor.col(j), factor.col(j)));
      factor.col(j) *= 1.0 / lengths[j];
    }
    return arma::square(lengths);
  }
  factor = kernel;
  const arma::vec values = detail::decompose_in_place(factor);
  const arma::uvec nonzero = arma::find(arma::abs(values) > 1e-14 * arma::norm(values, "inf"));
  factor = factor.cols(nonzero).eval();
  return values(nonzero);
}

/// ⟨K, S²⟩, a panel of the lower triangle at a time, so that S² is never stored.
double square_on(const arma::mat& kernel, const arma::mat& graph) {
  const arma::uword n = graph.n_rows;
  const arma::uword width = std::clamp<arma::uword>(n / 8, 16, 128);
  double sum = 0.0;
  for (arma::uword first = 0; first < n; first += width) {
    const arma::uword count = std::min(width, n - first);
    arma::mat panel = graph.cols(first, n - 1).t() * graph.cols(first, first + count - 1);
    panel %= kernel(first, first, arma::size(panel));
    sum += (2 * arma::accu(panel)) - arma::accu(panel.head_rows(count));
  }
  return sum;
}

}  // namespace

SelfExpression::SelfExpression(double gamma) : SelfExpression(gamma, 0.0, arma::mat()) {}

SelfExpression::SelfExpression(double gamma, double alpha, arma::mat embedding)
    : gamma_(gamma), alpha_(alpha), embedding_(std::move(embedding)) {
  detail::require_positive(gamma, "gamma");
  detail::require_not_negative(alpha, "alpha");
  if (!embedding_.is_finite()) {
    detail::reject("the embedding must be finite");
  }
}

void SelfExpression::prepare(const arma::mat& kernel) {
  if (!keep_decomposition_) {
    decompose(kernel, {}, false);
  }
}

void SelfExpression::decompose(const arma::mat& kernel, arma::mat factor, bool single_precision) {
  const arma::uword n = kernel.n_rows;
  if (!embedding_.is_empty() && embedding_.n_rows != n) {
    detail::reject("the embedding has ", embedding_.n_rows, " rows for ", n, " points");
  }
  const arma::vec values = nonzero_eigenpairs(kernel, factor);
  const arma::vec spectrum = arma::resize(values, n, 1);
  if (spectrum.min() + gamma_ <= 0.0) {
    detail::reject("the kernel has the eigenvalue ", spectrum.min(), ", so self-expression is not ",
                   "convex; make the kernel PSD, or gamma larger than ", -spectrum.min());
  }
  curvature_ = {2 * (gamma_ + spectrum.min()), 3 * (gamma_ + arma::median(spectrum))};

  // The gradient of the last term is αE/2, and E_ij = ‖P_i − P_j‖² has a low rank.
  arma::mat left;
  arma::mat right;
  if (!embedding_.is_empty() && alpha_ > 0.0) {
    left = alpha_ / 2 * arma::join_rows(embedding_, -arma::sum(arma::square(embedding_), 1));
    right = arma::join_rows(embedding_, arma::ones(n));
  }
  const auto keep = [this](const auto& solver) {
    solve_ = [solver, shift = 2 * gamma_](arma::mat& point, double rho) {
      solver->solve(point, rho, shift + rho);
    };
  };
  if (single_precision) {
    keep(std::make_shared<detail::Lyapunov<float>>(values, std::move(factor), left, right));
  } else {
    keep(std::make_shared<detail::Lyapunov<double>>(values, std::move(factor), left, right));
  }
}

double SelfExpression::value(const arma::mat& graph, const arma::mat& kernel) const {
  return arma::trace(kernel) - (2 * arma::dot(kernel, graph)) + square_on(kernel, graph) +
         (gamma_ * arma::dot(graph, graph)) + (alpha_ * detail::roughness(graph, embedding_));
}

void SelfExpression::prox(arma::mat& point, double step, const arma::mat& kernel) const {
  if (solve_) {
    solve_(point, 1.0 / step);
    return;
  }
  SelfExpression prepared = *this;
  prepared.prepare(kernel);
  prepared.solve_(point, 1.0 / step);
}

double detail::roughness(const arma::mat& graph, const arma::mat& embedding) {
  if (embedding.is_empty()) {
    return 0.0;
  }
  const arma::vec degrees = (arma::sum(graph, 0).t() + arma::sum(graph, 1)) / 2;
  return arma::dot(degrees, arma::sum(arma::square(embedding), 1)) -
         arma::dot(embedding, graph * embedding);
}

arma::mat detail::squared_residual(const arma::mat& graph) {
  arma::mat square = -2 * graph;
  square.diag() += 1.0;
  add_outer(lower(square), 1.0, 1.0, columns(graph));
  return square;
}

double detail::symmetric_dot(const arma::mat& left, const arma::mat& right) {
  double sum = 0.0;
  for (arma::uword j = 0; j < left.n_cols; ++j) {
    const arma::uword length = left.n_rows - j;
    sum += (2 * arma::dot(left.col(j).tail(length), right.col(j).tail(length))) -
           (left.at(j, j) * right.at(j, j));
  }
  return sum;
}

}  // namespace gramsmith
