#pragma once

#include <functional>

#include <armadillo>

namespace gramsmith::detail {

/// Ascending.
arma::vec singular_values(const arma::mat& matrix);

/// Replaces U diag(d) Vᵀ by U diag(s) Vᵀ, where `change` turns the ascending d into s. Zeros must
/// stay zeros.
void change_singular_values(arma::mat& matrix, const std::function<void(arma::vec&)>& change);

}  // namespace gramsmith::detail
