#include <algorithm>
#include <ranges>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>

#include <gramsmith/framework/base/thread_pool.hpp>
#include <gramsmith/framework/linalg/lanczos.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/feasibility/repair.hpp>

namespace gramsmith::detail {
namespace {

/// These overstate the least eigenvalue by about 3 % of the spectrum's width.
constexpr std::size_t lift_steps = 60;
/// A fixed number, so that the rounding does not depend on the threads.
constexpr std::size_t product_shares = 8;

double least_eigenvalue_bound(const Lanczos::Times& times, arma::uword n) {
  if (n <= 2 * lift_steps) {
    arma::mat matrix(n, n, arma::fill::eye);
    matrix.each_col([&](arma::vec& column) { column = times(column); });
    return eigenvalues(std::move(matrix)).front();
  }
  boost::random::mt19937 engine;
  boost::random::normal_distribution<double> normal;
  arma::vec start(n);
  start.imbue([&] { return normal(engine); });
  Lanczos lanczos(start, n);
  lanczos.advance(lift_steps, times);
  return lanczos.enclosure().lower;
}

/// For weights w, the least multiple of w that makes E + diag(w) PSD comes from the least
/// eigenvalue of w^-1/2 E w^-1/2.
arma::vec lift_of(const Lanczos::Times& times, const arma::vec& squared_row_norms, bool even) {
  arma::vec weights = arma::sqrt(squared_row_norms);
  if (even) {
    weights.fill(weights.max());
  }
  arma::vec scales = 1.0 / arma::sqrt(weights);
  scales.replace(arma::datum::inf, 0.0);
  const double least = least_eigenvalue_bound(
      [&](const arma::vec& vector) -> arma::vec { return scales % times(scales % vector); },
      weights.n_elem);
  return std::max(-least, 0.0) * weights;
}

void add_excess(const std::vector<ListedEntry>& piece, const arma::vec& vector, double* product) {
  // Entries come in runs down a column, whose sum is quicker to keep in a register.
  for (auto entry = piece.begin(); entry != piece.end();) {
    const arma::uword column = entry->column;
    const double given = vector[column];
    double sum = 0.0;
    for (; entry != piece.end() && entry->column == column; ++entry) {
      product[entry->row] += entry->excess * given;
      sum += entry->row == column ? 0.0 : entry->excess * vector[entry->row];
    }
    product[column] += sum;
  }
}

/// (G − BBᵀ) · `vector`
arma::vec excess_times(const GraphFactors& factors, const arma::vec& vector, ThreadPool& pool) {
  arma::mat terms(vector.n_elem, product_shares);
  pool.run(product_shares, [&](std::size_t share, std::size_t /*member*/) {
    for (std::size_t piece = share; piece < factors.listed.size(); piece += product_shares) {
      add_excess(factors.listed[piece], vector, terms.colptr(share));
    }
  });
  return arma::sum(terms, 1);
}

}  // namespace

arma::vec Draft::diagonal() const {
  return factors != nullptr ? diagonal_of(*factors) : arma::vec(graph->diag());
}

arma::vec Draft::row_sums() const {
  if (factors == nullptr) {
    return arma::sum(*graph, 1);
  }
  const arma::mat& factor = factors->factor;
  ThreadPool alone(1);
  return factor * arma::sum(factor, 0).t() +
         excess_times(*factors, arma::ones(factor.n_rows), alone);
}

arma::vec Draft::lift(bool even) const {
  if (factors != nullptr) {
    arma::vec squares(factors->factor.n_rows);
    for (const auto& [row, column, value, excess] : std::views::join(factors->listed)) {
      squares[row] += excess * excess;
      squares[column] += row == column ? 0.0 : excess * excess;
    }
    ThreadPool pool(factors->listed.size() > 1 ? thread_count() : 1);
    return lift_of([&](const arma::vec& vector) { return excess_times(*factors, vector, pool); },
                   squares, even);
  }
  arma::mat excess = *graph - *projection;
  mirror_lower(excess, excess);
  return lift_of([&](const arma::vec& vector) -> arma::vec { return excess * vector; },
                 arma::sum(arma::square(excess), 0).t(), even);
}

}  // namespace gramsmith::detail
