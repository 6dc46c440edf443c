#include <algorithm>
#include <cmath>

#include <gramsmith/solvers/newton/spectral_jacobian.hpp>
#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {

void SpectralJacobian::move_to(const arma::vec& values, const arma::mat& vectors, double size) {
  size_ = size;
  // Equal eigenvalues are moved apart, far enough for their ratio to stand out from rounding.
  values_ = values;
  for (arma::uword k = 1; k < values_.n_elem; ++k) {
    values_[k] = std::max(values_[k], values_[k - 1] + (1e-11 * size));
  }
  basis_ = vectors.t();
  find_ratios(project_spectrum(sets_, values_, std::nullopt).values);
}

void SpectralJacobian::find_ratios(const arma::vec& projected) {
  const arma::uword n = values_.n_elem;
  const auto ratio = [&](arma::uword k, arma::uword l) {
    return std::clamp((projected[k] - projected[l]) / (values_[k] - values_[l]), 0.0, 1.0);
  };
  const arma::vec removed = values_ - projected;
  const arma::uword flat = arma::accu(projected <= projected.front() + (1e-14 * size_));
  const arma::uword kept = arma::accu(removed >= removed.back() - (1e-14 * size_));
  base_ = kept > flat ? 1.0 : 0.0;
  first_ = kept > flat ? 0 : flat;
  const arma::uword count = n - std::max(flat, kept);
  own_ratios_.set_size(n);
  own_ratios_.fill(base_);
  for (arma::uword k = first_; k < first_ + count; ++k) {
    own_ratios_[k] = ratio(k, k + 1 < n ? k + 1 : k - 1);
  }
  ratios_.set_size(count, n);
  for (arma::uword l = 0; l < n; ++l) {
    const double share = l >= first_ && l < first_ + count ? 0.5 : 1.0;
    for (arma::uword k = first_; k < first_ + count; ++k) {
      ratios_.at(k - first_, l) = share * ((k == l ? own_ratios_[k] : ratio(k, l)) - base_);
    }
  }
}

arma::vec SpectralJacobian::sample(const arma::mat& basis, const arma::mat& other) const {
  arma::vec sampled(entries_.size());
  const auto product = [&](arma::uword i, arma::uword j) {
    return arma::dot(basis.col(i).subvec(first_, first_ + other.n_rows - 1), other.col(j));
  };
  for (std::size_t e = 0; e < entries_.size() && !other.is_empty(); ++e) {
    const auto [i, j, weight] = entries_[e];
    sampled[e] = product(i, j) + product(j, i);
  }
  return sampled;
}

arma::vec SpectralJacobian::times(const arma::vec& direction) {
  arma::vec image = base_ * direction + coupling(direction);
  if (ratios_.is_empty()) {
    return image;
  }
  const arma::span rows(first_, first_ + ratios_.n_rows - 1);
  spread_.zeros(arma::size(ratios_));
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    const auto [i, j, weight] = entries_[e];
    spread_.col(j) += direction[e] / weight * basis_(rows, i);
    if (i != j) {
      spread_.col(i) += direction[e] / weight * basis_(rows, j);
    }
  }
  turned_ = spread_ * basis_.t();
  turned_ %= ratios_;
  spread_ = turned_ * basis_;
  const arma::vec sampled = sample(basis_, spread_);
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    image[e] += entries_[e].weight * sampled[e];
  }
  return image;
}

// A set is known only by its projection, so this takes a difference. A central one stays linear at
// a kink.
arma::vec SpectralJacobian::coupling(const arma::vec& direction) const {
  arma::vec change(values_.n_elem);
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    const auto [i, j, weight] = entries_[e];
    change += weight * direction[e] * (basis_.col(i) % basis_.col(j));
  }
  arma::vec image(entries_.size());
  if (change.is_zero()) {
    return image;
  }
  const double nudge = 1e-8 * size_ / arma::norm(change, "inf");
  const arma::vec above = project_spectrum(sets_, values_ + nudge * change, std::nullopt).values;
  const arma::vec below = project_spectrum(sets_, values_ - nudge * change, std::nullopt).values;
  const arma::vec response = (above - below) / (2 * nudge) - own_ratios_ % change;
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    const auto [i, j, weight] = entries_[e];
    image[e] = weight * arma::accu(basis_.col(i) % basis_.col(j) % response);
  }
  return image;
}

arma::vec SpectralJacobian::diagonal() {
  const arma::mat squares = arma::square(basis_);
  spread_ = ratios_ * squares;
  return arma::clamp(base_ + sample(squares, spread_), 0.0, 1.0);
}

}  // namespace gramsmith::detail
