#include <algorithm>
#include <faiss/Clustering.h>
#include <faiss/IndexFlat.h>
#include <faiss/utils/distances.h>
#include <vector>

#include <boost/core/noncopyable.hpp>

#include <gramsmith/learners/neighbors/quantizer.hpp>

// Not every compiler comes with omp.h.
extern "C" int omp_get_max_threads();
extern "C" void omp_set_num_threads(int threads);

// The only source of the target gramsmith::faiss.
namespace gramsmith::detail {
namespace {

/// OpenMP's threads would compete with the pool's. Each thread has a count of its own.
class SerialOpenMp : boost::noncopyable {
 public:
  SerialOpenMp() { omp_set_num_threads(1); }
  ~SerialOpenMp() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

void move_centers_by_faiss(Patch<const float> points, Patch<float> centers) {
  const SerialOpenMp serial;
  const auto dimensions = static_cast<int>(points.rows);
  faiss::Clustering kmeans(dimensions, static_cast<int>(centers.columns));
  kmeans.niter = 1;
  // The caller has drawn the sample.
  kmeans.min_points_per_centroid = 1;
  kmeans.max_points_per_centroid = static_cast<int>(points.columns / centers.columns) + 1;
  kmeans.centroids.assign(centers.data, centers.column(centers.columns));
  faiss::IndexFlatL2 index(dimensions);
  kmeans.train(static_cast<std::int64_t>(points.columns), points.data, index);
  std::ranges::copy(kmeans.centroids, centers.data);
}

void find_cells_by_faiss(Patch<const float> points, Patch<const float> centers,
                         Patch<std::int64_t> cells) {
  const SerialOpenMp serial;
  std::vector<float> squares(cells.rows * cells.columns);
  faiss::float_maxheap_array_t nearest{cells.columns, cells.rows, cells.data, squares.data()};
  faiss::knn_L2sqr(points.data, centers.data, points.rows, points.columns, centers.columns,
                   &nearest);
}

}  // namespace

extern "C" const Quantizer* gramsmith_faiss_quantizer() {
  static constexpr Quantizer quantizer{move_centers_by_faiss, find_cells_by_faiss};
  return &quantizer;
}

}  // namespace gramsmith::detail
