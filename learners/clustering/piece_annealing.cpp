#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <gramsmith/learners/clustering/piece_annealing.hpp>

namespace gramsmith::detail {
namespace {

/// The share of pairs that are taken to be drawn at random.
constexpr double random_share = 0.1;
/// Of what one cluster's weight is worth.
constexpr double first_temperature = 0.1;
constexpr arma::uword proposals_per_move = 200;
constexpr arma::uword most_proposals = 1'000'000;

/// A symmetric count between pieces, and its sums over the clusters.
class Ties {
 public:
  Ties(arma::mat between, const arma::uvec& clusters, arma::uword k)
      : between_(std::move(between)),
        to_clusters_(between_ * arma::eye(k, k).eval().rows(clusters)),
        inner_(k) {
    for (arma::uword piece = 0; piece < clusters.n_elem; ++piece) {
      inner_[clusters[piece]] += to_clusters_(piece, clusters[piece]);
    }
  }

  [[nodiscard]] const arma::vec& inner() const { return inner_; }
  [[nodiscard]] double lost(arma::uword piece, arma::uword from) const {
    return (2 * to_clusters_(piece, from)) - between_(piece, piece);
  }
  [[nodiscard]] double gained(arma::uword piece, arma::uword to) const {
    return (2 * to_clusters_(piece, to)) + between_(piece, piece);
  }

  void move(arma::uword piece, arma::uword from, arma::uword to) {
    inner_[from] -= lost(piece, from);
    inner_[to] += gained(piece, to);
    to_clusters_.col(from) -= between_.col(piece);
    to_clusters_.col(to) += between_.col(piece);
  }

 private:
  arma::mat between_;
  arma::mat to_clusters_;
  arma::vec inner_;
};

/// The pieces in their clusters.
class Grouping {
 public:
  Grouping(const Pieces& pieces, arma::uvec clusters, arma::uword k)
      : pieces_(pieces),
        clusters_(std::move(clusters)),
        weights_(pieces.weights, clusters_, k),
        same_(pieces.same, clusters_, k),
        different_(pieces.different, clusters_, k),
        degrees_(arma::sum(pieces.weights, 1)),
        volumes_(k),
        sizes_(k),
        counts_(k) {
    for (arma::uword piece = 0; piece < clusters_.n_elem; ++piece) {
      volumes_[clusters_[piece]] += degrees_[piece];
      sizes_[clusters_[piece]] += pieces.sizes[piece];
      ++counts_[clusters_[piece]];
    }
    for (arma::uword cluster = 0; cluster < k; ++cluster) {
      sums_.kept += kept(weights_.inner()[cluster], volumes_[cluster]);
    }
    sums_ = {sums_.kept, arma::accu(weights_.inner()), arma::accu(same_.inner()),
             arma::accu(different_.inner()), arma::dot(sizes_, sizes_)};
    all_different_ = arma::accu(pieces.different);
    merit_ = merit_of(sums_);
  }

  [[nodiscard]] double merit() const { return merit_; }
  [[nodiscard]] std::pair<double, double> pairs_within() const {
    return {sums_.same, sums_.different};
  }
  [[nodiscard]] const arma::uvec& clusters() const { return clusters_; }

  /// Unless the merit would change by less than `least_gain`, or a cluster would be empty.
  void try_move(arma::uword piece, arma::uword to, double least_gain) {
    const arma::uword from = clusters_[piece];
    if (from == to || counts_[from] == 1) {
      return;
    }
    const arma::vec& inner = weights_.inner();
    const double degree = degrees_[piece];
    const double size = pieces_.sizes[piece];
    const Sums next{sums_.kept - kept(inner[from], volumes_[from]) - kept(inner[to], volumes_[to]) +
                        kept(inner[from] - weights_.lost(piece, from), volumes_[from] - degree) +
                        kept(inner[to] + weights_.gained(piece, to), volumes_[to] + degree),
                    sums_.inner + weights_.gained(piece, to) - weights_.lost(piece, from),
                    sums_.same + same_.gained(piece, to) - same_.lost(piece, from),
                    sums_.different + different_.gained(piece, to) - different_.lost(piece, from),
                    sums_.by_chance + (2 * size * (sizes_[to] - sizes_[from] + size))};
    const double merit = merit_of(next);
    if (merit - merit_ < least_gain) {
      return;
    }
    sums_ = next;
    merit_ = merit;
    for (Ties* ties : {&weights_, &same_, &different_}) {
      ties->move(piece, from, to);
    }
    volumes_[from] -= degree;
    volumes_[to] += degree;
    sizes_[from] -= size;
    sizes_[to] += size;
    --counts_[from];
    ++counts_[to];
    clusters_[piece] = to;
  }

 private:
  /// Over the clusters: the share of its weight that each keeps, the weight and the pairs of either
  /// kind within them, and the squares of their sizes.
  struct Sums {
    double kept = 0.0;
    double inner = 0.0;
    double same = 0.0;
    double different = 0.0;
    double by_chance = 0.0;
  };

  /// The weights sum to 1, so a smaller volume is rounding.
  static double kept(double inner, double volume) { return volume > 1e-12 ? inner / volume : 0.0; }

  [[nodiscard]] double merit_of(const Sums& sums) const {
    // The normalised cut alone likes tiny clusters, and the plain cut one giant.
    const double held = (sums.kept + (static_cast<double>(sizes_.n_elem) * sums.inner)) / 2;
    return (pieces_.cluster_worth * held) + (sums.same * worth_of_keeping(sums.by_chance)) +
           ((all_different_ - sums.different) * worth_of_keeping(1 - sums.by_chance));
  }

  const Pieces& pieces_;
  arma::uvec clusters_;
  Ties weights_;
  Ties same_;
  Ties different_;
  arma::vec degrees_;
  arma::vec volumes_;
  arma::vec sizes_;
  arma::uvec counts_;
  Sums sums_;
  double all_different_ = 0.0;
  double merit_ = 0.0;
};

}  // namespace

double worth_of_keeping(double by_chance) {
  return std::log1p((1 - random_share) / (random_share * std::max(by_chance, 1e-9)));
}

arma::uvec annealed(const Pieces& pieces, const arma::uvec& start, arma::uword k,
                    std::uint64_t seed) {
  boost::random::mt19937_64 engine(seed);
  const boost::random::uniform_int_distribution<arma::uword> any_piece(0, start.n_elem - 1);
  const boost::random::uniform_int_distribution<arma::uword> any_cluster(0, k - 1);
  const arma::uword proposals = std::min(proposals_per_move * start.n_elem * k, most_proposals);
  Grouping grouping(pieces, start, k);
  arma::uvec best = start;
  double best_merit = grouping.merit();
  for (arma::uword left = proposals; left > 0; --left) {
    const double temperature =
        first_temperature * pieces.cluster_worth *
        std::pow(static_cast<double>(left) / static_cast<double>(proposals), 2);
    const arma::uword piece = any_piece(engine);
    const arma::uword to = any_cluster(engine);
    grouping.try_move(piece, to,
                      temperature * std::log1p(-boost::random::uniform_01<double>()(engine)));
    if (grouping.merit() > best_merit + 1e-6) {
      best_merit = grouping.merit();
      best = grouping.clusters();
    }
  }
  // Where the pairs have no say, the eigenvectors cut better than this merit does.
  const bool concerns_pairs =
      Grouping(pieces, best, k).pairs_within() != Grouping(pieces, start, k).pairs_within();
  return concerns_pairs ? best : start;
}

}  // namespace gramsmith::detail
