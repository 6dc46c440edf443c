#include <cmath>

#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/framework/linalg/lanczos.hpp>

namespace gramsmith::detail {

Lanczos::Lanczos(const arma::vec& start, std::size_t dimension)
    : dimension_(dimension), previous_(start.n_elem) {
  const SerialBlas serial;
  current_ = arma::normalise(start);
}

void Lanczos::advance(std::size_t steps, const Times& times, const Confine& confine) {
  const SerialBlas serial;
  for (std::size_t taken = 0; taken < steps && !exhausted_; ++taken) {
    step(times(current_), confine);
  }
}

void Lanczos::advance_together(std::span<Lanczos> runs, std::size_t steps,
                               const BlockProduct& times) {
  arma::mat block(runs.front().current_.n_elem, runs.size(), arma::fill::none);
  for (std::size_t taken = 0; taken < steps; ++taken) {
    for (std::size_t k = 0; k < runs.size(); ++k) {
      block.col(k) = runs[k].current_;
    }
    const arma::mat images = times(block);
    const SerialBlas serial;
    for (std::size_t k = 0; k < runs.size(); ++k) {
      if (!runs[k].exhausted_) {
        runs[k].step(images.col(k), {});
      }
    }
  }
}

void Lanczos::step(arma::vec next, const Confine& confine) {
  const double size = arma::norm(next);
  next -= (beside_.empty() ? 0.0 : beside_.back()) * previous_;
  diagonal_.push_back(arma::dot(next, current_));
  next -= diagonal_.back() * current_;
  if (confine) {
    confine(next);
  }
  const double length = beside_.emplace_back(arma::norm(next));
  exhausted_ = length <= 1e-12 * size;
  previous_.swap(current_);
  current_ = next / (length != 0.0 ? length : 1.0);
}

arma::mat Lanczos::tridiagonal() const {
  arma::mat matrix = arma::diagmat(arma::vec(diagonal_));
  for (std::size_t k = 1; k < steps(); ++k) {
    matrix(k, k - 1) = matrix(k - 1, k) = beside_[k - 1];
  }
  return matrix;
}

Lanczos::GaussRule Lanczos::gauss_rule() const {
  const SerialBlas serial;
  arma::vec nodes;
  arma::mat vectors;
  arma::eig_sym(nodes, vectors, tridiagonal());
  return {nodes, arma::square(vectors.row(0).t())};
}

Interval Lanczos::ends() const {
  const SerialBlas serial;
  const arma::vec nodes = arma::eig_sym(tridiagonal());
  return {nodes.front(), nodes.back()};
}

// Kuczyński and Woźniakowski: after k steps from a uniformly random start, an end is off by more
// than ε times the spectrum's width with probability at most 1.648 √n exp(−√ε (2k − 1)).
Interval Lanczos::enclosure() const {
  constexpr double risk_at_each_end = 5e-8;
  const double root =
      std::log(1.648 * std::sqrt(static_cast<double>(dimension_)) / risk_at_each_end) /
      static_cast<double>((2 * steps()) - 1);
  const double share = exhausted_ ? 0.0 : root * root;
  if (share >= 0.5) {
    return {};
  }
  const Interval found = ends();
  const double slack = share * (found.upper - found.lower) / (1 - 2 * share);
  return {found.lower - slack, found.upper + slack};
}

}  // namespace gramsmith::detail
