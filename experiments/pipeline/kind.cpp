#include <algorithm>
#include <utility>

#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>
#include <gramsmith/framework/graphs/one_triangle.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>

namespace gramsmith::detail {
namespace {

/// Distances such as 1 − correlation miss zero, on either side, by this share of the largest.
constexpr double distance_rounding = 1e-6;
/// Fewer pairs that are listed one way could agree by chance.
constexpr arma::uword least_one_way_pairs = 10;
/// An approximate search misses some neighbours.
constexpr double least_share_of_far_pairs = 0.9;

DataKind kind_of_square(const Dataset& data) {
  if (data.kind && (data.is_sparse() || !looks_like_distances(data.values))) {
    return *data.kind;
  }
  if (!data.is_sparse() && !data.values.is_symmetric(nearly_symmetric)) {
    reject("the matrix is square but not symmetric, so it could be features or a directed graph; ",
           "say which with ", OptionName{"kind", "features"}, " or ",
           OptionName{"kind", "similarity"});
  }
  // Distances have few zeros, so a matrix that is really sparse need not be made dense to tell.
  if (data.is_sparse() ? looks_like_neighbor_list(data.sparse_values) ||
                             (4 * data.sparse_values.n_nonzero > data.sparse_values.n_elem &&
                              looks_like_distances(data.dense()))
                       : looks_like_distances(data.values)) {
    reject("the matrix looks like distances, not similarities; say which with ",
           OptionName{"kind", "distance"}, " or ", OptionName{"kind", "similarity"});
  }
  return DataKind::similarity;
}

/// What rounding took below zero becomes `zero`.
template <class Matrix>
void check_range(Matrix& distances, double zero) {
  require_square(distances, "a distance matrix");
  const arma::vec diagonal(distances.diag());
  if (diagonal.max() > std::max(1e-3 * distances.max(), zero)) {
    reject("a distance matrix has a zero diagonal, but row ", diagonal.index_max() + 1, " has ",
           diagonal.max(), " there; see ", OptionName{"kind"});
  }
  const double least = -distance_rounding * distances.max();
  distances.transform([=](double value) { return value < least ? value : std::max(value, zero); });
  require_nonnegative(distances, "a distance matrix");
}

/// Saving a full matrix as sparse drops the zeros between copies of a point. So a pair may be
/// absent if its points are at the same distances from all others.
bool has_every_pair(const arma::sp_mat& list) {
  if (list.n_rows > max_points) {
    return false;
  }
  for (arma::uword point = 0; point < list.n_cols; ++point) {
    const arma::vec own(list.col(point));
    const arma::vec first_absent(list.col(own.index_min()));
    if (!arma::approx_equal(own, first_absent, "absdiff", distance_rounding * own.max())) {
      return false;
    }
  }
  return true;
}

void require_most_pairs(const arma::mat& distances) {
  if (const arma::uword zeros = arma::accu(distances == 0.0) - arma::accu(distances.diag() == 0.0);
      2 * zeros > distances.n_elem - distances.n_rows && !distances.is_zero() &&
      !looks_like_distances(distances)) {
    reject(
        "most distances are zero, as if only those between neighbours were stored; give these as a "
        "sparse matrix, or the graph's weights with ",
        OptionName{"kind", "similarity"});
  }
}

}  // namespace

std::optional<std::string> check_distances(Dataset& data) {
  if (!data.is_sparse()) {
    check_range(data.values, 0.0);
    require_most_pairs(data.values);
    return symmetrize(data.values);
  }
  arma::sp_mat& list = data.sparse_values;
  check_range(list, stored_zero);
  list = listed_both_ways(std::move(list));
  std::optional<std::string> asymmetry = symmetrize(list);
  if (has_every_pair(list)) {
    data.values = densify(std::exchange(list, {}));
    data.values.replace(stored_zero, 0.0);
  }
  return asymmetry;
}

std::optional<std::string> mirror_triangle(Dataset& data) {
  return data.is_sparse() ? mirror_triangle(data.sparse_values) : mirror_triangle(data.values);
}

DataKind infer_kind(const Dataset& data) {
  if (data.kind && data.kind != DataKind::kernels) {
    return *data.kind;
  }
  if (data.rows() != data.columns()) {
    return DataKind::features;
  }
  if (!data.values.has_nan() && !is_one_triangle(data.values) &&
      !is_one_triangle(data.sparse_values)) {
    return kind_of_square(data);
  }
  Dataset whole{.values = data.values, .sparse_values = data.sparse_values, .kind = data.kind};
  whole.values.replace(arma::datum::nan, 0.0);
  mirror_triangle(whole);
  return kind_of_square(whole);
}

// If i lists j but j does not list i, then i is farther than all that j lists. In a graph of
// similarities that entry would be the smaller one.
bool looks_like_neighbor_list(const arma::sp_mat& matrix) {
  if (!matrix.is_square()) {
    return false;
  }
  const arma::vec farthest(arma::max(matrix, 1));
  const arma::sp_mat one_way = matrix - matrix % arma::spones(matrix.t());
  double far = 0.0;
  for (auto entry = one_way.begin(); entry != one_way.end(); ++entry) {
    far += farthest[entry.col()] > 0.0 && *entry > farthest[entry.col()] ? 1.0 : 0.0;
  }
  return one_way.n_nonzero >= least_one_way_pairs &&
         far >= least_share_of_far_pairs * static_cast<double>(one_way.n_nonzero);
}

bool looks_like_distances(const arma::mat& matrix) {
  const double rounding = distance_rounding * matrix.max();
  if (rounding <= 0.0 || matrix.diag().max() > rounding || matrix.min() < -rounding) {
    return false;
  }
  const arma::uword n = matrix.n_rows;
  const arma::mat roots = arma::sqrt(arma::clamp(matrix, rounding, arma::datum::inf));
  // A few detours are enough to expose a graph. The margin allows for cosine and rounded distances.
  for (arma::uword via = 0; via < n; via += 1 + (n / 16)) {
    for (arma::uword j = 0; j < n; ++j) {
      if (arma::any(roots.col(j) > 1.1 * (roots.col(via) + roots(via, j)))) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace gramsmith::detail
