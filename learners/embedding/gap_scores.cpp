#include <algorithm>
#include <cmath>

#include <gramsmith/learners/embedding/gap_scores.hpp>

namespace gramsmith::detail {
namespace {

// Chosen on single Gaussian, uniform and ring-shaped groups of 40 to 1,000 points in 1 to 50
// dimensions, and on random graphs, against overlapping groups and moons.
constexpr double chance_score_times_fourth_root = 1.75;
constexpr double most_chance_score = 0.5;
constexpr double network_chance_share = 0.3;
/// Over the number of nodes, an eigenvalue that one faint link would give.
constexpr double faint_link = 0.2;
/// An eigenvalue's error is about the square of its residual.
constexpr double count_residual = 1e-4;
constexpr int centring_steps = 3;
/// A cut across an even cloud leaks about a third of the root of its eigenvalue. One that leaks
/// under this share has found a bottleneck.
constexpr double bottleneck_leak = 0.18;
constexpr double bottleneck_bonus = 2.0;
/// Past this first gap, clusters count if they keep most of what their eigenvectors keep. The
/// halves of a Gaussian keep 2/π of it, and those of a uniform cloud 3/4. More parts keep less.
constexpr double background_eigenvalue = 0.3;
constexpr double least_kept_by_two = 0.85;
constexpr double least_kept_by_more = 0.72;
constexpr double least_last_share = 0.15;

/// Damle, Minden and Ying's rounding by pivoted QR, and a few steps of k-means from there.
arma::uvec round_by_pivots(const arma::mat& vectors) {
  arma::mat rest = vectors;
  arma::mat pivots(vectors.n_cols, vectors.n_cols);
  for (arma::uword cluster = 0; cluster < vectors.n_cols; ++cluster) {
    const arma::uword node = arma::sum(arma::square(rest), 1).index_max();
    pivots.col(cluster) = vectors.row(node).t();
    const arma::vec direction = arma::normalise(rest.row(node).t());
    rest -= (rest * direction) * direction.t();
  }
  arma::mat left;
  arma::vec values;
  arma::mat right;
  arma::svd(left, values, right, pivots);
  const arma::mat directions = arma::normalise(vectors, 2, 1);
  arma::mat centres = left * right.t();
  for (int step = 0; step < centring_steps; ++step) {
    const Groups groups = groups_of(arma::index_max(directions * centres, 1), vectors.n_cols);
    for (arma::uword cluster = 0; cluster < groups.size(); ++cluster) {
      centres.col(cluster) = arma::normalise(arma::sum(directions.rows(groups[cluster])).t());
    }
  }
  return arma::index_max(directions * centres, 1);
}

/// Of the first few after the trivial one. It is 1.5 for a wave and 3 for a Gaussian. Those that
/// the graph maps to zero are left out, since rounding decides which of them come first.
double mean_kurtosis(const SpectralEmbedding& embedding) {
  const arma::uword telling = arma::accu(embedding.eigenvalues < 1.0 - 1e-9);
  arma::mat squares =
      arma::square(embedding.vectors.cols(1, std::clamp<arma::uword>(telling, 2, 6) - 1));
  squares.each_row() /= arma::mean(squares);
  return arma::mean(arma::vectorise(arma::square(squares)));
}

/// `leak` is the mean conductance of k clusters.
double gap_score(const arma::vec& values, arma::uword k, double leak, double points) {
  const auto count = static_cast<double>(k);
  const double gap = values[k] - values[k - 1];
  // A long curve has gaps too, but a cut across it loses far more weight than they suggest.
  const double share = gap / (values[k] + (2 * leak) + (faint_link / points));
  if (leak <= (bottleneck_leak * std::sqrt(values[k - 1])) + 1e-9) {
    return bottleneck_bonus * std::sqrt(count) * share;
  }
  // A wide kernel links everything, so its groups show only against that background.
  const double kept = (count * (1.0 - leak)) - 1.0;
  const double most_kept = arma::accu(1.0 - values.subvec(1, k - 1));
  const double last_kept = 1.0 - values[k - 1];
  const bool stands_on_background =
      values[1] > background_eigenvalue &&
      kept > (k == 2 ? least_kept_by_two : least_kept_by_more) * most_kept &&
      last_kept > least_last_share * (1.0 - values[1]) && last_kept > 1e-9;
  // Without a bottleneck, a gap among many clusters is more likely chance.
  return std::pow(2 * count, 0.25) * (stands_on_background ? gap / last_kept : share);
}

}  // namespace

Groups GapScores::groups(arma::uword k) const {
  return groups_of(round_by_pivots(vectors.head_cols(k)), k);
}

GapScores gap_scores(const TrimmedGraph& trimmed, arma::uword least, arma::uword most) {
  const auto n = static_cast<double>(trimmed.distinct_points());
  GapScores found{arma::vec(most + 1), std::vector<Modularity>(most + 1)};
  const bool is_network = trimmed.is_network();
  for (const bool regularized : is_network ? std::vector{false, true} : std::vector{false}) {
    SpectralEmbedding embedding = trimmed.embed(most + 1, regularized, count_residual);
    found.converged = found.converged && embedding.converged;
    const double best_before = found.scores.max();
    for (arma::uword k = std::max<arma::uword>(least, 2); k <= most; ++k) {
      const Groups groups = groups_of(round_by_pivots(embedding.vectors.head_cols(k)), k);
      const arma::vec leaving = conductances(trimmed.graph(), groups);
      found.scores[k] =
          std::max(found.scores[k], gap_score(embedding.eigenvalues, k, arma::mean(leaving), n));
      if (const Modularity own = modularity(trimmed.graph(), groups, leaving);
          !regularized || own.at(1.0) > found.modularities[k].at(1.0)) {
        found.modularities[k] = own;
      }
    }
    if (!regularized || found.scores.max() > best_before) {
      found.kurtosis = mean_kurtosis(embedding);
      found.eigenvalues = std::move(embedding.eigenvalues);
      found.vectors = std::move(embedding.vectors);
    }
  }
  found.scores[1] = (is_network ? network_chance_share : 1.0) *
                    std::min(chance_score_times_fourth_root / std::pow(n, 0.25), most_chance_score);
  return found;
}

}  // namespace gramsmith::detail
