#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <mutex>
#include <numeric>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/neighbors/dense_search.hpp>
#include <gramsmith/learners/neighbors/key_search.hpp>
#include <gramsmith/learners/neighbors/sparse_search.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword points_in_block = 32;
/// At the peak, which is when the graph is made symmetric.
constexpr double bytes_per_neighbor = 72.0;

/// Measures candidates exactly and keeps the neighbours among them. So neither cancellation nor the
/// rounding of a search shows in the result.
class NeighborCollector {
 public:
  NeighborCollector(arma::uword points, NeighborRanks ranks,
                    std::function<double(arma::uword, arma::uword)> distance)
      : points_(points), ranks_(ranks), distance_(std::move(distance)) {
    require_within_sparse_limit(points);
    require_room_for_graph(points, ranks.kept);
  }

  /// How many of the nearest must be among the candidates.
  [[nodiscard]] arma::uword count() const {
    return std::min(std::max(ranks_.kept, ranks_.scale), points_ - 1) + 1;
  }

  void operator()(std::span<const PointId> queries, std::span<const Candidates> candidates) {
    Part part{{queries.begin(), queries.end()}, {}};
    part.found.neighbors.reserve(queries.size() * count());
    part.found.distances.reserve(queries.size() * count());
    for (std::size_t place = 0; place < queries.size(); ++place) {
      add(queries[place], candidates[place], part.found);
    }
    const std::scoped_lock lock(mutex_);
    count_ties(part.found.neighbors.size(), queries.size());
    parts_.push_back(std::move(part));
  }

  Neighborhoods finish(Recall recall = {}) {
    Neighborhoods all{.starts = std::vector<arma::uword>(points_ + 1),
                      .scales = std::vector<double>(points_),
                      .recall = recall};
    for (const auto& [queries, found] : parts_) {
      for (std::size_t place = 0; place < queries.size(); ++place) {
        all.starts[queries[place] + 1] = found.starts[place + 1] - found.starts[place];
        all.scales[queries[place]] = found.scales[place];
      }
    }
    std::partial_sum(all.starts.begin(), all.starts.end(), all.starts.begin());
    all.neighbors.resize(all.starts.back());
    all.distances.resize(all.starts.back());
    for_each_block("listing the neighbours", parts_.size(), 16, [&](auto first, auto end) {
      for (std::size_t part = first; part < end; ++part) {
        copy_into(std::exchange(parts_[part], {}), all);
      }
    });
    return all;
  }

 private:
  struct Part {
    std::vector<PointId> queries;
    Neighborhoods found;
  };

  static void copy_into(const Part& part, Neighborhoods& all) {
    for (std::size_t place = 0; place < part.queries.size(); ++place) {
      const arma::uword from = part.found.starts[place];
      const arma::uword to = all.starts[part.queries[place]];
      const arma::uword count = part.found.starts[place + 1] - from;
      std::copy_n(&part.found.neighbors[from], count, &all.neighbors[to]);
      std::copy_n(&part.found.distances[from], count, &all.distances[to]);
    }
  }

  void add(PointId point, Candidates candidates, Neighborhoods& found) const {
    std::ranges::sort(candidates);
    // A search by cells can miss even the point itself.
    if (const auto place = std::ranges::lower_bound(candidates, point);
        place == candidates.end() || *place != point) {
      candidates.insert(place, point);
    }
    std::vector<double> distances(candidates.size());
    std::ranges::transform(candidates, distances.begin(),
                           [&](PointId other) { return distance_(other, point); });
    std::vector<double> ranked = distances;
    const auto at_rank = [&](arma::uword rank) {
      const auto place =
          ranked.begin() + std::min(static_cast<std::ptrdiff_t>(rank), std::ssize(ranked) - 1);
      std::ranges::nth_element(ranked, place);
      return *place;
    };
    const double reach = tie_margin * at_rank(std::min(ranks_.kept, points_));
    for (std::size_t place = 0; place < candidates.size(); ++place) {
      if (distances[place] <= reach) {
        found.neighbors.push_back(candidates[place]);
        found.distances.push_back(distances[place]);
      }
    }
    found.starts.push_back(found.neighbors.size());
    const auto copies = static_cast<arma::uword>(std::ranges::count(ranked, 0.0));
    found.scales.push_back(copies == ranked.size() ? 1.0 : at_rank(std::max(ranks_.scale, copies)));
  }

  /// Many copies of a point can make the list as long as a dense matrix.
  void count_ties(std::size_t kept, std::size_t queries) {
    const std::size_t before = ties_;
    ties_ += kept - std::min<std::size_t>(kept, queries * count());
    if (const std::size_t ties = std::bit_floor(ties_); ties > before) {
      require_bytes(96.0 * static_cast<double>(ties),
                    concat("a graph of more than ", ties, " neighbours, ties included,"));
    }
  }

  arma::uword points_;
  NeighborRanks ranks_;
  std::function<double(arma::uword, arma::uword)> distance_;
  std::mutex mutex_;
  std::size_t ties_ = 0;
  std::vector<Part> parts_;
};

template <class Matrix>
auto distance_among(const ScaledPoints<Matrix>& points) {
  return [&points](arma::uword i, arma::uword j) {
    return points.unit * std::sqrt(points.squared_distance(i, j));
  };
}

/// `keys_of(first, end)` gives a column of keys for each of those points, as `KeySearch` takes
/// them.
template <class Keys>
Neighborhoods search_by_keys(const arma::vec& errors, NeighborCollector& collector,
                             const Keys& keys_of) {
  for_each_block("finding neighbours", errors.n_elem, points_in_block, [&](auto first, auto end) {
    const arma::mat keys = keys_of(first, end);
    KeySearch search(errors);
    std::vector<PointId> queries(end - first);
    std::iota(queries.begin(), queries.end(), first);
    std::vector<Candidates> candidates;
    candidates.reserve(queries.size());
    for (const PointId query : queries) {
      candidates.push_back(
          search.candidates(query, keys.unsafe_col(query - first), collector.count()));
    }
    collector(queries, candidates);
  });
  return collector.finish();
}

}  // namespace

void require_neighbors(arma::uword count) {
  if (count == 0) {
    reject("the number of neighbours must be at least 1");
  }
}

void require_room_for_graph(arma::uword points, arma::uword neighbors) {
  const arma::uword kept = std::min(neighbors, points);
  require_bytes(bytes_per_neighbor * static_cast<double>(points) * static_cast<double>(kept + 1),
                concat("a graph of ", points, " points with ", kept, " neighbours each"));
}

arma::mat checked_distances(const arma::mat& distances) {
  require_square(distances, "the distance matrix");
  require_nonnegative(distances, "the distance matrix");
  arma::mat symmetric = distances;
  symmetrize(symmetric);
  symmetric.diag().zeros();
  return symmetric;
}

Neighborhoods neighbors_by_features(const arma::mat& features, NeighborRanks ranks,
                                    SearchEffort effort) {
  auto points = scaled_points(features);
  NeighborCollector collector(features.n_rows, ranks, distance_among(points));
  const Recall recall = find_candidates(points.columns, points.columns, collector.count(),
                                        std::ref(collector), effort);
  points.columns.reset();
  return collector.finish(recall);
}

Neighborhoods neighbors_by_features(const arma::sp_mat& features, NeighborRanks ranks,
                                    SearchEffort effort) {
  const auto points = scaled_points(features);
  NeighborCollector collector(features.n_rows, ranks, distance_among(points));
  if (features.n_rows > effort.most_exact) {
    return collector.finish(
        find_sparse_candidates(points.columns, collector.count(), std::ref(collector), effort));
  }
  const arma::sp_mat rows = points.columns.t();
  const arma::vec lengths(arma::sum(arma::square(points.columns)).t());
  const double rounding = 2 * arma::datum::eps * static_cast<double>(rows.n_cols + 4);
  return search_by_keys((rounding * lengths) + std::numeric_limits<double>::min(), collector,
                        [&](arma::uword first, arma::uword end) {
                          arma::mat keys =
                              inner_products(rows, points.columns.cols(first, end - 1));
                          for (arma::uword j = 0; j < keys.n_cols; ++j) {
                            keys.col(j) = lengths + lengths[first + j] - 2 * keys.col(j);
                          }
                          return keys;
                        });
}

Neighborhoods neighbors_by_distances(const arma::mat& distances, NeighborRanks ranks) {
  NeighborCollector collector(distances.n_rows, ranks,
                              [&](arma::uword i, arma::uword j) { return distances.at(i, j); });
  return search_by_keys(arma::zeros(distances.n_rows), collector,
                        [&](arma::uword first, arma::uword end) -> arma::mat {
                          return distances.cols(first, end - 1);
                        });
}

}  // namespace gramsmith::detail
