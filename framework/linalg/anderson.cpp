#include <algorithm>

#include <gramsmith/framework/linalg/anderson.hpp>

namespace gramsmith::detail {

arma::vec Anderson::mix(const arma::vec& image, const arma::vec& residual) {
  const arma::uword used = std::min(count_, memory_);
  const arma::uword slot = (count_++ + memory_ - 1) % memory_;
  if (used > 0) {
    images_.set_size(image.n_elem, memory_);
    residuals_.set_size(image.n_elem, memory_);
    images_.col(slot) = image - last_image_;
    residuals_.col(slot) = residual - last_residual_;
  }
  last_image_ = image;
  last_residual_ = residual;
  if (used == 0) {
    return image;
  }
  const arma::mat changes(residuals_.memptr(), residual.n_elem, used, false);
  gram_.resize(used, used);
  gram_.col(slot) = changes.t() * changes.col(slot);
  gram_.row(slot) = gram_.col(slot).t();
  image_squares_.resize(used);
  image_squares_[slot] = arma::dot(images_.col(slot), images_.col(slot));

  // Where the residual hardly changes, the images' own size keeps the step finite.
  arma::mat system = gram_;
  system.diag() += 1e-10 * (arma::trace(gram_) + arma::accu(image_squares_));
  arma::vec weights;
  if (!arma::solve(weights, system, changes.t() * residual,
                   arma::solve_opts::fast + arma::solve_opts::no_approx)) {
    reset();
    return image;
  }
  return image - arma::mat(images_.memptr(), image.n_elem, used, false) * weights;
}

}  // namespace gramsmith::detail
