#include <algorithm>
#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/framework/linalg/block_products.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/subspace_iteration.hpp>
#include <gramsmith/learners/affinities/principal_axes.hpp>

namespace gramsmith::detail {
namespace {

constexpr int most_subspace_steps = 50;
/// Up to here, forming the scatter matrix costs less than the steps on the points that it saves.
constexpr arma::uword most_columns_in_scatter = 2'000;

arma::mat orthonormal_basis(const arma::mat& span) {
  const SerialBlas serial;
  arma::mat basis;
  arma::mat triangle;
  arma::qr_econ(basis, triangle, span);
  return basis;
}

/// By subspace iteration on a block twice as wide as is wanted.
arma::mat axes_of_scatter(const BlockProduct& times_scatter, arma::SizeMat size, arma::uword most) {
  const arma::uword wanted = std::min(most, size.n_cols);
  const arma::uword width = std::min(2 * wanted, size.n_cols);
  require_bytes(4.0 * sizeof(double) * static_cast<double>(width * (size.n_cols + size.n_rows)),
                concat("the principal axes of ", size.n_cols, " features"));
  arma::mat span = seeded_block(size.n_cols, width);
  double captured = 0.0;
  for (int step = 0;; ++step) {
    const arma::mat basis = orthonormal_basis(span);
    span = times_scatter(basis);
    const SerialBlas serial;
    arma::mat rotation = basis.t() * span;
    const arma::vec variances = decompose_in_place(rotation);
    const double before = std::exchange(captured, arma::accu(variances.tail(wanted)));
    if (width == size.n_cols || step == most_subspace_steps ||
        captured - before <= 1e-8 * captured) {
      const arma::uword real = arma::accu(variances > 1e-14 * variances.max());
      return basis * arma::fliplr(rotation.tail_cols(std::clamp<arma::uword>(real, 1, wanted)));
    }
  }
}

}  // namespace

arma::mat principal_axes(const arma::mat& points, arma::uword most) {
  const arma::mat scatter = points.n_cols <= std::min(points.n_rows, most_columns_in_scatter)
                                ? product_in_blocks(points, Form::transposed, points)
                                : arma::mat();
  const auto times = [&](const arma::mat& basis) {
    return scatter.is_empty() ? product_in_blocks(points, Form::transposed,
                                                  product_in_blocks(points, Form::plain, basis))
                              : product_in_blocks(scatter, Form::plain, basis);
  };
  return axes_of_scatter(times, arma::size(points), most);
}

// Hashed features leave most of their columns empty, and those need no place in the iteration.
arma::mat principal_axes(const arma::sp_mat& points, arma::uword most) {
  const arma::uvec used = arma::find(arma::rowvec(arma::sum(arma::spones(points))));
  if (used.is_empty()) {
    return arma::eye(points.n_cols, 1);
  }
  const arma::sp_mat rows = points * identity_columns(used, points.n_cols);
  const arma::sp_mat columns = rows.t();
  const auto times = [&](const arma::mat& basis) -> arma::mat {
    arma::mat scores = product_in_blocks(basis.t(), columns);
    // The scores then sum to zero, so the mean drops out of the second product.
    scores.each_col() -= arma::vec(arma::mean(scores, 1));
    return product_in_blocks(scores, rows).t();
  };
  const arma::mat found = axes_of_scatter(times, arma::size(rows), most);
  require_bytes(3.0 * sizeof(double) * static_cast<double>(points.n_cols * found.n_cols),
                concat("a metric of ", points.n_cols, " features"));
  arma::mat axes(points.n_cols, found.n_cols);
  axes.rows(used) = found;
  return axes;
}

}  // namespace gramsmith::detail
