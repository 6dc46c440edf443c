#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>

#include <gramsmith/experiments/data/synthetic.hpp>

namespace gramsmith::detail {
namespace {

template <class Distribution>
arma::mat draw(arma::uword rows, arma::uword columns, std::uint64_t seed) {
  boost::random::mt19937_64 engine(seed);
  Distribution distribution;
  arma::mat values(rows, columns);
  values.imbue([&] { return distribution(engine); });
  return values;
}

}  // namespace

ToyGraphs toy_graphs(double noise, std::uint64_t seed) {
  const arma::mat clean = arma::kron(arma::eye(3, 3), arma::ones(10, 10));
  const arma::mat uniform = draw<boost::random::uniform_01<double>>(30, 30, seed);
  const arma::mat added = arma::clamp(5 * uniform - 4, 0.0, 1.0);
  return {clean, clean + noise * arma::symmatl(added)};
}

arma::mat normal_matrix(arma::uword rows, arma::uword columns, std::uint64_t seed) {
  return draw<boost::random::normal_distribution<double>>(rows, columns, seed);
}

std::vector<int> Blobs::some_labels() const {
  std::vector<int> labels(classes.n_elem, -1);
  for (arma::uword point = 0; point < classes.n_elem; ++point) {
    if ((point / features.n_cols) % 10 < 3) {
      labels[point] = static_cast<int>(classes[point]);
    }
  }
  return labels;
}

Blobs blobs(arma::uword points, arma::uword classes, double separation, std::uint64_t seed) {
  Blobs data{normal_matrix(points, classes, seed), arma::uvec(points)};
  for (arma::uword point = 0; point < points; ++point) {
    data.classes[point] = point % classes;
    data.features(point, point % classes) += separation;
  }
  return data;
}

}  // namespace gramsmith::detail
