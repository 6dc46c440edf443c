#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/learners/neighbors/sparse_search.hpp>

namespace gramsmith::detail {
namespace {

/// A point is measured for this many terms that are added up, and takes about as long.
constexpr arma::uword terms_per_measured_point = 64;
constexpr arma::uword sparse_queries_at_once = 128;
constexpr int term_bisections = 12;
/// Below this, a search goes on past the usual limit of its effort. Raw counts need that.
constexpr double needed_recall = 0.95;

struct Posting {
  PointId point;
  float value;
};

/// A key that grows with the distance, and the point.
using RankedPoint = std::pair<double, PointId>;

void keep_first(std::vector<RankedPoint>& ranked, std::size_t count) {
  if (ranked.size() > count) {
    std::ranges::nth_element(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(count));
    ranked.resize(count);
  }
}

struct PostingIndex {
  const arma::sp_mat& points;
  /// For each feature, the points that have it, with the largest in size first.
  std::vector<std::vector<Posting>> postings;
  std::vector<double> squared_lengths;
  /// These may be the nearest although they share no feature with the query.
  std::vector<RankedPoint> shortest;

  PostingIndex(const arma::sp_mat& all, arma::uword count)
      : points(all), postings(all.n_rows), squared_lengths(all.n_cols) {
    LongStep step("indexing the features", all.n_cols + all.n_rows);
    for (PointId point = 0; point < all.n_cols; ++point) {
      for (arma::uword k = all.col_ptrs[point]; k < all.col_ptrs[point + 1]; ++k) {
        postings[all.row_indices[k]].push_back({point, static_cast<float>(all.values[k])});
        squared_lengths[point] += all.values[k] * all.values[k];
      }
      shortest.emplace_back(squared_lengths[point], point);
      step.advance();
    }
    keep_first(shortest, count);
    for_each_block(step, postings.size(), 256, [&](std::size_t first, std::size_t end) {
      for (std::size_t feature = first; feature < end; ++feature) {
        std::ranges::stable_sort(postings[feature], std::greater{},
                                 [](Posting posting) { return std::abs(posting.value); });
      }
    });
  }
};

/// One thread's sums, which are all zero between two queries.
class PostingSearch {
 public:
  explicit PostingSearch(const PostingIndex& index)
      : index_(index),
        points_(index.points),
        sums_(points_.n_cols),
        is_met_(points_.n_cols),
        query_(points_.n_rows) {}

  /// The `count` nearest that about so many `terms` lead to.
  std::vector<RankedPoint> nearest(PointId query, arma::uword count, arma::uword terms) {
    const double least = least_term(query, terms);
    std::vector<RankedPoint> ranked;
    for (arma::uword k = points_.col_ptrs[query]; k < points_.col_ptrs[query + 1]; ++k) {
      const auto value = static_cast<float>(points_.values[k]);
      for (const Posting posting : postings_from(k, least, terms)) {
        meet(posting.point);
        sums_[posting.point] += value * posting.value;
      }
    }
    ranked.reserve(met_.size());
    for (const PointId point : met_) {
      ranked.emplace_back(index_.squared_lengths[point] - (2 * std::exchange(sums_[point], 0.0F)),
                          point);
    }
    forget();
    keep_first(ranked, std::max(2 * count, terms / terms_per_measured_point));
    meet(query);
    for (const auto& [key, point] : ranked) {
      meet(point);
    }
    for (const auto& [length, point] : index_.shortest) {
      meet(point);
    }
    ranked = measured(query, met_);
    forget();
    keep_first(ranked, count);
    return ranked;
  }

  /// The key of the point at this rank among all.
  [[nodiscard]] double key_at_rank(PointId query, arma::uword rank) const {
    std::vector<double> keys = index_.squared_lengths;
    for (arma::uword k = points_.col_ptrs[query]; k < points_.col_ptrs[query + 1]; ++k) {
      for (const Posting posting : index_.postings[points_.row_indices[k]]) {
        keys[posting.point] -= 2 * points_.values[k] * posting.value;
      }
    }
    std::ranges::nth_element(keys, keys.begin() + static_cast<std::ptrdiff_t>(rank));
    return keys[rank];
  }

 private:
  void meet(PointId point) {
    if (std::exchange(is_met_[point], 1) == 0) {
      met_.push_back(point);
    }
  }

  void forget() {
    for (const PointId point : met_) {
      is_met_[point] = 0;
    }
    met_.clear();
  }

  /// Those whose product with the stored entry k is at least `least` in size, but at most `most`.
  [[nodiscard]] std::span<const Posting> postings_from(arma::uword k, double least,
                                                       std::size_t most) const {
    const std::vector<Posting>& list = index_.postings[points_.row_indices[k]];
    const std::span head(list.data(), std::min(list.size(), most));
    const double bound = least / std::abs(points_.values[k]);
    return {head.begin(), std::ranges::partition_point(head, [bound](Posting posting) {
              return std::abs(posting.value) >= bound;
            })};
  }

  /// A size that about so many of the query's `terms` reach.
  [[nodiscard]] double least_term(PointId query, arma::uword terms) const {
    const auto are_too_many = [&](double least) {
      arma::uword count = 0;
      for (arma::uword k = points_.col_ptrs[query];
           k < points_.col_ptrs[query + 1] && count <= terms; ++k) {
        count += postings_from(k, least, terms).size();
      }
      return count > terms;
    };
    double low = 0.0;
    double high = are_too_many(0.0) ? index_.squared_lengths[query] : 0.0;
    while (high > 0.0 && are_too_many(high)) {
      high *= 16;
    }
    for (int bisection = 0; high > 0.0 && bisection < term_bisections; ++bisection) {
      const double middle = low > 0.0 ? std::sqrt(low * high) : high / 16;
      (are_too_many(middle) ? low : high) = middle;
    }
    return low;
  }

  std::vector<RankedPoint> measured(PointId query, const std::vector<PointId>& others) {
    const auto spread = [&](double factor) {
      for (arma::uword k = points_.col_ptrs[query]; k < points_.col_ptrs[query + 1]; ++k) {
        query_[points_.row_indices[k]] = factor * points_.values[k];
      }
    };
    spread(1.0);
    std::vector<RankedPoint> ranked;
    ranked.reserve(others.size());
    for (const PointId point : others) {
      double product = 0.0;
      for (arma::uword k = points_.col_ptrs[point]; k < points_.col_ptrs[point + 1]; ++k) {
        product += query_[points_.row_indices[k]] * points_.values[k];
      }
      // The query comes before its copies, whatever the rounding.
      ranked.emplace_back(
          point == query ? -arma::datum::inf : index_.squared_lengths[point] - (2 * product),
          point);
    }
    spread(0.0);
    return ranked;
  }

  const PostingIndex& index_;
  const arma::sp_mat& points_;
  std::vector<float> sums_;
  std::vector<unsigned char> is_met_;
  std::vector<PointId> met_;
  std::vector<double> query_;
};

/// Calls `work(search, some)` on all threads, for batches that cover `queries`.
template <class Work>
void for_each_batch(std::string_view name, const PostingIndex& index,
                    std::span<const PointId> queries, std::size_t size, const Work& work) {
  LongStep step(name, queries.size());
  ThreadPool pool(thread_count(), ThreadPool::Tasks::plain);
  std::vector<PostingSearch> searches(pool.size(), PostingSearch(index));
  pool.run((queries.size() + size - 1) / size, [&](std::size_t batch, std::size_t thread) {
    const auto some = queries.subspan(batch * size, std::min(size, queries.size() - batch * size));
    work(searches[thread], some);
    step.advance(some.size());
  });
}

/// A point that ties with the tenth neighbour is as good as that.
double sampled_recall(const PostingIndex& index, arma::uword count, arma::uword terms) {
  const arma::uword rank = std::min({recalled_neighbors, count - 1, index.points.n_cols - 1});
  const std::vector<PointId> sample = some_points(index.points.n_cols, recall_queries);
  std::atomic<arma::uword> found = 0;
  for_each_batch("trying the search on a sample", index, sample, 1,
                 [&](PostingSearch& search, std::span<const PointId> one) {
                   const double reach =
                       search.key_at_rank(one[0], rank) + (1e-6 * index.squared_lengths[one[0]]);
                   const auto within = static_cast<arma::uword>(std::ranges::count_if(
                       search.nearest(one[0], count, terms),
                       [reach](const RankedPoint& point) { return point.first <= reach; }));
                   found += std::min(within - 1, rank);
                 });
  return rank == 0 ? 1.0 : static_cast<double>(found) / static_cast<double>(rank * sample.size());
}

}  // namespace

double find_sparse_candidates(const arma::sp_mat& points, arma::uword count,
                              const TakeCandidates& take, SearchEffort effort) {
  points.sync();
  const PostingIndex index(points, count);
  arma::uword terms = effort.comparisons;
  double recall = sampled_recall(index, count, terms);
  for (arma::uword extra = 1; extra < most_extra_effort * most_extra_effort &&
                              recall < (extra < most_extra_effort ? wanted_recall : needed_recall);
       extra *= 2) {
    terms *= 2;
    recall = sampled_recall(index, count, terms);
  }
  std::vector<PointId> all(points.n_cols);
  std::iota(all.begin(), all.end(), 0);
  for_each_batch("finding neighbours", index, all, sparse_queries_at_once,
                 [&](PostingSearch& search, std::span<const PointId> some) {
                   std::vector<Candidates> candidates(some.size());
                   for (std::size_t place = 0; place < some.size(); ++place) {
                     for (const auto& [key, point] : search.nearest(some[place], count, terms)) {
                       candidates[place].push_back(point);
                     }
                   }
                   take(some, candidates);
                 });
  return recall;
}

}  // namespace gramsmith::detail
