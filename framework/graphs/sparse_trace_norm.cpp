#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/random/mersenne_twister.hpp>

#include <gramsmith/framework/graphs/sparse_trace_norm.hpp>
#include <gramsmith/framework/graphs/subgraphs.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/subspace_iteration.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword trace_probes = 48;
constexpr arma::uword most_lanczos_steps = 512;

/// The Lanczos recurrences of several probes of random signs, a row for each.
class ProbeRecurrences {
 public:
  explicit ProbeRecurrences(const arma::sp_mat& matrix)
      : matrix_(matrix), current_(trace_probes, matrix.n_rows), previous_(arma::size(current_)) {
    boost::random::mt19937 engine;
    const double entry = 1.0 / std::sqrt(static_cast<double>(matrix.n_rows));
    current_.imbue([&] { return engine() % 2 == 0 ? entry : -entry; });
  }

  void advance_to(arma::uword steps) {
    for (; steps_ < steps; ++steps_) {
      arma::mat next = current_ * matrix_;
      if (steps_ > 0) {
        next -= previous_.each_col() % beside_.col(steps_ - 1);
      }
      diagonal_.col(steps_) = arma::sum(next % current_, 1);
      next -= current_.each_col() % diagonal_.col(steps_);
      arma::vec lengths = arma::sqrt(arma::sum(arma::square(next), 1));
      // A probe that has spanned an invariant subspace ends, and its quadrature is exact.
      beside_.col(steps_) = lengths.clean(1e-10);
      next.each_col() /= lengths.replace(0.0, arma::datum::inf);
      previous_ = std::exchange(current_, std::move(next));
    }
  }

  /// The sum of the negative eigenvalues' sizes, by the Gauss rule of each probe.
  [[nodiscard]] double negative_mass() const {
    double total = 0.0;
    for (arma::uword probe = 0; probe < trace_probes; ++probe) {
      arma::mat tridiagonal = arma::diagmat(diagonal_.row(probe).head(steps_));
      tridiagonal.diag(-1) = beside_.row(probe).head(steps_ - 1).t();
      arma::vec nodes(steps_);
      FullEigensolver().decompose(lower(tridiagonal), nodes.memptr());
      total -= arma::accu(arma::square(tridiagonal.row(0).t()) %
                          arma::clamp(nodes, -arma::datum::inf, 0.0));
    }
    return total * static_cast<double>(matrix_.n_rows) / trace_probes;
  }

 private:
  const arma::sp_mat& matrix_;
  arma::mat current_;
  arma::mat previous_;
  arma::mat diagonal_ = arma::zeros(trace_probes, most_lanczos_steps);
  arma::mat beside_ = arma::zeros(trace_probes, most_lanczos_steps);
  arma::uword steps_ = 0;
};

// The trace is known, so only the side of the spectrum with less mass is left to chance.
double estimate_trace_norm(arma::sp_mat matrix) {
  const double unit = std::max(matrix.max(), -matrix.min());
  matrix /= arma::trace(matrix) < 0.0 ? -unit : unit;
  const double trace = arma::trace(matrix);
  ProbeRecurrences recurrences(matrix);
  double estimate = 0.0;
  for (arma::uword steps = 32; steps <= most_lanczos_steps; steps *= 2) {
    recurrences.advance_to(steps);
    const double before = std::exchange(estimate, trace + (2 * recurrences.negative_mass()));
    if (std::abs(estimate - before) <= 1e-3 * estimate) {
      break;
    }
  }
  return unit * estimate;
}

double exact_trace_norm(const arma::sp_mat& matrix) {
  return arma::accu(arma::abs(eigenvalues(arma::mat(matrix))));
}

}  // namespace

MeasuredNorm sparse_trace_norm(const arma::sp_mat& matrix, arma::uword max_exact) {
  require_square(matrix, "the matrix");
  const arma::sp_mat symmetric = (matrix + matrix.t()) / 2;
  if (symmetric.n_rows <= max_exact) {
    return {exact_trace_norm(symmetric)};
  }
  MeasuredNorm norm;
  for (const arma::uvec& nodes : nodes_by_component(connected_components(symmetric))) {
    const arma::sp_mat part = sparse_subgraph(symmetric, nodes);
    const bool large = nodes.n_elem > max_exact;
    norm.value += large ? estimate_trace_norm(part) : exact_trace_norm(part);
    norm.estimated = norm.estimated || large;
  }
  return norm;
}

double spectral_norm(const InputMatrix& matrix) {
  constexpr int most_power_steps = 100;
  return matrix.show([](const auto& given) {
    // Near the top eigenvector of a graph, and not orthogonal to that of a centred kernel.
    arma::vec vector = arma::normalise(1.0 + seeded_block(given.n_rows, 1) / 2);
    double norm = 0.0;
    for (int step = 0; step < most_power_steps; ++step) {
      vector = (given * vector + arma::rowvec(vector.t() * given).t()) / 2;
      const double before = std::exchange(norm, arma::norm(vector));
      if (norm - before <= 1e-12 * norm) {
        break;
      }
      vector /= norm;
    }
    return norm;
  });
}

double default_radius(double trace_norm, const InputMatrix& matrix) {
  const double frobenius = matrix.show([](const auto& given) { return arma::norm(given, "fro"); });
  // No eigenvalue is above that norm.
  if (4 * frobenius <= trace_norm) {
    return trace_norm / 2;
  }
  const double largest = spectral_norm(matrix);
  return std::clamp(2 * largest, trace_norm / 2, (trace_norm + largest) / 2);
}

}  // namespace gramsmith::detail
