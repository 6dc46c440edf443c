#include <algorithm>
#include <cmath>

#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/clustering/kmeans.hpp>

namespace gramsmith {
namespace {

/// The Hungarian method: matches every row of a cost matrix with no more rows than columns.
class Assignment {
 public:
  explicit Assignment(arma::mat costs)
      : costs_(std::move(costs)),
        none_(costs_.n_cols),
        row_price_(costs_.n_rows),
        column_price_(costs_.n_cols),
        owner_(costs_.n_cols, arma::fill::value(none_)) {
    for (arma::uword row = 0; row < costs_.n_rows; ++row) {
      add(row);
    }
  }

  [[nodiscard]] double total() const {
    double sum = 0.0;
    for (const arma::uword column : arma::uvec(arma::find(owner_ != none_))) {
      sum += costs_(owner_[column], column);
    }
    return sum;
  }

 private:
  /// Dijkstra's search in reduced costs, from the new row to a free column.
  void add(arma::uword new_row) {
    arma::vec distance(costs_.n_cols, arma::fill::value(arma::datum::inf));
    arma::uvec previous(costs_.n_cols, arma::fill::value(none_));
    arma::uvec settled(costs_.n_cols);
    arma::uword column = none_;
    double reached = 0.0;
    for (arma::uword row = new_row; row != none_; row = owner_[column]) {
      const arma::uvec open = arma::find(settled == 0);
      for (const arma::uword next : open) {
        const double through = reached + costs_(row, next) - row_price_[row] - column_price_[next];
        if (through < distance[next]) {
          distance[next] = through;
          previous[next] = column;
        }
      }
      column = open[distance(open).eval().index_min()];
      reached = distance[column];
      settled[column] = 1;
    }
    row_price_[new_row] += reached;
    for (const arma::uword visited : arma::uvec(arma::find(settled && owner_ != none_))) {
      row_price_[owner_[visited]] += reached - distance[visited];
      column_price_[visited] -= reached - distance[visited];
    }
    for (; column != none_; column = previous[column]) {
      owner_[column] = previous[column] == none_ ? new_row : owner_[previous[column]];
    }
  }

  arma::mat costs_;
  arma::uword none_;
  arma::vec row_price_;
  arma::vec column_price_;
  arma::uvec owner_;
};

/// Counts by class and cluster.
arma::mat contingency(const Labels& truth, const arma::uvec& clusters) {
  if (truth.size() != clusters.n_elem) {
    detail::reject("there are ", truth.size(), " true labels for ", clusters.n_elem, " points");
  }
  if (truth.class_names().empty()) {
    detail::reject("no true label is known, so there is nothing to score against");
  }
  const arma::uvec dense = detail::number_by_first_appearance(clusters);
  arma::mat counts(truth.class_names().size(), dense.max() + 1);
  for (arma::uword point = 0; point < dense.n_elem; ++point) {
    if (const auto known = truth[point]) {
      counts(*known, dense[point]) += 1.0;
    }
  }
  return counts;
}

double entropy(const arma::mat& counts) {
  const arma::vec shares = arma::nonzeros(counts) / arma::accu(counts);
  return -arma::dot(shares, arma::log(shares));
}

double pairs_within(const arma::mat& counts) { return arma::accu(counts % (counts - 1.0)) / 2; }

}  // namespace

ClusteringScores score_clustering(const Labels& truth, const arma::uvec& clusters) {
  const arma::mat counts = contingency(truth, clusters);
  const arma::mat class_sizes = arma::sum(counts, 1);
  const arma::mat cluster_sizes = arma::sum(counts, 0);
  const double n = arma::accu(counts);

  ClusteringScores scores;
  const arma::mat wide = counts.n_rows <= counts.n_cols ? counts : arma::mat(counts.t());
  scores.accuracy = -Assignment(-wide).total() / n;
  scores.purity = arma::accu(arma::max(counts, 0)) / n;

  const double entropies = entropy(class_sizes) + entropy(cluster_sizes);
  scores.nmi = entropies > 0.0 ? std::clamp(2 - (2 * entropy(counts) / entropies), 0.0, 1.0) : 1.0;

  const double by_class = pairs_within(class_sizes);
  const double by_cluster = pairs_within(cluster_sizes);
  const double expected = by_class * by_cluster / std::max(n * (n - 1) / 2, 1.0);
  const double room = ((by_class + by_cluster) / 2) - expected;
  scores.ari = room > 0.0 ? (pairs_within(counts) - expected) / room : 1.0;
  return scores;
}

ClusteringScores score_clustering(const Labels& truth, const Clustering& found) {
  arma::uvec clusters = found.clusters;
  clusters(found.unassigned).fill(clusters.max() + 1);
  return score_clustering(truth, clusters);
}

ClassificationScore score_classification(const Labels& truth, const Labels& given,
                                         const Labels& predicted) {
  if (given.size() != truth.size() || predicted.size() != truth.size()) {
    detail::reject("there are ", truth.size(), " true classes for ", given.size(), " given and ",
                   predicted.size(), " predicted labels");
  }
  std::size_t right = 0;
  std::size_t scored = 0;
  for (std::size_t point = 0; point < truth.size(); ++point) {
    const auto wanted = truth[point];
    const auto found = predicted[point];
    if (wanted && !given[point]) {
      ++scored;
      right += found && predicted.class_names()[*found] == truth.class_names()[*wanted] ? 1 : 0;
    }
  }
  return {scored == 0 ? 0.0 : static_cast<double>(right) / static_cast<double>(scored), scored};
}

}  // namespace gramsmith
