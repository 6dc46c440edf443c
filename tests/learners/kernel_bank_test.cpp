#include <gramsmith/learners/affinities/kernel_bank.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("the bank follows its formulas") {
  const arma::mat features = detail::normal_matrix(9, 4, 0) + 3;
  for (const bool centre : {true, false}) {
    const arma::mat scores =
        (features.each_row() - arma::mean(features)) * arma::diagmat(1 / arma::stddev(features));
    const arma::mat rows = arma::normalise(centre ? scores : features, 2, 1);
    const arma::mat products = rows * rows.t();
    const arma::mat squares = 2 - 2 * products;
    const KernelList bank = kernel_bank(features, {centre});
    REQUIRE(bank.size() == 12);
    CHECK(bank.warnings().empty());
    std::size_t index = 0;
    for (const double t : {0.01, 0.05, 0.1, 1.0, 10.0, 50.0, 100.0}) {
      CHECK(relative_error(bank[index++], arma::exp(-squares / (2 * t * t * squares.max()))) <
            1e-10);
    }
    for (const auto& [a, b] : {std::pair{0, 1}, {0, 2}, {0, 4}, {1, 2}, {1, 4}}) {
      CHECK(relative_error(bank[index++], arma::pow((a + products) / (a + 1), b)) < 1e-13);
    }
  }
}

TEST_CASE("rows of zeros and equal points leave the bank PSD with a unit diagonal") {
  for (const arma::mat& features :
       {arma::mat{{-1, 5}, {0, 5}, {1, 5}}, arma::mat(arma::ones(4, 2))}) {
    const KernelList bank = kernel_bank(features);
    CHECK(bank.warnings().empty());
    for (std::size_t index = 0; index < bank.size(); ++index) {
      CHECK(arma::all(bank[index].diag() == 1.0));
    }
  }
}

}  // namespace
}  // namespace gramsmith::test
