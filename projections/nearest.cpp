#include <algorithm>
#include <limits>
#include <utility>

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/projections/nearest.hpp>

namespace gramsmith {
namespace {

using Distances = std::vector<detail::ColumnEntry>;

/// `list_all(i, entries)` adds the distances from point i.
arma::sp_mat nearest_listed(arma::uword n, arma::uword count, const detail::ListColumn& list_all) {
  return detail::sparse_by_columns(
      "finding the nearest", arma::size(n, n), [&](arma::uword i, Distances& entries) {
        list_all(i, entries);
        std::erase_if(entries, [i](const auto& entry) { return entry.row == i; });
        const auto kept = static_cast<std::ptrdiff_t>(std::min<std::size_t>(count, entries.size()));
        std::ranges::partial_sort(entries, entries.begin() + kept, {}, [](const auto& entry) {
          return std::pair(entry.value, entry.row);
        });
        entries.resize(kept);
        std::ranges::sort(entries, {}, &detail::ColumnEntry::row);
        for (detail::ColumnEntry& entry : entries) {
          entry.value = entry.value == 0.0 ? std::numeric_limits<double>::min() : entry.value;
        }
      });
}

}  // namespace

arma::sp_mat Nearest::nearest_in(const arma::mat& distances, arma::uword count) {
  const arma::mat by_rows = distances.t();
  return nearest_listed(distances.n_rows, count, [&](arma::uword i, Distances& entries) {
    for (arma::uword j = 0; j < by_rows.n_rows; ++j) {
      entries.push_back({j, by_rows.at(j, i)});
    }
  });
}

arma::sp_mat Nearest::nearest_in(const arma::sp_mat& distances, arma::uword count) {
  const arma::sp_mat by_rows = distances.t();
  return nearest_listed(distances.n_rows, count, [&](arma::uword i, Distances& entries) {
    for (arma::uword k = by_rows.col_ptrs[i]; k < by_rows.col_ptrs[i + 1]; ++k) {
      entries.push_back({by_rows.row_indices[k], by_rows.values[k]});
    }
  });
}

void Nearest::require_size(arma::uword points) const {
  detail::require_points(listed().n_rows, points, "the list of nearest");
}

}  // namespace gramsmith
