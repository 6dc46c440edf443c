#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <queue>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/thread_pool.hpp>
#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>

namespace gramsmith::detail {
namespace {

/// Keys are skipped in groups of this many, by the least of each group.
constexpr arma::uword keys_in_group = 16;
constexpr arma::uword points_in_block = 32;

/// What the searches for all points share.
struct NeighborQuestion {
  NeighborRanks ranks;
  /// The key of i and j is off by at most `errors[i] + errors[j]`.
  arma::vec errors;
  std::function<double(arma::uword, arma::uword)> distance;
  std::atomic<std::size_t> kept_so_far = 0;
};

/// Group g holds the keys g, g + `groups` and so on, so that no vector register need be reduced.
GRAMSMITH_VECTORIZED void lower_floors(const double* keys, const double* errors, arma::uword count,
                                       double* floors) {
  for (arma::uword group = 0; group < count; ++group) {
    const double least = keys[group] - errors[group];
    floors[group] = least < floors[group] ? least : floors[group];
  }
}

/// Picks candidates by rough keys, which grow with the distance, and then measures them exactly. So
/// neither cancellation nor the BLAS's rounding shows in the result.
class NeighborSearch {
 public:
  explicit NeighborSearch(NeighborQuestion& question)
      : question_(question),
        kept_(std::min(question.ranks.kept, question.errors.n_elem - 1)),
        scale_(std::min(question.ranks.scale, question.errors.n_elem - 1)),
        floors_((question.errors.n_elem / keys_in_group) + 1) {}

  /// Takes the keys of the next point.
  void add(arma::uword point, const arma::vec& keys) {
    floors_.fill(arma::datum::inf);
    for (arma::uword first = 0; first < keys.n_elem; first += floors_.n_elem) {
      lower_floors(&keys[first], &question_.errors[first],
                   std::min(floors_.n_elem, keys.n_elem - first), floors_.memptr());
    }
    measure(point, keys, std::max(kept_, scale_));
    const double reach = tie_margin * sorted_[kept_];
    std::erase_if(candidates_, [reach](const auto& candidate) { return candidate.second > reach; });
    keep_candidates();
    const auto copies = static_cast<arma::uword>(std::ranges::count(sorted_, 0.0));
    if (copies > scale_ && copies < keys.n_elem) {
      measure(point, keys, copies);
    }
    found_.scales.push_back(copies == keys.n_elem ? 1.0 : sorted_[std::max(scale_, copies)]);
  }

  Neighborhoods finish() { return std::move(found_); }

 private:
  /// Measures every point that may be at `rank` or nearer.
  void measure(arma::uword point, const arma::vec& keys, arma::uword rank) {
    const arma::vec& errors = question_.errors;
    const arma::uword groups = floors_.n_elem;
    std::priority_queue least(std::less<>{}, std::vector(rank + 1, arma::datum::inf));
    for (arma::uword group = 0; group < groups; ++group) {
      for (arma::uword i = group; i < keys.n_elem && floors_[group] < least.top(); i += groups) {
        if (const double most = keys[i] + errors[i]; most < least.top()) {
          least.pop();
          least.push(most);
        }
      }
    }
    const double limit = ((1 + 1e-9) * (least.top() + errors[point])) + errors[point];
    candidates_.clear();
    sorted_.clear();
    for (arma::uword group = 0; group < groups; ++group) {
      for (arma::uword i = group; i < keys.n_elem && floors_[group] <= limit; i += groups) {
        if (keys[i] - errors[i] <= limit) {
          candidates_.emplace_back(i, sorted_.emplace_back(question_.distance(i, point)));
        }
      }
    }
    std::ranges::sort(sorted_);
  }

  void keep_candidates() {
    // Many copies of a point can make the list as long as a dense matrix.
    const std::size_t before = question_.kept_so_far.fetch_add(candidates_.size());
    if (const std::size_t count = std::bit_floor(before + candidates_.size()); count > before) {
      require_bytes(96.0 * static_cast<double>(count),
                    concat("a graph of more than ", count, " neighbours, ties included,"));
    }
    std::ranges::sort(candidates_);
    for (const auto& [other, distance] : candidates_) {
      found_.neighbors.push_back(other);
      found_.distances.push_back(distance);
    }
    found_.starts.push_back(found_.neighbors.size());
  }

  NeighborQuestion& question_;
  arma::uword kept_;
  arma::uword scale_;
  arma::vec floors_;
  std::vector<std::pair<arma::uword, double>> candidates_;
  std::vector<double> sorted_;
  Neighborhoods found_;
};

Neighborhoods joined(const std::vector<Neighborhoods>& parts) {
  Neighborhoods all;
  for (const Neighborhoods& part : parts) {
    for (std::size_t point = 1; point < part.starts.size(); ++point) {
      all.starts.push_back(all.neighbors.size() + part.starts[point]);
    }
    all.neighbors.insert(all.neighbors.end(), part.neighbors.begin(), part.neighbors.end());
    all.distances.insert(all.distances.end(), part.distances.begin(), part.distances.end());
    all.scales.insert(all.scales.end(), part.scales.begin(), part.scales.end());
  }
  return all;
}

/// `multiply(first, last, block)` gives the inner products of all points with those, a column for
/// each.
template <class Matrix, class Multiply>
Neighborhoods search_by_products(const ScaledPoints<Matrix>& points, NeighborRanks ranks,
                                 const Multiply& multiply) {
  const arma::uword n = points.columns.n_cols;
  require_within_sparse_limit(n);
  arma::vec lengths(n);
  for (arma::uword j = 0; j < n; ++j) {
    lengths[j] = arma::accu(arma::square(points.columns.col(j)));
  }
  const double rounding = 2 * arma::datum::eps * static_cast<double>(points.columns.n_rows + 4);
  NeighborQuestion question{ranks, (rounding * lengths) + std::numeric_limits<double>::min(),
                            [&points](arma::uword i, arma::uword j) {
                              return points.unit * std::sqrt(points.squared_distance(i, j));
                            }};
  std::vector<Neighborhoods> parts((n + points_in_block - 1) / points_in_block);
  ThreadPool pool;
  const SerialBlas serial;
  std::vector<arma::mat> blocks(pool.size());
  pool.run(parts.size(), [&](std::size_t part, std::size_t thread) {
    const arma::uword first = part * points_in_block;
    arma::mat& block = blocks[thread];
    multiply(first, std::min(first + points_in_block, n) - 1, block);
    NeighborSearch search(question);
    arma::vec squares(n, arma::fill::none);
    for (arma::uword j = 0; j < block.n_cols; ++j) {
      squares = lengths + lengths[first + j] - 2 * block.unsafe_col(j);
      search.add(first + j, squares);
    }
    parts[part] = search.finish();
  });
  return joined(parts);
}

}  // namespace

void require_neighbors(arma::uword count) {
  if (count == 0) {
    reject("the number of neighbours must be at least 1");
  }
}

arma::mat checked_distances(const arma::mat& distances) {
  require_square(distances, "the distance matrix");
  require_nonnegative(distances, "the distance matrix");
  arma::mat symmetric = distances;
  symmetrize(symmetric);
  symmetric.diag().zeros();
  return symmetric;
}

Neighborhoods neighbors_by_features(const arma::mat& features, NeighborRanks ranks) {
  const auto points = scaled_points(features);
  return search_by_products(points, ranks,
                            [&](arma::uword first, arma::uword last, arma::mat& block) {
                              block = points.columns.t() * points.columns.cols(first, last);
                            });
}

Neighborhoods neighbors_by_features(const arma::sp_mat& features, NeighborRanks ranks) {
  const auto points = scaled_points(features);
  const arma::sp_mat rows = points.columns.t();
  return search_by_products(points, ranks,
                            [&](arma::uword first, arma::uword last, arma::mat& block) {
                              block = inner_products(rows, points.columns.cols(first, last));
                            });
}

Neighborhoods neighbors_by_distances(const arma::mat& distances, NeighborRanks ranks) {
  NeighborQuestion question{ranks, arma::zeros(distances.n_rows),
                            [&](arma::uword i, arma::uword j) { return distances.at(i, j); }};
  NeighborSearch search(question);
  for (arma::uword j = 0; j < distances.n_cols; ++j) {
    search.add(j, distances.unsafe_col(j));
  }
  return search.finish();
}

}  // namespace gramsmith::detail
