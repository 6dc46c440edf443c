#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/lobpcg.hpp>
#include <gramsmith/framework/linalg/subspace_iteration.hpp>

namespace gramsmith::detail {
namespace {

/// These keep the last wanted vector from converging at the pace of a small gap.
constexpr arma::uword guard_vectors = 2;
constexpr int most_lobpcg_steps = 300;

/// An orthonormal basis of what `block` adds to the orthonormal `taken`.
arma::mat new_directions(arma::mat block, const arma::mat& taken) {
  block = arma::normalise(block);
  // The second pass removes what the first has magnified.
  for (const double least_square : {1e-14, 0.25}) {
    if (block.n_cols == 0) {
      break;
    }
    block -= taken * (taken.t() * block);
    arma::mat axes = block.t() * block;
    const arma::vec squares = decompose_in_place(axes);
    const arma::uword kept = arma::accu(squares > least_square);
    block *= axes.tail_cols(kept).eval().each_row() / arma::sqrt(squares.tail(kept)).t();
  }
  return block;
}

}  // namespace

arma::mat lowest_eigenvectors(const LowEigenproblem& problem, arma::uword count,
                              const arma::mat& start, double accuracy) {
  LongStep progress("finding eigenvectors");
  const arma::uword n = problem.known.n_rows;
  const arma::uword width = count + guard_vectors;
  arma::mat vectors(n, 0);
  arma::mat products(n, 0);
  arma::mat search = arma::join_rows(start, problem.precondition(seeded_block(n, width)));
  double last_sum = arma::datum::inf;
  for (int step = 0; step < most_lobpcg_steps; ++step) {
    const arma::mat added =
        new_directions(std::move(search), arma::join_rows(problem.known, vectors));
    if (added.n_cols == 0) {
      break;
    }
    const arma::mat basis = arma::join_rows(vectors, added);
    const arma::mat images = arma::join_rows(products, problem.times(added));
    arma::mat axes = basis.t() * images;
    arma::vec values = decompose_in_place(axes);
    values.resize(std::min(width, values.n_elem));
    axes.resize(axes.n_rows, values.n_elem);
    vectors = basis * axes;
    products = images * axes;

    const double sum = arma::accu(values.head(std::min(count, values.n_elem)));
    if (last_sum - sum <= accuracy * accuracy * arma::abs(values).max()) {
      break;
    }
    last_sum = sum;
    search = arma::join_rows(problem.precondition(products - (vectors.each_row() % values.t())),
                             step == 0 ? arma::mat(n, 0) : added * axes.tail_rows(added.n_cols));
    progress.advance();
  }
  vectors.resize(n, count);
  return vectors;
}

}  // namespace gramsmith::detail
