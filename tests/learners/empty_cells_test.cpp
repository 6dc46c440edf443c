#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/learners/affinities/missing_codes.hpp>

#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

arma::mat with_cells_filled(const arma::mat& table) {
  return detail::fill_empty_cells(detail::estimate_empty_cells(table, false), table);
}

TEST_CASE("an empty cell follows the columns that determine it, in a narrow table or a wide one") {
  for (const arma::uword columns : {3, 100}) {
    arma::mat whole = detail::normal_matrix(200, columns, 1);
    whole.col(0) = 5 + 2 * whole.col(1) - whole.col(columns - 1);
    arma::mat holed = whole;
    holed.col(0).head(20).fill(arma::datum::nan);
    CHECK(arma::abs(with_cells_filled(holed) - whole).max() < 1e-3);
  }
}

TEST_CASE("a new point's cell is estimated although its column had none empty") {
  arma::mat old = detail::normal_matrix(50, 2, 1);
  old.col(1) = 3 * old.col(0);
  const arma::mat filled = detail::fill_empty_cells(detail::estimate_empty_cells(old, true),
                                                    arma::mat{{2.0, arma::datum::nan}});
  CHECK(filled(0, 1) == near(6.0, 1e-4));
}

TEST_CASE("codes stay out of the estimates, and a column of few levels keeps to them") {
  arma::mat whole = detail::normal_matrix(100, 3, 1);
  whole.col(1) = whole.col(0);
  whole.col(2) = arma::sign(whole.col(2));
  arma::mat holed = whole;
  holed.col(1).tail(10).fill(-9999);
  holed.col(1).head(5).fill(arma::datum::nan);
  holed.col(2).subvec(20, 29).fill(arma::datum::nan);
  const arma::mat filled = with_cells_filled(holed);
  CHECK(arma::abs(filled.col(1).head(5) - whole.col(1).head(5)).max() < 1e-3);
  CHECK(filled(99, 1) == -9999);
  CHECK(identical(arma::abs(filled.col(2)), arma::ones(100)));
}

TEST_CASE("in a single column an empty cell gets the mean") {
  CHECK(identical(with_cells_filled(arma::vec{1, arma::datum::nan, 4}), arma::vec{1, 2.5, 4}));
}

}  // namespace
}  // namespace gramsmith::test
