#include <utility>

#include <gramsmith/experiments/pipeline/densify.hpp>
#include <gramsmith/experiments/pipeline/distances.hpp>
#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>

namespace gramsmith::detail {
namespace {

/// What rounding took below zero becomes `zero`.
template <class Matrix>
void check_range(Matrix& distances, double zero) {
  require_square(distances, "a distance matrix");
  const arma::vec diagonal(distances.diag());
  if (diagonal.max() > std::max(1e-3 * distances.max(), zero)) {
    reject("a distance matrix has a zero diagonal, but row ", diagonal.index_max() + 1, " has ",
           diagonal.max(), " there; see --kind");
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
        "sparse matrix, or the graph's weights with --kind similarity");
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

}  // namespace gramsmith::detail
