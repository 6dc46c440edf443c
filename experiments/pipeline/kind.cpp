#include <algorithm>

#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/one_triangle.hpp>

namespace gramsmith::detail {
namespace {

/// Fewer pairs that are listed one way could agree by chance.
constexpr arma::uword least_one_way_pairs = 10;
/// An approximate search misses some neighbours.
constexpr double least_share_of_far_pairs = 0.9;

std::string name_of_kind(DataKind kind) {
  return std::string(data_kind_names.at(static_cast<std::size_t>(kind)));
}

std::string kind_of_square(const Dataset& data) {
  if (data.kind && (data.is_sparse() || !looks_like_distances(data.values))) {
    return name_of_kind(*data.kind);
  }
  if (!data.is_sparse() && !data.values.is_symmetric(nearly_symmetric)) {
    reject("the matrix is square but not symmetric, so it could be features or a directed graph; ",
           "say which with --kind features or --kind similarity");
  }
  // Distances have few zeros, so a matrix that is really sparse need not be made dense to tell.
  if (data.is_sparse() ? looks_like_neighbor_list(data.sparse_values) ||
                             (4 * data.sparse_values.n_nonzero > data.sparse_values.n_elem &&
                              looks_like_distances(data.dense()))
                       : looks_like_distances(data.values)) {
    reject("the matrix looks like distances, not similarities; say which with --kind distance or ",
           "--kind similarity");
  }
  return "similarity";
}

}  // namespace

std::optional<DataKind> kind_named(const std::optional<std::string>& name) {
  if (!name) {
    return std::nullopt;
  }
  return static_cast<DataKind>(std::ranges::find(data_kind_names, *name) - data_kind_names.begin());
}

std::optional<std::string> mirror_triangle(Dataset& data) {
  return data.is_sparse() ? mirror_triangle(data.sparse_values) : mirror_triangle(data.values);
}

std::string infer_kind(const Dataset& data) {
  if (data.kind && data.kind != DataKind::kernels) {
    return name_of_kind(*data.kind);
  }
  if (data.rows() != data.columns()) {
    return "features";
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
