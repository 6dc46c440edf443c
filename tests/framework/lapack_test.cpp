#include <gramsmith/framework/linalg/lapack.hpp>

#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("eigenvectors in single precision do not depend on what the BLAS did before") {
  for (arma::uword n = 2; n < 20; ++n) {
    arma::fmat poison(300, 300, arma::fill::value(arma::fdatum::nan));
    poison *= poison;
    const arma::fmat matrix = arma::toeplitz(arma::regspace<arma::fvec>(1, static_cast<float>(n)));
    arma::fmat vectors = matrix;
    arma::fvec values(n);
    detail::Blas<float>().decompose({vectors.memptr(), n, n, n}, values.memptr());
    CHECK(arma::norm(vectors * arma::diagmat(values) * vectors.t() - matrix, "fro") < 1e-3);
  }
}

}  // namespace
}  // namespace gramsmith::test
