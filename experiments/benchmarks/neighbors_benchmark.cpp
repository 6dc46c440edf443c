// Times searches for each point's 40 nearest under the default metric, and measures their recall at
// ten neighbours against a plain search on 1,000 points. See docs/large-data.md.
//
// Usage: gramsmith_neighbors_benchmark FILE SEARCH...
// A search is gramsmith, exact, faiss-ivf:PROBES, faiss-hnsw:EF or hnswlib:EF. Sparse features have
// only the first two, and are compared by the cosine distance.

#include <algorithm>
#include <faiss/IndexFlat.h>
#include <faiss/IndexHNSW.h>
#include <faiss/IndexIVFFlat.h>
#include <hnswlib/hnswlib.h>
#include <iostream>
#include <span>
#include <string>
#include <utility>

#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/affinities/metric_learning.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/affinities/term_weights.hpp>

namespace gramsmith::detail {
namespace {

/// With the point itself.
constexpr arma::uword found_count = 41;
constexpr int hnsw_links = 16;

/// A column for each point.
using Found = arma::Mat<std::int64_t>;

template <class Matrix>
Found by_gramsmith(const Matrix& features, bool exact) {
  const Neighborhoods near = neighbors_by_features(
      features, {found_count - 1, 1}, exact ? SearchEffort{features.n_rows} : SearchEffort{0});
  Found found(found_count, features.n_rows);
  for (arma::uword point = 0; point < found.n_cols; ++point) {
    const arma::uword first = near.starts[point];
    const arma::uvec order =
        arma::sort_index(arma::vec(&near.distances[first], near.starts[point + 1] - first));
    for (arma::uword rank = 0; rank < std::min(found_count, order.n_elem); ++rank) {
      found(rank, point) = static_cast<std::int64_t>(near.neighbors[first + order[rank]]);
    }
  }
  return found;
}

Found by_faiss(faiss::Index& index, const arma::fmat& points) {
  const auto n = static_cast<std::int64_t>(points.n_cols);
  const SerialBlas serial;
  index.train(n, points.memptr());
  index.add(n, points.memptr());
  Found found(found_count, points.n_cols);
  arma::fmat squares(arma::size(found));
  index.search(n, points.memptr(), found_count, squares.memptr(), found.memptr());
  return found;
}

/// On all threads, which is its fastest way, and gives another index in each run.
Found by_hnswlib(const arma::fmat& points, int effort) {
  hnswlib::L2Space space(points.n_rows);
  hnswlib::HierarchicalNSW<float> index(&space, points.n_cols, hnsw_links, effort);
  index.setEf(effort);
  for_each_block("", points.n_cols, 256, [&](std::size_t first, std::size_t end) {
    for (std::size_t point = first; point < end; ++point) {
      index.addPoint(points.colptr(point), point);
    }
  });
  Found found(found_count, points.n_cols);
  for_each_block("", points.n_cols, 256, [&](std::size_t first, std::size_t end) {
    for (std::size_t point = first; point < end; ++point) {
      for (auto near = index.searchKnn(points.colptr(point), found_count); !near.empty();
           near.pop()) {
        found(near.size() - 1, point) = static_cast<std::int64_t>(near.top().second);
      }
    }
  });
  return found;
}

Found by_name(const std::string& search, const arma::sp_mat& features) {
  if (search != "gramsmith" && search != "exact") {
    reject("the search ", search, " does not apply");
  }
  return by_gramsmith(features, search == "exact");
}

Found by_name(const std::string& search, const arma::mat& features) {
  const std::size_t colon = search.find(':');
  if (colon == std::string::npos) {
    return by_gramsmith(features, search == "exact");
  }
  const int effort = std::stoi(search.substr(colon + 1));
  const auto points = arma::conv_to<arma::fmat>::from(features.t());
  const auto dimensions = static_cast<int>(points.n_rows);
  if (search.starts_with("faiss-ivf")) {
    faiss::IndexFlatL2 centers(dimensions);
    faiss::IndexIVFFlat index(&centers, dimensions, points.n_cols / 512);
    index.cp.max_points_per_centroid = 40;
    index.nprobe = effort;
    return by_faiss(index, points);
  }
  if (search.starts_with("faiss-hnsw")) {
    faiss::IndexHNSWFlat index(dimensions, hnsw_links);
    index.hnsw.efConstruction = index.hnsw.efSearch = effort;
    return by_faiss(index, points);
  }
  return by_hnswlib(points, effort);
}

template <class Matrix>
void compare(const Matrix& features, std::span<char*> searches) {
  const Matrix columns = features.t();
  const arma::vec lengths(arma::sum(arma::square(features), 1));
  const arma::uvec sample = arma::linspace<arma::uvec>(0, features.n_rows - 1, 1000);
  arma::vec reaches(sample.n_elem);
  for (arma::uword place = 0; place < sample.n_elem; ++place) {
    arma::vec squares =
        lengths + lengths[sample[place]] - 2 * (features * arma::vec(columns.col(sample[place])));
    std::ranges::nth_element(squares, squares.begin() + recalled_neighbors);
    reaches[place] = squares[recalled_neighbors] + (1e-9 * lengths[sample[place]]);
  }
  for (const std::string search : searches) {
    const Stopwatch watch;
    const Found found = by_name(search, features);
    const double seconds = watch.seconds();
    double hits = 0.0;
    for (arma::uword place = 0; place < sample.n_elem; ++place) {
      const auto within = std::ranges::count_if(found.unsafe_col(sample[place]), [&](auto other) {
        return other >= 0 && std::cmp_not_equal(other, sample[place]) &&
               squared_distance_of_columns(columns, other, sample[place]) <= reaches[place];
      });
      hits += std::min(static_cast<double>(within) / recalled_neighbors, 1.0);
    }
    std::cout << search << '\t' << seconds << " s\trecall "
              << hits / static_cast<double>(sample.n_elem) << '\n'
              << std::flush;
  }
}

}  // namespace
}  // namespace gramsmith::detail

int main(int argc, char** argv) {
  using namespace gramsmith;
  if (argc < 3) {
    std::cerr << "usage: gramsmith_neighbors_benchmark FILE SEARCH...\n";
    return 2;
  }
  const Dataset data = read_dataset(argv[1]);
  const std::span searches(argv + 2, argv + argc);
  if (data.is_sparse()) {
    detail::compare(detail::unit_rows(data.sparse_values, detail::term_weights(data.sparse_values)),
                    searches);
  } else {
    detail::compare(learn_metric(data.values).map(data.values), searches);
  }
}
