#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/affinity.hpp>
#include <gramsmith/learners/affinities/kernel_bank.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>

namespace gramsmith {
namespace {

KernelList with_polynomials(KernelList bank, const arma::mat& products) {
  const auto add_polynomial = [&](std::string name, int offset, int power) {
    // A row of zeros has no direction, and is like nothing but itself.
    const arma::vec scale = 1.0 / arma::sqrt(arma::clamp(products.diag() + offset, 0.5, 3.0));
    arma::mat kernel = (products + offset) % (scale * scale.t());
    kernel.diag().ones();
    for (int reached = 1; reached < power; reached *= 2) {
      kernel %= kernel;
    }
    bank.add(std::move(name), std::move(kernel));
  };
  add_polynomial("linear", 0, 1);
  for (const int offset : {0, 1}) {
    for (const int power : {2, 4}) {
      add_polynomial(detail::concat("polynomial a=", offset, " b=", power), offset, power);
    }
  }
  return bank;
}

}  // namespace

KernelList gaussian_bank(const arma::mat& distances) {
  detail::require_square(distances, "the distance matrix");
  const double largest = distances.max() > 0.0 ? distances.max() : 1.0;
  KernelList bank;
  for (const double width : {0.01, 0.05, 0.1, 1.0, 10.0, 50.0, 100.0}) {
    bank.add(detail::concat("gaussian t=", width),
             GaussianAffinity{width * largest}.from_distances(distances).clean(1e-100));
  }
  return bank;
}

KernelList kernel_bank(const arma::mat& features, const BankOptions& options) {
  detail::require_within_limit(features.n_rows);
  detail::require_finite(features, "the feature matrix");
  const arma::mat points =
      arma::normalise(options.standardize ? standardize(features) : features, 2, 1);
  return with_polynomials(gaussian_bank(pairwise_distances(points)), points * points.t());
}

KernelList kernel_bank(const arma::sp_mat& features) {
  detail::require_within_limit(features.n_rows);
  detail::require_finite(features, "the feature matrix");
  const arma::sp_mat points = arma::normalise(features, 2, 1);
  return with_polynomials(gaussian_bank(pairwise_distances(points)),
                          detail::inner_products(points));
}

}  // namespace gramsmith
