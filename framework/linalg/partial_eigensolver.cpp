#include <boost/random/uniform_real_distribution.hpp>

#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/partial_eigensolver.hpp>

namespace gramsmith::detail {

void PartialEigensolver::bind(Symmetric matrix) {
  matrix_ = matrix;
  vectors_.resize(matrix.n, width());
  products_ = times_matrix(vectors_);
}

void PartialEigensolver::resize(arma::uword new_width) {
  if (new_width <= width()) {
    vectors_ = vectors_.tail_cols(new_width).eval();
    products_ = products_.tail_cols(new_width).eval();
    return;
  }
  boost::random::uniform_real_distribution<double> uniform(-1.0, 1.0);
  arma::mat fresh(matrix_.n, new_width - width(), arma::fill::none);
  fresh.imbue([&] { return uniform(engine_); });
  fresh -= vectors_ * (vectors_.t() * fresh);
  orthonormalize(fresh);
  products_ = arma::join_rows(times_matrix(fresh), products_);
  vectors_ = arma::join_rows(fresh, vectors_);
}

void PartialEigensolver::refine() {
  const arma::uword kept = width();
  const arma::mat projected = vectors_.t() * products_;
  arma::mat search = products_ - vectors_ * projected;
  // A residual at the level of rounding has no direction.
  const double rounding = 1e-14 * arma::norm(projected, "fro");
  search.shed_cols(arma::find(arma::sum(arma::square(search)) <= rounding * rounding));
  orthonormalize(search);
  const arma::mat search_products = times_matrix(search);

  arma::mat small =
      arma::join_cols(arma::join_rows(projected, arma::mat(kept, search.n_cols)),
                      arma::join_rows(search.t() * products_, search.t() * search_products));
  values_ = decompose(small).tail(kept);
  const arma::mat from_vectors = small.tail_cols(kept).eval().head_rows(kept);
  const arma::mat from_search = small.tail_cols(kept).eval().tail_rows(search.n_cols);
  vectors_ = vectors_ * from_vectors;
  vectors_ += search * from_search;
  products_ = products_ * from_vectors;
  products_ += search_products * from_search;
}

arma::mat PartialEigensolver::residuals(arma::uword count) const {
  arma::mat scaled = vectors_.tail_cols(count);
  scaled.each_row() %= values_.tail(count).t();
  return products_.tail_cols(count) - scaled;
}

arma::mat PartialEigensolver::times_matrix(const arma::mat& block) const {
  arma::mat product(matrix_.n, block.n_cols, arma::fill::none);
  multiply(matrix_, columns(block), product.memptr());
  return product;
}

arma::vec PartialEigensolver::decompose(arma::mat& small) {
  arma::vec values(small.n_rows);
  small_solver_.decompose(lower(small), values.memptr());
  return values;
}

void PartialEigensolver::keep_independent(arma::mat& block, double least_weight) {
  arma::mat gram = block.t() * block;
  const arma::vec weights = decompose(gram);
  const arma::uword independent = arma::accu(weights > least_weight);
  arma::mat combination = gram.tail_cols(independent);
  combination.each_row() /= arma::sqrt(weights.tail(independent)).t();
  block = block * combination;
}

void PartialEigensolver::orthonormalize(arma::mat& block) {
  block = arma::normalise(block);
  keep_independent(block, 1e-10);
  // Dividing by small weights magnifies rounding errors, which a second round removes.
  block -= vectors_ * (vectors_.t() * block);
  keep_independent(block, 0.25);
}

}  // namespace gramsmith::detail
