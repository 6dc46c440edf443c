#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/framework/linalg/block_products.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword product_block = 128;

GRAMSMITH_VECTORIZED void add_multiple(double factor, const double* from, arma::uword count,
                                       double* to) {
  for (arma::uword k = 0; k < count; ++k) {
    to[k] += factor * from[k];
  }
}

}  // namespace

arma::mat product_in_blocks(const arma::mat& a, Form of_a, const arma::mat& b) {
  const bool plain = of_a == Form::plain;
  arma::mat product(plain ? a.n_rows : a.n_cols, b.n_cols);
  for_each_block("multiplying", product.n_rows, product_block, [&](auto first, auto end) {
    const std::size_t count = end - first;
    Blas<double>::multiply(
        1.0, plain ? whole(a).some_rows(first, count) : whole(a).some_columns(first, count), of_a,
        whole(b), Form::plain, 0.0, whole(product).some_rows(first, count));
  });
  return product;
}

arma::mat product_in_blocks(const arma::mat& a, const arma::sp_mat& b) {
  b.sync();
  arma::mat product(a.n_rows, b.n_cols);
  for_each_block("multiplying", b.n_cols, product_block, [&](auto first, auto end) {
    for (arma::uword column = first; column < end; ++column) {
      for (arma::uword k = b.col_ptrs[column]; k < b.col_ptrs[column + 1]; ++k) {
        add_multiple(b.values[k], a.colptr(b.row_indices[k]), a.n_rows, product.colptr(column));
      }
    }
  });
  return product;
}

}  // namespace gramsmith::detail
