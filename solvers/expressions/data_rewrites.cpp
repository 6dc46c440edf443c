#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/solvers/expressions/data_rewrites.hpp>

namespace gramsmith::detail::expr {
namespace {

void require_no_skew(const auto& data, std::string_view function) {
  require_finite(data, concat("the W of ", function));
  if (!data.is_symmetric() && !data.is_symmetric(1e-10)) {
    reject("the W of ", function,
           " must be symmetric; if its symmetric part is what you mean, pass (W + W.t()) / 2");
  }
}

double checked_skew_squares(const auto& data) {
  require_finite(data, "the W of sum_squares(G - W)");
  return data.is_symmetric() ? 0.0 : arma::accu(arma::square(data - data.t())) / 4;
}

}  // namespace

void require_symmetric_data(const arma::mat& data, std::string_view function) {
  require_no_skew(data, function);
}

void require_symmetric_data(const arma::sp_mat& data, std::string_view function) {
  require_no_skew(data, function);
}

double skew_squares(const arma::mat& data) { return checked_skew_squares(data); }
double skew_squares(const arma::sp_mat& data) { return checked_skew_squares(data); }

}  // namespace gramsmith::detail::expr
