#include "arrays.hpp"

#include <nanobind/stl/pair.h>

#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>

namespace gramsmith::detail {

arma::mat copy_grid(const Grid& grid) {
  if (grid.size() > 0) {
    require_dense(grid.shape(0), grid.shape(1), 1, 1.0);
  }
  const auto entries = grid.view();
  arma::mat matrix(grid.shape(0), grid.shape(1), arma::fill::none);
  // A band of rows stays in the cache, whatever the array's order.
  constexpr arma::uword band = 64;
  for (arma::uword top = 0; top < matrix.n_rows; top += band) {
    for (arma::uword j = 0; j < matrix.n_cols; ++j) {
      for (arma::uword i = top; i < std::min(top + band, matrix.n_rows); ++i) {
        matrix.at(i, j) = entries(i, j);
      }
    }
  }
  return matrix;
}

arma::mat borrow_symmetric(const Grid& grid) {
  const arma::uword n = grid.shape(0);
  const auto [least, most] = std::minmax({grid.stride(0), grid.stride(1)});
  if (grid.shape(1) == n && least == 1 && std::cmp_equal(most, n)) {
    arma::mat view(const_cast<double*>(grid.data()), n, n, false);
    // The message on a bad entry must name its true row and column.
    if (n > max_points || view.is_finite()) {
      return view;
    }
  }
  return copy_grid(grid);
}

arma::sp_mat copy_sparse(nb::handle matrix, bool distances) {
  const auto parts = nb::cast<nb::tuple>(matrix);
  const auto [rows, columns] = nb::cast<std::pair<arma::uword, arma::uword>>(parts[3]);
  auto values = copy_vector<arma::vec>(parts[0]);
  if (distances) {
    values.replace(0.0, stored_zero);
  }
  arma::sp_mat sparse(copy_vector<arma::uvec>(parts[1]), copy_vector<arma::uvec>(parts[2]), values,
                      rows, columns);
  // Armadillo counts a stored zero as an edge.
  sparse.remove_zeros();
  return sparse;
}

Dataset copy_matrix(nb::handle matrix, bool distances) {
  if (nb::isinstance<nb::tuple>(matrix)) {
    return {.sparse_values = copy_sparse(matrix, distances)};
  }
  return {.values = copy_grid(nb::cast<Grid>(matrix))};
}

nb::capsule keeper_of(std::shared_ptr<const void> owner) {
  using Owner = std::shared_ptr<const void>;
  return {new Owner(std::move(owner)),
          [](void* held) noexcept { delete static_cast<Owner*>(held); }};
}

nb::object share_matrix(const arma::mat& matrix, std::shared_ptr<const void> owner) {
  return nb::cast(nb::ndarray<nb::numpy, double, nb::f_contig>(const_cast<double*>(matrix.memptr()),
                                                               {matrix.n_rows, matrix.n_cols},
                                                               keeper_of(std::move(owner))));
}

nb::object export_matrix(arma::mat matrix) {
  const auto held = std::make_shared<const arma::mat>(std::move(matrix));
  return share_matrix(*held, held);
}

nb::object export_matrix(const arma::sp_mat& matrix) {
  matrix.sync();
  return nb::make_tuple(export_vector(arma::vec(matrix.values, matrix.n_nonzero)),
                        export_vector(arma::uvec(matrix.row_indices, matrix.n_nonzero)),
                        export_vector(arma::uvec(matrix.col_ptrs, matrix.n_cols + 1)),
                        nb::make_tuple(matrix.n_rows, matrix.n_cols));
}

}  // namespace gramsmith::detail
