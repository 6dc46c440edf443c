#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <gramsmith/learners/neighbors/candidates.hpp>

namespace gramsmith::detail {

// One from each stretch, since a fixed stride could fall in step with the order of a file.
std::vector<PointId> some_points(arma::uword n, arma::uword count) {
  std::vector<PointId> points(std::min(n, count));
  boost::random::mt19937 engine;
  for (arma::uword place = 0; place < points.size(); ++place) {
    points[place] = static_cast<PointId>(boost::random::uniform_int_distribution<arma::uword>(
        place * n / points.size(), ((place + 1) * n / points.size()) - 1)(engine));
  }
  return points;
}

}  // namespace gramsmith::detail
