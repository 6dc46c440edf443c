#include <nanobind/stl/pair.h>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/maps/diagonal_map.hpp>
#include <gramsmith/framework/maps/identity_map.hpp>
#include <gramsmith/framework/maps/inner_map.hpp>
#include <gramsmith/framework/maps/laplacian_map.hpp>
#include <gramsmith/framework/maps/mask_map.hpp>
#include <gramsmith/framework/maps/pair_distance_map.hpp>
#include <gramsmith/framework/maps/product_map.hpp>
#include <gramsmith/framework/maps/row_sum_map.hpp>
#include <gramsmith/framework/maps/total_map.hpp>

#include "bindings.hpp"

// Linear maps: the built-in ones, sparse matrices, and those written in Python.
namespace gramsmith::detail {
namespace {

/// A sparse matrix that takes the n² entries of G to those of the image, row by row.
class SparseMap {
 public:
  static constexpr std::string_view name = "sparse-map";

  SparseMap(nb::handle transposed, arma::uword rows, arma::uword columns)
      : transposed_(std::make_shared<const arma::sp_mat>(copy_sparse(transposed))),
        rows_(rows),
        columns_(columns) {
    require_finite(*transposed_, "the matrix of a map");
  }

  [[nodiscard]] arma::mat apply(const arma::mat& graph) const {
    if (graph.n_elem != transposed_->n_rows) {
      reject("the matrix of a map needs a column for each of the ", graph.n_elem,
             " entries of the graph, but has ", transposed_->n_rows);
    }
    const arma::mat by_rows = graph.t();
    arma::mat image(columns_, rows_);
    for_each_coefficient([&](arma::uword output, arma::uword entry, double coefficient) {
      image[output] += coefficient * by_rows[entry];
    });
    return image.t();
  }

  [[nodiscard]] arma::mat adjoint(const arma::mat& image, arma::uword n) const {
    const arma::mat by_rows = image.t();
    arma::mat sum(n, n);
    for_each_coefficient([&](arma::uword output, arma::uword entry, double coefficient) {
      sum[entry] += coefficient * by_rows[output];
    });
    return sum.t();
  }

 private:
  void for_each_coefficient(const auto& visit) const {
    const arma::sp_mat& matrix = *transposed_;
    for (arma::uword output = 0; output < matrix.n_cols; ++output) {
      for (arma::uword k = matrix.col_ptrs[output]; k < matrix.col_ptrs[output + 1]; ++k) {
        visit(output, matrix.row_indices[k], matrix.values[k]);
      }
    }
  }

  std::shared_ptr<const arma::sp_mat> transposed_;
  arma::uword rows_;
  arma::uword columns_;
};

/// The functions are borrowed, and check their own results.
AnyMap python_map(const std::string& name, nb::handle apply, nb::handle adjoint) {
  return {name, MapKind::other,
          [apply](const arma::mat& graph) {
            const nb::gil_scoped_acquire calling;
            return copy_grid(nb::cast<Grid>(apply(export_matrix(graph))));
          },
          [adjoint](const arma::mat& image, arma::uword n) {
            const nb::gil_scoped_acquire calling;
            return copy_grid(nb::cast<Grid>(adjoint(export_matrix(image), n)));
          }};
}

template <class Map>
AnyMap plain_map() {
  return erase_map(Map{});
}

template <class Map>
AnyMap map_of_matrix(const Grid& matrix) {
  return erase_map(Map(copy_grid(matrix)));
}

}  // namespace

void bind_maps(nb::module_& module) {
  nb::class_<AnyMap>(module, "Map")
      .def_ro("name", &AnyMap::name)
      .def("image_shape",
           [](const AnyMap& map, arma::uword n) {
             const arma::mat image = map.apply(arma::mat(n, n));
             return std::pair(image.n_rows, image.n_cols);
           })
      .def_static("identity", plain_map<IdentityMap>)
      .def_static("diagonal", plain_map<DiagonalMap>)
      .def_static("row_sums", plain_map<RowSumMap>)
      .def_static("total", plain_map<TotalMap>)
      .def_static("laplacian", plain_map<LaplacianMap>)
      .def_static("mask", map_of_matrix<MaskMap>)
      .def_static("inner", map_of_matrix<InnerMap>)
      .def_static("product", map_of_matrix<ProductMap>)
      .def_static(
          "pair_distances",
          [](std::vector<Pair> pairs) { return erase_map(PairDistanceMap(std::move(pairs))); })
      .def_static("sparse",
                  [](nb::handle transposed, arma::uword rows, arma::uword columns) {
                    return erase_map(SparseMap(transposed, rows, columns));
                  })
      .def_static("python", python_map, nb::keep_alive<0, 2>(), nb::keep_alive<0, 3>());
}

}  // namespace gramsmith::detail
