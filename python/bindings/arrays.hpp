#pragma once

#include <memory>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <utility>

#include <armadillo>

#include <gramsmith/experiments/pipeline/dataset.hpp>

// A matrix crosses as a float64 array or, if sparse, as the tuple (data, indices, indptr, shape) of
// its compressed columns.
namespace gramsmith::detail {

namespace nb = nanobind;

using Grid = nb::ndarray<const double, nb::ndim<2>, nb::device::cpu>;

/// Needs no GIL.
arma::mat copy_grid(const Grid& grid);

/// For a matrix of which only the symmetric part counts. It refers to the array's memory if that is
/// contiguous, in either order.
arma::mat borrow_symmetric(const Grid& grid);

/// Among `distances`, a stored zero is kept.
arma::sp_mat copy_sparse(nb::handle matrix, bool distances = false);
Dataset copy_matrix(nb::handle matrix, bool distances = false);

template <class Vector>
Vector copy_vector(nb::handle array) {
  using Element = typename Vector::elem_type;
  const auto flat = nb::cast<nb::ndarray<const Element, nb::ndim<1>, nb::c_contig>>(array);
  return Vector(flat.data(), flat.size());
}

/// Keeps `owner` alive for as long as an array needs it.
nb::capsule keeper_of(std::shared_ptr<const void> owner);

/// Not a copy: `owner` holds the matrix.
nb::object share_matrix(const arma::mat& matrix, std::shared_ptr<const void> owner);

nb::object export_matrix(arma::mat matrix);
nb::object export_matrix(const arma::sp_mat& matrix);

template <class Element>
nb::object export_vector(arma::Col<Element> vector) {
  const auto held = std::make_shared<arma::Col<Element>>(std::move(vector));
  return nb::cast(nb::ndarray<nb::numpy, Element>(held->memptr(), {held->n_elem}, keeper_of(held)));
}

}  // namespace gramsmith::detail
