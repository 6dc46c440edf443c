#include <algorithm>
#include <cstring>

#include <gramsmith/framework/base/thread_pool.hpp>
#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/framework/linalg/sparse_product.hpp>

namespace gramsmith::detail {
namespace {

/// The columns go in panels of this many, with a cache line for each node.
constexpr arma::uword panel_columns = 8;
constexpr arma::uword least_threaded_products = 1'000'000;

/// Left to itself, the compiler keeps the sums in memory.
using HalfPanelRow = double __attribute__((vector_size(panel_columns * sizeof(double) / 2)));

GRAMSMITH_VECTORIZED void multiply_panel(const arma::sp_mat& symmetric, const double* panel,
                                         double* product) {
  constexpr arma::uword half = panel_columns / 2;
  for (arma::uword node = 0; node < symmetric.n_cols; ++node) {
    HalfPanelRow left{};
    HalfPanelRow right{};
    for (arma::uword k = symmetric.col_ptrs[node]; k < symmetric.col_ptrs[node + 1]; ++k) {
      const double* row = panel + (panel_columns * symmetric.row_indices[k]);
      HalfPanelRow other{};
      std::memcpy(&other, row, sizeof other);
      left += symmetric.values[k] * other;
      std::memcpy(&other, row + half, sizeof other);
      right += symmetric.values[k] * other;
    }
    std::memcpy(product + (panel_columns * node), &left, sizeof left);
    std::memcpy(product + (panel_columns * node) + half, &right, sizeof right);
  }
}

}  // namespace

arma::mat symmetric_times(const arma::sp_mat& symmetric, const arma::mat& block) {
  symmetric.sync();
  arma::mat product(arma::size(block), arma::fill::none);
  const bool large = symmetric.n_nonzero * block.n_cols >= least_threaded_products;
  const std::size_t panels = (block.n_cols + panel_columns - 1) / panel_columns;
  ThreadPool pool(large ? std::min(thread_count(), panels) : 1);
  pool.run(panels, [&](std::size_t task, std::size_t /*thread*/) {
    const arma::uword first = task * panel_columns;
    const arma::uword count = std::min(panel_columns, block.n_cols - first);
    arma::mat panel(panel_columns, block.n_rows);
    arma::mat result(arma::size(panel), arma::fill::none);
    for (arma::uword column = 0; column < count; ++column) {
      panel.row(column) = block.col(first + column).t();
    }
    multiply_panel(symmetric, panel.memptr(), result.memptr());
    for (arma::uword column = 0; column < count; ++column) {
      product.col(first + column) = result.row(column).t();
    }
  });
  return product;
}

}  // namespace gramsmith::detail
