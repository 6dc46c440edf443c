#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <vector>

#include <gramsmith/framework/base/padded_rows.hpp>
#include <gramsmith/framework/base/thread_pool.hpp>
#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/framework/linalg/sparse_product.hpp>

namespace gramsmith::detail {
namespace {

/// A node's numbers fill whole cache lines of this many.
constexpr std::size_t line_columns = 8;
/// The sums of more would not stay in the registers.
constexpr std::size_t most_lines_at_once = 5;
constexpr std::size_t nodes_in_task = 1'024;
constexpr arma::uword least_threaded_products = 1'000'000;

/// Left to itself, the compiler keeps the sums in memory.
using HalfLine = double __attribute__((vector_size(line_columns * sizeof(double) / 2)));

/// Some columns of the block, where row `places[i]` is that of node i.
struct OrderedRows {
  const PaddedRows<double>& rows;
  const std::uint32_t* places;
};

template <std::size_t Lines>
[[gnu::always_inline]] inline void multiply_node(const arma::sp_mat& symmetric, OrderedRows block,
                                                 arma::uword node, double* product) {
  std::array<HalfLine, 2 * Lines> sums{};
  for (arma::uword k = symmetric.col_ptrs[node]; k < symmetric.col_ptrs[node + 1]; ++k) {
    const double* row = block.rows[block.places[symmetric.row_indices[k]]];
#pragma GCC unroll 10
    for (std::size_t half = 0; half < sums.size(); ++half) {
      HalfLine other{};
      std::memcpy(&other, row + (half * line_columns / 2), sizeof other);
      sums[half] += symmetric.values[k] * other;
    }
  }
#pragma GCC unroll 10
  for (std::size_t half = 0; half < sums.size(); ++half) {
    const HalfLine sum = sums[half];
    std::memcpy(product + (half * line_columns / 2), &sum, sizeof sum);
  }
}

GRAMSMITH_VECTORIZED void multiply_nodes(const arma::sp_mat& symmetric, OrderedRows block,
                                         std::span<const std::uint32_t> nodes, double* product) {
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    const std::uint32_t node = nodes[place];
    // In a new order the columns are read at random, which the processor does not foresee.
    const std::uint32_t next = nodes[std::min(place + 2, nodes.size() - 1)];
    for (arma::uword k = symmetric.col_ptrs[next]; k < symmetric.col_ptrs[next + 1]; k += 8) {
      __builtin_prefetch(symmetric.row_indices + k);
      __builtin_prefetch(symmetric.values + k);
    }
    switch (block.rows.stride() / line_columns) {
      case 1:
        multiply_node<1>(symmetric, block, node, product);
        break;
      case 2:
        multiply_node<2>(symmetric, block, node, product);
        break;
      case 3:
        multiply_node<3>(symmetric, block, node, product);
        break;
      case 4:
        multiply_node<4>(symmetric, block, node, product);
        break;
      default:
        multiply_node<most_lines_at_once>(symmetric, block, node, product);
    }
    product += block.rows.stride();
  }
}

}  // namespace

arma::mat symmetric_times(const arma::sp_mat& symmetric, const arma::mat& block,
                          std::span<const std::uint32_t> order) {
  symmetric.sync();
  const std::size_t n = block.n_rows;
  std::vector<std::uint32_t> places(n);
  std::iota(places.begin(), places.end(), 0);
  for (std::uint32_t place = 0; place < order.size(); ++place) {
    places[order[place]] = place;
  }
  order = order.empty() ? places : order;

  const std::size_t tasks = (n + nodes_in_task - 1) / nodes_in_task;
  const bool large = symmetric.n_nonzero * block.n_cols >= least_threaded_products;
  ThreadPool pool(large ? std::min(thread_count(), tasks) : 1);
  const auto for_each_run = [&](const auto& work) {
    pool.run(tasks, [&](std::size_t task, std::size_t /*thread*/) {
      work(task * nodes_in_task, std::min((task + 1) * nodes_in_task, n));
    });
  };

  arma::mat product(arma::size(block), arma::fill::none);
  constexpr arma::uword widest = most_lines_at_once * line_columns;
  for (arma::uword first = 0; first < block.n_cols; first += widest) {
    const arma::uword count = std::min(widest, block.n_cols - first);
    PaddedRows<double> given(n, count, line_columns);
    PaddedRows<double> found(n, count, line_columns);
    for_each_run([&](std::size_t begin, std::size_t end) {
      for (std::size_t node = begin; node < end; ++node) {
        for (arma::uword column = 0; column < count; ++column) {
          given[places[node]][column] = block.at(node, first + column);
        }
      }
    });
    for_each_run([&](std::size_t begin, std::size_t end) {
      multiply_nodes(symmetric, {given, places.data()}, order.subspan(begin, end - begin),
                     found[begin]);
    });
    for_each_run([&](std::size_t begin, std::size_t end) {
      for (std::size_t node = begin; node < end; ++node) {
        for (arma::uword column = 0; column < count; ++column) {
          product.at(node, first + column) = found[places[node]][column];
        }
      }
    });
  }
  return product;
}

}  // namespace gramsmith::detail
