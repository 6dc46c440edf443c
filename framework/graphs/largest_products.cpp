#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include <gramsmith/framework/graphs/largest_products.hpp>
#include <gramsmith/framework/linalg/indices.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword leaf_size = 16;

/// A binary tree over the rows, in which node t has the children 2t and 2t + 1. Each holds the
/// largest entries and the largest length among its rows, which bound any product with them.
class RowTree {
 public:
  explicit RowTree(const arma::mat& factor)
      : order_(indices_below(factor.n_rows)),
        leaves_(std::bit_ceil((factor.n_rows + leaf_size - 1) / leaf_size)),
        tops_(factor.n_cols, 2 * leaves_),
        lengths_(2 * leaves_) {
    // Rows that are large in the same column come together.
    const arma::uvec columns = arma::index_max(factor, 1);
    const arma::vec peaks = arma::max(factor, 1);
    std::ranges::stable_sort(order_, {},
                             [&](arma::uword row) { return std::pair(columns[row], -peaks[row]); });
    rows_.set_size(factor.n_cols, factor.n_rows);
    for (arma::uword place = 0; place < order_.n_elem; ++place) {
      rows_.col(place) = factor.row(order_[place]).t();
      cover(leaves_ + (place / leaf_size), rows_.col(place), arma::norm(rows_.col(place)));
    }
    for (arma::uword node = (2 * leaves_) - 1; node > 1; --node) {
      cover(node / 2, tops_.col(node), lengths_[node]);
    }
  }

  [[nodiscard]] arma::uword row_at(arma::uword place) const { return order_[place]; }

  /// Leaves a heap in `found`, with the least on top.
  void search(arma::uword place, arma::uword count, std::vector<RowProduct>& found) {
    columns_ = arma::find(rows_.col(place));
    entries_ = rows_.unsafe_col(place)(columns_);
    const double length = arma::norm(entries_);
    const auto bounded = [&](arma::uword node) {
      return std::pair(std::min(product_with(tops_.colptr(node)), length * lengths_[node]), node);
    };
    found.clear();
    open_.assign(1, bounded(1));
    while (count > 0 && !open_.empty()) {
      std::ranges::pop_heap(open_);
      const auto [bound, node] = open_.back();
      open_.pop_back();
      if (bound <= (found.size() < count ? 0.0 : found.front().value)) {
        return;
      }
      if (node >= leaves_) {
        search_leaf(node - leaves_, place, count, found);
        continue;
      }
      for (const arma::uword child : {2 * node, (2 * node) + 1}) {
        open_.push_back(bounded(child));
        std::ranges::push_heap(open_);
      }
    }
  }

 private:
  void cover(arma::uword node, const arma::vec& entries, double length) {
    tops_.col(node) = arma::max(tops_.col(node), entries);
    lengths_[node] = std::max(lengths_[node], length);
  }

  [[nodiscard]] double product_with(const double* other) const {
    double sum = 0.0;
    for (arma::uword k = 0; k < columns_.n_elem; ++k) {
      sum += entries_[k] * other[columns_[k]];
    }
    return sum;
  }

  void search_leaf(arma::uword leaf, arma::uword place, arma::uword count,
                   std::vector<RowProduct>& found) const {
    const arma::uword last = std::min((leaf + 1) * leaf_size, order_.n_elem);
    for (arma::uword other = leaf * leaf_size; other < last; ++other) {
      const double value = product_with(rows_.colptr(other));
      if (other == place || value <= (found.size() < count ? 0.0 : found.front().value)) {
        continue;
      }
      if (found.size() == count) {
        std::ranges::pop_heap(found, std::greater(), &RowProduct::value);
        found.pop_back();
      }
      found.push_back({value, order_[other]});
      std::ranges::push_heap(found, std::greater(), &RowProduct::value);
    }
  }

  arma::uvec order_;
  arma::uword leaves_;
  /// A column for each row, in `order_`, and for each node.
  arma::mat rows_;
  arma::mat tops_;
  arma::vec lengths_;
  /// The nonzero entries of the row that is being searched for, and the nodes left to open.
  arma::uvec columns_;
  arma::vec entries_;
  std::vector<std::pair<double, arma::uword>> open_;
};

}  // namespace

void for_largest_products(
    const arma::mat& factor, arma::uword count,
    const std::function<void(arma::uword row, std::span<const RowProduct> largest)>& visit) {
  if (factor.is_empty()) {
    return;
  }
  RowTree tree(factor);
  std::vector<RowProduct> found;
  for (arma::uword place = 0; place < factor.n_rows; ++place) {
    tree.search(place, count, found);
    visit(tree.row_at(place), found);
  }
}

}  // namespace gramsmith::detail
