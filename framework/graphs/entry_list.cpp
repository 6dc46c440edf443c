#include <gramsmith/framework/graphs/entry_list.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>

namespace gramsmith::detail {

void EntryList::list(const arma::sp_mat& rows) {
  rows.sync();
  rows_ = std::make_shared<const arma::sp_mat>(sparse_by_columns(
      "listing edges", arma::size(rows), [&](arma::uword i, std::vector<ColumnEntry>& entries) {
        for (arma::uword k = rows.col_ptrs[i]; k < rows.col_ptrs[i + 1]; ++k) {
          if (rows.row_indices[k] != i) {
            entries.push_back({rows.row_indices[k], 1.0});
          }
        }
        if (entries.empty()) {
          entries.push_back({i, 1.0});
        }
      }));
}

}  // namespace gramsmith::detail
