#include <algorithm>
#include <numeric>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword columns_in_block = 1024;
/// A transposition writes to this many columns at a time, which stay in the cache.
constexpr arma::uword rows_in_band = 4096;

/// Its arrays are to be filled. `starts` has one more entry than there are columns.
arma::sp_mat with_room(arma::uword rows, const std::vector<arma::uword>& starts) {
  arma::sp_mat matrix;
  matrix.reserve(rows, starts.size() - 1, starts.back());
  std::ranges::copy(starts, arma::access::rwp(matrix.col_ptrs));
  return matrix;
}

void store_entry(arma::sp_mat& matrix, arma::uword place, ColumnEntry entry) {
  arma::access::rw(matrix.row_indices[place]) = entry.row;
  arma::access::rw(matrix.values[place]) = entry.value;
}

/// In two passes: the entries go to their band of rows, and then each band is sorted. One pass
/// would miss the cache for each entry.
arma::sp_mat transposed_by_bands(const arma::sp_mat& matrix) {
  LongStep step("making the graph symmetric", 2 * matrix.n_cols);
  std::vector<arma::uword> band_starts(((matrix.n_rows + rows_in_band - 1) / rows_in_band) + 1);
  for (arma::uword k = 0; k < matrix.n_nonzero; ++k) {
    ++band_starts[(matrix.row_indices[k] / rows_in_band) + 1];
  }
  std::partial_sum(band_starts.begin(), band_starts.end(), band_starts.begin());
  arma::sp_mat transposed =
      with_room(matrix.n_cols, std::vector(matrix.n_rows + 1, matrix.n_nonzero));
  std::vector<arma::uword> next = band_starts;
  for (arma::uword column = 0; column < matrix.n_cols; ++column) {
    for (arma::uword k = matrix.col_ptrs[column]; k < matrix.col_ptrs[column + 1]; ++k) {
      const arma::uword row = matrix.row_indices[k];
      store_entry(transposed, next[row / rows_in_band]++,
                  {(column * rows_in_band) + (row % rows_in_band), matrix.values[k]});
    }
    step.advance();
  }
  for_each_block(step, matrix.n_rows, rows_in_band, [&](std::size_t first, std::size_t end) {
    std::vector<arma::uword> places(rows_in_band);
    std::vector<ColumnEntry> band;
    const arma::uword start = band_starts[first / rows_in_band];
    for (arma::uword k = start; k < band_starts[(first / rows_in_band) + 1]; ++k) {
      band.push_back({transposed.row_indices[k], transposed.values[k]});
      ++places[band.back().row % rows_in_band];
    }
    std::exclusive_scan(places.begin(), places.end(), places.begin(), start);
    std::copy_n(places.begin(), end - first, arma::access::rwp(transposed.col_ptrs) + first);
    for (const auto& [both, value] : band) {
      store_entry(transposed, places[both % rows_in_band]++, {both / rows_in_band, value});
    }
  });
  return transposed;
}

}  // namespace

arma::sp_mat sparse_by_columns(std::string_view name, arma::SizeMat size, const ListColumn& list) {
  LongStep step(name, 2 * size.n_cols);
  const auto for_each_list = [&](const auto& use) {
    for_each_block(step, size.n_cols, columns_in_block, [&](std::size_t first, std::size_t end) {
      std::vector<ColumnEntry> entries;
      for (arma::uword column = first; column < end; ++column) {
        entries.clear();
        list(column, entries);
        std::erase_if(entries, [](const ColumnEntry& entry) { return entry.value == 0.0; });
        use(column, entries);
      }
    });
  };
  std::vector<arma::uword> starts(size.n_cols + 1);
  for_each_list(
      [&](arma::uword column, const auto& entries) { starts[column + 1] = entries.size(); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  arma::sp_mat matrix = with_room(size.n_rows, starts);
  for_each_list([&](arma::uword column, const auto& entries) {
    for (std::size_t place = 0; place < entries.size(); ++place) {
      store_entry(matrix, starts[column] + place, entries[place]);
    }
  });
  return matrix;
}

arma::vec sums_of_rows(const arma::sp_mat& matrix) {
  matrix.sync();
  arma::vec sums(matrix.n_rows);
  for (arma::uword k = 0; k < matrix.n_nonzero; ++k) {
    sums[matrix.row_indices[k]] += matrix.values[k];
  }
  return sums;
}

arma::sp_mat weighted_sum(double a, const arma::sp_mat& one, double b, const arma::sp_mat& other) {
  one.sync();
  other.sync();
  return sparse_by_columns(
      "joining the edges", arma::size(one), [&](arma::uword column, auto& entries) {
        arma::uword i = one.col_ptrs[column];
        arma::uword j = other.col_ptrs[column];
        const arma::uword i_end = one.col_ptrs[column + 1];
        const arma::uword j_end = other.col_ptrs[column + 1];
        while (i < i_end || j < j_end) {
          const arma::uword i_row = i < i_end ? one.row_indices[i] : one.n_rows;
          const arma::uword j_row = j < j_end ? other.row_indices[j] : one.n_rows;
          const double first = i_row <= j_row ? a * one.values[i++] : 0.0;
          const double second = j_row <= i_row ? b * other.values[j++] : 0.0;
          entries.push_back({std::min(i_row, j_row), first + second});
        }
      });
}

arma::sp_mat symmetric_part(const arma::sp_mat& square) {
  square.sync();
  return weighted_sum(0.5, square, 0.5, transposed_by_bands(square));
}

}  // namespace gramsmith::detail
