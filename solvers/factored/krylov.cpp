#include <algorithm>
#include <cmath>

#include <boost/random/normal_distribution.hpp>

#include <gramsmith/solvers/factored/krylov.hpp>

namespace gramsmith::detail {

KrylovSurvey::KrylovSurvey(const SparsePart& part, Workers& workers, WhichValues values,
                           boost::random::mt19937& engine, const arma::mat* excluded)
    : part_(part),
      workers_(workers),
      values_(values),
      excluded_(excluded),
      lanczos_(random_start(engine),
               part.dimension() - (excluded != nullptr ? excluded->n_rows : 0)) {}

arma::vec KrylovSurvey::random_start(boost::random::mt19937& engine) const {
  const SerialBlas serial;
  boost::random::normal_distribution<double> normal;
  arma::vec start(part_.size());
  start.imbue([&] { return normal(engine); });
  exclude(start);
  return start;
}

void KrylovSurvey::exclude(arma::vec& vector) const {
  if (part_.centred) {
    vector -= arma::mean(vector);
  }
  if (excluded_ == nullptr) {
    return;
  }
  arma::mat terms(excluded_->n_rows, workers_.size());
  workers_.share_out(vector.n_elem, [&](std::size_t first, std::size_t count, std::size_t share) {
    terms.col(share) =
        excluded_->cols(first, first + count - 1) * vector.subvec(first, first + count - 1);
  });
  const arma::vec along = arma::sum(terms, 1);
  workers_.share_out(vector.n_elem,
                     [&](std::size_t first, std::size_t count, std::size_t /*share*/) {
                       vector.subvec(first, first + count - 1) -=
                           excluded_->cols(first, first + count - 1).t() * along;
                     });
}

KrylovSurvey& KrylovSurvey::advance(std::size_t steps) {
  lanczos_.advance(
      steps, [this](const arma::vec& vector) { return part_.times(workers_, values_, vector); },
      [this](arma::vec& vector) { exclude(vector); });
  return *this;
}

arma::vec KrylovSurvey::guess_spectrum() const {
  const auto [nodes, weights] = lanczos_.gauss_rule();
  const std::size_t dimension = lanczos_.dimension();
  const arma::vec counts = static_cast<double>(dimension) * weights;
  arma::vec guess(dimension);
  // Each node's count is spread evenly over the values that are nearest to it.
  arma::uword node = 0;
  double below = 0.0;
  for (arma::uword k = 0; k < dimension; ++k) {
    const double place = static_cast<double>(k) + 0.5;
    for (; node + 1 < nodes.n_elem && place > below + counts[node]; ++node) {
      below += counts[node];
    }
    const double from = (nodes[node] + nodes[node == 0 ? 0 : node - 1]) / 2;
    const double to = (nodes[node] + nodes[std::min(node + 1, nodes.n_elem - 1)]) / 2;
    guess[dimension - 1 - k] = std::lerp(from, to, std::min((place - below) / counts[node], 1.0));
  }
  return guess;
}

}  // namespace gramsmith::detail
