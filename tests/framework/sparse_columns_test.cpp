#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/framework/linalg/block_products.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

/// With empty rows and columns.
arma::sp_mat scattered_entries(arma::uword n, unsigned seed) {
  const arma::mat drawn = detail::normal_matrix(3, 2 * n, seed);
  const arma::mat shares =
      arma::abs(drawn.head_rows(2)) - arma::floor(arma::abs(drawn.head_rows(2)));
  return {true, arma::conv_to<arma::umat>::from(shares * static_cast<double>(n)),
          arma::vec(drawn.row(2).t()), n, n};
}

bool same_entries(const arma::sp_mat& one, const arma::sp_mat& other) {
  return one.n_nonzero == other.n_nonzero && arma::sp_mat(one - other).n_nonzero == 0;
}

TEST_CASE("sparse sums and symmetric parts are Armadillo's") {
  const detail::ThreadCount three(3);
  for (const arma::uword n : {1, 7, 4096, 9000}) {
    const arma::sp_mat one = scattered_entries(n, 1);
    const arma::sp_mat other = scattered_entries(n, 2);
    CHECK(same_entries(detail::symmetric_part(one), (one + one.t()) / 2));
    CHECK(same_entries(detail::weighted_sum(2.0, one, -0.5, other), 2 * one - 0.5 * other));
    CHECK(detail::weighted_sum(1.0, one, -1.0, one).n_nonzero == 0);
    CHECK(relative_error(detail::sums_of_rows(one), one * arma::ones(n)) < 1e-14);
  }
  CHECK(detail::symmetric_part(arma::sp_mat(5, 5)).n_nonzero == 0);
}

TEST_CASE("a sparse matrix is made symmetric, whether or not its entries come in pairs") {
  const arma::sp_mat unpaired = scattered_entries(200, 4);
  const arma::sp_mat paired = unpaired + (0.5 * unpaired.t());
  const arma::sp_mat cancelling = unpaired - unpaired.t();
  for (const arma::sp_mat& given : {unpaired, paired, cancelling}) {
    arma::sp_mat matrix = given;
    // Writing an entry fills Armadillo's cache, from which single entries are then read.
    matrix(0, 0) = 1.0;
    const arma::mat expected = (arma::mat(matrix) + arma::mat(matrix).t()) / 2;
    CHECK(detail::symmetrize(matrix));
    CHECK(matrix.n_nonzero == arma::accu(expected != 0.0));
    CHECK(matrix.is_symmetric());
    arma::mat read(arma::size(matrix));
    for (arma::uword entry = 0; entry < read.n_elem; ++entry) {
      read[entry] = std::as_const(matrix)(entry);
    }
    CHECK(relative_error(read, expected) < 1e-15);
  }
}

TEST_CASE("products in blocks are the plain ones") {
  const arma::mat a = detail::normal_matrix(300, 300, 1);
  const arma::mat b = detail::normal_matrix(300, 7, 2);
  const arma::sp_mat sparse = scattered_entries(300, 3);
  CHECK(relative_error(detail::product_in_blocks(a, detail::Form::plain, b), a * b) < 1e-14);
  CHECK(relative_error(detail::product_in_blocks(a, detail::Form::transposed, b), a.t() * b) <
        1e-14);
  CHECK(relative_error(detail::product_in_blocks(b.t(), sparse), b.t() * sparse) < 1e-14);
}

}  // namespace
}  // namespace gramsmith::test
