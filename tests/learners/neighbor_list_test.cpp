#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/learners/affinities/affinity.hpp>
#include <gramsmith/learners/affinities/entropic_affinity.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>

#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

/// Each row has the point itself and its `count` nearest, as KNeighborsTransformer lists them.
arma::sp_mat list_of_nearest(const arma::mat& distances, arma::uword count) {
  arma::sp_mat list(arma::size(distances));
  for (arma::uword point = 0; point < distances.n_rows; ++point) {
    const arma::uvec order = arma::stable_sort_index(distances.col(point));
    for (arma::uword rank = 0; rank <= count; ++rank) {
      list(point, order[rank]) = std::max(distances(point, order[rank]), stored_zero);
    }
  }
  return list;
}

TEST_CASE("a list that is long enough gives the graph of all distances, copies included") {
  arma::mat points = detail::blobs(80, 3, 2.0, 1).features;
  points.rows(arma::uvec{5, 9, 70}) = arma::repmat(points.row(2), 3, 1);
  const arma::mat distances = pairwise_distances(points);
  const arma::sp_mat list = list_of_nearest(distances, 20);
  CHECK(relative_error(arma::mat(KnnAffinity{}.sparse_from_neighbors(list)),
                       KnnAffinity{}.from_distances(distances)) < 1e-12);
  const EntropicAffinity entropic{4};
  CHECK(relative_error(arma::mat(entropic.sparse_from_neighbors(list)),
                       arma::mat(entropic.sparse_from_distances(distances))) < 1e-9);
}

TEST_CASE("a pair that is not listed has no edge, and a point may have no neighbour") {
  const arma::sp_mat list(arma::mat{{0, 1, 0, 0}, {1, 0, 0, 0}, {0, 4, 0, 0}, {0, 0, 0, 0}});
  const double near = std::exp(-1.0 / (2 * 2.5 * 2.5));
  const double far = std::exp(-16.0 / (2 * 2.5 * 2.5));
  const arma::mat expected{{1, near, 0, 0}, {near, 1, far, 0}, {0, far, 1, 0}, {0, 0, 0, 1}};
  CHECK(relative_error(GaussianAffinity{}.from_neighbors(list), expected) < 1e-14);
  for (const arma::sp_mat& graph : {KnnAffinity{}.sparse_from_neighbors(list),
                                    EntropicAffinity{}.sparse_from_neighbors(list)}) {
    arma::mat edges(arma::spones(graph));
    edges.diag().ones();
    CHECK(identical(edges, arma::sign(expected)));
  }
  CHECK_REJECTS(KnnAffinity{}.sparse_from_neighbors(-list), "nonnegative");
}

}  // namespace
}  // namespace gramsmith::test
