#include <algorithm>
#include <iterator>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/kernel_list.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

KernelList::KernelList(std::vector<arma::mat> kernels) {
  for (arma::mat& kernel : kernels) {
    add(detail::concat("kernel ", size() + 1), std::move(kernel));
  }
}

KernelList::KernelList(const arma::cube& kernels) {
  for (arma::uword slice = 0; slice < kernels.n_slices; ++slice) {
    add(detail::concat("kernel ", slice + 1), kernels.slice(slice));
  }
}

void KernelList::add(std::string name, arma::mat kernel) {
  detail::require_square(kernel, name);
  const double norm = arma::norm(kernel, "fro");
  if (norm < 1e-100 || norm > 1e100) {
    detail::reject(name, " has norm ", norm, ", but a kernel's must lie between 1e-100 and 1e100");
  }
  const auto asymmetry = detail::symmetrize(kernel);
  // The margin lets a singular kernel pass after rounding to single precision.
  arma::mat shifted = kernel;
  shifted.diag() += 1e-6 * norm;
  const bool definite = detail::is_positive_definite(detail::lower(shifted));
  store(std::move(name), std::move(kernel));
  if (asymmetry) {
    warnings_.push_back(names_.back() + ": " + *asymmetry);
  }
  if (!definite) {
    warnings_.push_back(names_.back() + " is indefinite: it has a negative eigenvalue");
  }
}

void KernelList::append(KernelList others, const std::string& prefix) {
  for (std::size_t index = 0; index < others.size(); ++index) {
    store(prefix + others.names_[index], std::move(others.kernels_[index]));
  }
  for (const std::string& warning : others.warnings_) {
    warnings_.push_back(prefix + warning);
  }
}

arma::mat KernelList::mean() const {
  arma::mat mean(points(), points());
  for (const arma::mat& kernel : kernels_) {
    mean += kernel / static_cast<double>(size());
  }
  return mean;
}

void KernelList::store(std::string name, arma::mat kernel) {
  if (!kernels_.empty() && kernel.n_rows != points()) {
    detail::reject("the kernels differ in size: ", name, " has ", kernel.n_rows, " points and ",
                   names_.front(), " has ", points());
  }
  // Armadillo's move may throw, so a growing vector would copy every kernel.
  std::vector<arma::mat> longer;
  longer.reserve(kernels_.size() + 1);
  std::ranges::move(kernels_, std::back_inserter(longer));
  longer.push_back(std::move(kernel));
  kernels_ = std::move(longer);
  names_.push_back(std::move(name));
}

}  // namespace gramsmith
