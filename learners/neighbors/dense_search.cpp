#include <algorithm>
#include <cmath>
#include <numeric>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/learners/neighbors/dense_search.hpp>
#include <gramsmith/learners/neighbors/inverted_file.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::string_view search_step = "finding neighbours";
/// Of a run of points, which stays in the cache while a batch of queries goes by.
constexpr arma::uword numbers_in_run = 16'384;
constexpr arma::uword queries_in_exact_batch = 96;
constexpr arma::uword queries_in_probing_batch = 768;
constexpr arma::uword least_probes = 32;

/// The largest coordinate becomes about 2⁴⁸, so that no sum of squares overflows and few underflow.
double single_precision_scale(const arma::mat& points, const arma::mat& queries) {
  const double largest = std::max({points.max(), -points.min(), queries.max(), -queries.min()});
  return largest > 0.0 ? std::ldexp(1.0, std::min(48 - std::ilogb(largest), 1000)) : 1.0;
}

arma::fmat in_single_precision(const arma::mat& points, double scale) {
  arma::fmat rounded(arma::size(points), arma::fill::none);
  std::ranges::transform(points, rounded.begin(),
                         [scale](double value) { return static_cast<float>(scale * value); });
  return rounded;
}

/// Each run is spread over all points. In a sorted file, each point would otherwise be nearer than
/// the last, and enter the list.
std::vector<PackedPoints> packed_runs(const arma::fmat& points) {
  constexpr arma::uword width = PackedPoints::panel_width;
  const arma::uword size = width * std::max<arma::uword>(numbers_in_run / width / points.n_rows, 1);
  const arma::uword count = (points.n_cols + size - 1) / size;
  std::vector<PackedPoints> runs;
  for (arma::uword run = 0; run < count; ++run) {
    std::vector<PointId> members;
    for (arma::uword point = run; point < points.n_cols; point += count) {
      members.push_back(static_cast<PointId>(point));
    }
    runs.emplace_back(points, std::move(members));
  }
  return runs;
}

std::vector<Shortlist> empty_lists(const arma::fmat& queries, std::span<const PointId> some,
                                   arma::uword count) {
  std::vector<Shortlist> lists;
  lists.reserve(some.size());
  for (const PointId query : some) {
    lists.emplace_back(std::span(queries.colptr(query), queries.n_rows), count);
  }
  return lists;
}

void scan_all(const std::vector<PackedPoints>& runs, std::span<Shortlist> lists, LongStep& step) {
  std::vector<Shortlist*> all(lists.size());
  std::ranges::transform(lists, all.begin(), [](Shortlist& list) { return &list; });
  for (const PackedPoints& run : runs) {
    run.scan(all);
    step.advance(0);
  }
}

/// `scan(batch, lists, step)` fills the lists of a batch of the queries, which come in `order`.
template <class Scan>
void search_in_batches(const arma::fmat& queries, std::span<const PointId> order, arma::uword size,
                       arma::uword count, const TakeCandidates& take, const Scan& scan) {
  LongStep step(search_step, order.size());
  for_each_block(step, order.size(), size, [&](std::size_t first, std::size_t end) {
    const auto batch = order.subspan(first, end - first);
    std::vector<Shortlist> lists = empty_lists(queries, batch, count);
    scan(batch, lists, step);
    std::vector<Candidates> candidates(lists.size());
    std::ranges::transform(lists, candidates.begin(), &Shortlist::finish);
    take(batch, candidates);
  });
}

/// For each true neighbour of a sample of the queries, how many probes find it, ascending. Where
/// `most` do not, it is one more.
std::vector<arma::uword> probes_needed(const InvertedFile& file, const arma::fmat& queries,
                                       arma::uword most) {
  std::vector<Shortlist> lists =
      empty_lists(queries, some_points(queries.n_cols, recall_queries), recalled_neighbors + 1);
  LongStep step("trying the search on a sample", lists.size());
  for_each_block(step, lists.size(), queries_in_exact_batch, [&](auto first, auto end) {
    scan_all(file.cells(), std::span(lists).subspan(first, end - first), step);
  });
  const SerialBlas serial;
  const arma::Mat<std::int64_t> probed = file.cells_to_probe(lists, most);
  std::vector<arma::uword> needed;
  for (arma::uword query = 0; query < lists.size(); ++query) {
    const std::span cells(probed.colptr(query), probed.n_rows);
    for (const PointId neighbor : lists[query].nearest_others(recalled_neighbors)) {
      needed.push_back(std::ranges::find(cells, file.cell_of_point()[neighbor]) - cells.begin() +
                       1);
    }
  }
  std::ranges::sort(needed);
  return needed;
}

std::vector<PointId> in_order_of_cells(const std::vector<PointId>& cell_of_query) {
  std::vector<PointId> order(cell_of_query.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](PointId query) { return cell_of_query[query]; });
  return order;
}

double search_some_cells(const arma::fmat& points, const arma::fmat& queries, arma::uword count,
                         const TakeCandidates& take, SearchEffort effort) {
  // Past a million points the cells grow, or finding the nearest centres would outweigh the rest.
  const arma::uword cell_size =
      std::max({effort.comparisons / least_probes, count / 4,
                static_cast<arma::uword>(std::sqrt(points.n_cols) / 2), arma::uword{1}});
  const InvertedFile file(*linked_quantizer(), points, (points.n_cols + cell_size - 1) / cell_size);

  const arma::uword most = most_extra_effort * least_probes;
  const std::vector<arma::uword> needed = probes_needed(file, queries, most);
  const auto sampled = static_cast<double>(needed.size());
  const arma::uword probes =
      std::clamp(needed.empty() ? 0 : needed[static_cast<std::size_t>(wanted_recall * sampled)],
                 least_probes, most);

  const std::vector<PointId> order =
      in_order_of_cells(&queries == &points ? file.cell_of_point() : file.nearest_cells(queries));
  search_in_batches(queries, order, queries_in_probing_batch, count, take,
                    [&](auto batch, std::span<Shortlist> lists, LongStep& step) {
                      file.scan(lists, probes);
                      // The cells around an outlier may be nearly empty.
                      for (std::size_t query = 0; query < lists.size(); ++query) {
                        if (lists[query].size() < count) {
                          lists[query] = {{queries.colptr(batch[query]), queries.n_rows}, count};
                          scan_all(file.cells(), lists.subspan(query, 1), step);
                        }
                      }
                    });
  const auto found = std::ranges::upper_bound(needed, probes) - needed.begin();
  return needed.empty() ? 1.0 : static_cast<double>(found) / sampled;
}

}  // namespace

Recall find_candidates(const arma::mat& points, const arma::mat& queries, arma::uword count,
                       const TakeCandidates& take, SearchEffort effort) {
  const double scale = single_precision_scale(points, queries);
  const arma::fmat rounded = in_single_precision(points, scale);
  const arma::fmat others =
      &queries == &points ? arma::fmat() : in_single_precision(queries, scale);
  const arma::fmat& asking = &queries == &points ? rounded : others;
  if (std::min(points.n_cols, queries.n_cols) > effort.most_exact &&
      linked_quantizer() != nullptr) {
    return search_some_cells(rounded, asking, count, take, effort);
  }
  const std::vector<PackedPoints> runs = packed_runs(rounded);
  std::vector<PointId> order(queries.n_cols);
  std::iota(order.begin(), order.end(), 0);
  search_in_batches(asking, order, queries_in_exact_batch, count, take,
                    [&](auto /*batch*/, std::span<Shortlist> lists, LongStep& step) {
                      scan_all(runs, lists, step);
                    });
  return std::nullopt;
}

}  // namespace gramsmith::detail
