#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <boost/random/mersenne_twister.hpp>

#include <gramsmith/framework/graphs/sparse_trace_norm.hpp>
#include <gramsmith/framework/graphs/subgraphs.hpp>
#include <gramsmith/framework/linalg/lanczos.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/subspace_iteration.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword trace_probes = 48;
constexpr arma::uword most_lanczos_steps = 512;

std::vector<Lanczos> probes_of_random_signs(arma::uword n) {
  boost::random::mt19937 engine;
  arma::mat signs(trace_probes, n, arma::fill::none);
  signs.imbue([&] { return engine() % 2 == 0 ? 1.0 : -1.0; });
  std::vector<Lanczos> probes;
  probes.reserve(trace_probes);
  for (arma::uword probe = 0; probe < trace_probes; ++probe) {
    probes.emplace_back(signs.row(probe).t(), n);
  }
  return probes;
}

/// The sum of the negative eigenvalues' sizes, by the Gauss rule of each probe.
double negative_mass(const std::vector<Lanczos>& probes) {
  double total = 0.0;
  for (const Lanczos& probe : probes) {
    const auto [nodes, weights] = probe.gauss_rule();
    total -= arma::dot(weights, arma::clamp(nodes, -arma::datum::inf, 0.0));
  }
  return total * static_cast<double>(probes.front().dimension()) / trace_probes;
}

// The trace is known, so only the side of the spectrum with less mass is left to chance.
double estimate_trace_norm(arma::sp_mat matrix) {
  const double unit = std::max(matrix.max(), -matrix.min());
  matrix /= arma::trace(matrix) < 0.0 ? -unit : unit;
  const double trace = arma::trace(matrix);
  std::vector<Lanczos> probes = probes_of_random_signs(matrix.n_rows);
  double estimate = 0.0;
  for (arma::uword taken = 0, steps = 32; steps <= most_lanczos_steps; taken = steps, steps *= 2) {
    Lanczos::advance_together(probes, steps - taken, [&](const arma::mat& block) {
      return symmetric_times(matrix, block);
    });
    const double before = std::exchange(estimate, trace + (2 * negative_mass(probes)));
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
  for (const arma::uvec& nodes : groups_of(connected_components(symmetric))) {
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
