#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/framework/linalg/block_products.hpp>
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
