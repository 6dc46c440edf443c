#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/learners/affinities/entropic_affinity.hpp>
#include <gramsmith/learners/classification/voters.hpp>
#include <gramsmith/learners/neighbors/dense_search.hpp>

namespace gramsmith::detail {
namespace {

/// Half of the graph's: the old labels are smooth already.
constexpr arma::uword voting_neighbors = 5;
constexpr std::string_view too_far =
    "a new point is too far from the old ones for its distances to be measured";

arma::vec weights_at_distances(const arma::vec& distances, arma::uword points) {
  if (!distances.is_finite()) {
    reject(too_far);
  }
  // A copy may have been mapped with other rounding.
  const auto copies = arma::conv_to<arma::vec>::from(distances <= 1e-9 * distances.max());
  return copies.is_zero() ? entropic_weights(distances, voting_neighbors, points)
                          : arma::vec(copies / arma::accu(copies));
}

class Ballots {
 public:
  Ballots(arma::uword old_points, arma::uword new_points)
      : old_points_(old_points),
        voters_(entropic_reach(voting_neighbors, old_points), new_points),
        weights_(arma::size(voters_)) {}

  [[nodiscard]] arma::uword voters() const { return voters_.n_rows; }

  /// The places of the least keys, one for each voter.
  [[nodiscard]] arma::uvec least(const arma::vec& keys) const {
    arma::uvec order = indices_below(keys.n_elem);
    std::ranges::partial_sort(order, order.begin() + voters(), {},
                              [&](arma::uword place) { return std::pair(keys[place], place); });
    return order.head(voters());
  }

  void set(arma::uword point, const arma::uvec& near, const arma::vec& weights) {
    voters_.col(point) = near;
    weights_.col(point) = weights;
  }

  /// The old points of the least keys vote, with the weights that `weigh` gives them.
  template <class Weigh>
  void cast(arma::uword point, const arma::vec& keys, const Weigh& weigh) {
    const arma::uvec near = least(keys);
    set(point, near, weigh(near));
  }

  [[nodiscard]] arma::sp_mat matrix() const {
    return sparse_by_columns(
        "counting the votes", arma::size(old_points_, voters_.n_cols),
        [&](arma::uword point, auto& entries) {
          for (arma::uword voter = 0; voter < voters(); ++voter) {
            entries.push_back({voters_.at(voter, point), weights_.at(voter, point)});
          }
          std::ranges::sort(entries, {}, &ColumnEntry::row);
        });
  }

 private:
  arma::uword old_points_;
  arma::umat voters_;
  arma::mat weights_;
};

template <class Matrix>
arma::sp_mat most_similar_voters(const Matrix& columns) {
  Ballots ballots(columns.n_rows, columns.n_cols);
  for (arma::uword point = 0; point < columns.n_cols; ++point) {
    const arma::vec column(columns.col(point));
    ballots.cast(point, -column, [&](const arma::uvec& near) {
      const arma::vec weights = arma::clamp(arma::vec(column(near)), 0.0, arma::datum::inf);
      return weights.is_zero() ? weights : arma::vec(weights / arma::accu(weights));
    });
  }
  return ballots.matrix();
}

}  // namespace

arma::sp_mat nearest_voters(const arma::mat& old_points, const arma::mat& new_points,
                            SearchEffort effort) {
  const arma::rowvec center = arma::mean(old_points);
  const arma::mat old_columns = (old_points.each_row() - center).t();
  const arma::mat queries = (new_points.each_row() - center).t();
  if (!queries.is_finite() || !old_columns.is_finite()) {
    reject(too_far);
  }
  Ballots ballots(old_points.n_rows, new_points.n_rows);
  const auto vote = [&](std::span<const PointId> some, std::span<const Candidates> candidates) {
    for (std::size_t place = 0; place < some.size(); ++place) {
      const arma::uvec near = arma::sort(arma::conv_to<arma::uvec>::from(candidates[place]));
      const arma::mat offsets = old_columns.cols(near).eval().each_col() - queries.col(some[place]);
      const arma::vec distances = arma::sqrt(arma::sum(arma::square(offsets))).t();
      const arma::uvec nearest = ballots.least(distances);
      ballots.set(some[place], near(nearest),
                  weights_at_distances(distances(nearest), old_points.n_rows));
    }
  };
  find_candidates(old_columns, queries, ballots.voters(), vote, effort);
  return ballots.matrix();
}

arma::sp_mat voters_by_distances(const arma::mat& distances) {
  require_finite(distances, "the new points' distances");
  require_nonnegative(distances, "the new points' distances");
  Ballots ballots(distances.n_cols, distances.n_rows);
  for (arma::uword point = 0; point < distances.n_rows; ++point) {
    const arma::vec row = distances.row(point).t();
    ballots.cast(point, row, [&](const arma::uvec& near) {
      return weights_at_distances(row(near), row.n_elem);
    });
  }
  return ballots.matrix();
}

arma::sp_mat voters_by_distances(const arma::sp_mat& distances) {
  require_finite(distances, "the new points' distances");
  require_nonnegative(distances, "the new points' distances");
  const arma::sp_mat columns = distances.t();
  Ballots ballots(columns.n_rows, columns.n_cols);
  for (arma::uword point = 0; point < columns.n_cols; ++point) {
    arma::vec column(columns.col(point));
    column.replace(0.0, arma::datum::inf);
    ballots.cast(point, column, [&](const arma::uvec& near) {
      const arma::uvec listed = arma::find_finite(column(near));
      arma::vec weights(near.n_elem);
      if (!listed.is_empty()) {
        weights(listed) = weights_at_distances(column(near(listed)), column.n_elem);
      }
      return weights;
    });
  }
  return ballots.matrix();
}

arma::sp_mat voters_by_similarities(const arma::mat& similarities) {
  require_finite(similarities, "the new points' similarities");
  return most_similar_voters(arma::mat(similarities.t()));
}

arma::sp_mat voters_by_similarities(const arma::sp_mat& similarities) {
  require_finite(similarities, "the new points' similarities");
  return most_similar_voters(arma::sp_mat(similarities.t()));
}

arma::uword count_outliers(const Metric& metric, const arma::mat& features) {
  if (metric.scaling == Scaling::cosine) {
    return arma::accu(arma::all(features == 0.0, 1));
  }
  const arma::mat filled = fill_missing(metric.codes, features);
  arma::uvec outside(features.n_rows);
  for (arma::uword column = 0; column < metric.lowest.n_elem; ++column) {
    outside +=
        filled.col(column) < metric.lowest[column] || filled.col(column) > metric.highest[column];
  }
  return arma::accu(4 * outside >= features.n_cols);
}

arma::uword count_outliers(const Metric& metric, const arma::sp_mat& features) {
  if (metric.scaling == Scaling::cosine) {
    return arma::accu(arma::vec(arma::spones(features) * arma::ones(features.n_cols)) == 0.0);
  }
  return metric.lowest.is_empty() ? 0 : count_outliers(metric, dense_features(features));
}

}  // namespace gramsmith::detail
