#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include <boost/container_hash/hash.hpp>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/learners/affinities/copies.hpp>

namespace gramsmith::detail {
namespace {

/// Edges between all the copies of two points grow as the square of their number.
constexpr arma::uword most_points_with_all_edges = 2'000;
constexpr double most_copies_with_edges = 16.0;

/// `row_of` gives a point as a value that can be hashed.
template <class RowOf>
Copies copies_by_value(arma::uword n, const RowOf& row_of) {
  using Row = decltype(row_of(0));
  std::unordered_map<Row, arma::uword, boost::hash<Row>> seen;
  std::vector<arma::uword> originals;
  arma::uvec place(n);
  for (arma::uword point = 0; point < n; ++point) {
    const auto [entry, is_new] = seen.try_emplace(row_of(point), originals.size());
    if (is_new) {
      originals.push_back(point);
    }
    place[point] = entry->second;
  }
  return {arma::uvec(originals), place};
}

/// Zero has one sign here, and NaN equals itself.
std::uint64_t bits_of_cell(double value) { return std::bit_cast<std::uint64_t>(value + 0.0); }

/// The shift brings down the high bits, which are all that small whole numbers have.
std::uint64_t hash_with(std::uint64_t hash, std::uint64_t more) {
  const std::uint64_t product = (hash ^ more ^ (more >> 32)) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 29);
}

/// In a table with open addressing, which needs no allocation for each of millions of points.
template <class AreEqual>
Copies copies_by_hash(const arma::Col<std::uint64_t>& hashes, const AreEqual& are_equal) {
  const arma::uword n = hashes.n_elem;
  std::vector<arma::uword> table(std::bit_ceil(2 * n), n);
  std::vector<arma::uword> originals;
  arma::uvec place(n);
  for (arma::uword point = 0; point < n; ++point) {
    std::size_t slot = hashes[point] % table.size();
    while (table[slot] != n &&
           (hashes[table[slot]] != hashes[point] || !are_equal(table[slot], point))) {
      slot = (slot + 1) % table.size();
    }
    if (table[slot] == n) {
      table[slot] = point;
      place[point] = originals.size();
      originals.push_back(point);
    }
    place[point] = place[table[slot]];
  }
  return {arma::uvec(originals), place};
}

/// The graph of all points before it is made symmetric.
class ChoicesOfCopies {
 public:
  ChoicesOfCopies(const arma::sp_mat& choices, const Copies& copies)
      : choices_(choices), place_(copies.place), counts_(copies.originals.n_elem) {
    for (const arma::uword place : place_) {
      ++counts_[place];
    }
    shares_.zeros(place_.n_elem);
    for (arma::uword point = 0; point < place_.n_elem; ++point) {
      const arma::uword place = place_[point];
      if (place_.n_elem <= most_points_with_all_edges || counts_[place] <= most_copies_with_edges) {
        shares_[point] = 1.0 / counts_[place];
      } else if (copies.originals[place] == point) {
        shares_[point] = 1.0;
      }
    }
    carriers_ = one_entry_a_column(place_, shares_, counts_.n_elem).t();
    // A group of copies that no point chooses is far from all, and as near to itself as can be.
    strengths_ = arma::max(arma::clamp(sums_of_rows(choices), 0.0, 1.0), 1.0 / counts_);
  }

  void operator()(arma::uword point, std::vector<ColumnEntry>& entries) const {
    const arma::uword own = place_[point];
    spread(own, 1.0 - (1.0 / counts_[own]), entries);
    if (shares_[point] == 0.0) {
      // Without a loop, the copies that hang on one could not all have the same row sum.
      entries.push_back({point, 0.5});
      return;
    }
    for (arma::uword k = choices_.col_ptrs[own]; k < choices_.col_ptrs[own + 1]; ++k) {
      const arma::uword chosen = choices_.row_indices[k];
      spread(chosen, counts_[chosen] * choices_.values[k] * strengths_[own] * shares_[point],
             entries);
    }
    std::ranges::sort(entries, {}, &ColumnEntry::row);
  }

 private:
  void spread(arma::uword original, double weight, std::vector<ColumnEntry>& entries) const {
    for (arma::uword k = carriers_.col_ptrs[original]; k < carriers_.col_ptrs[original + 1]; ++k) {
      entries.push_back({carriers_.row_indices[k], weight * carriers_.values[k]});
    }
  }

  const arma::sp_mat& choices_;
  const arma::uvec& place_;
  arma::vec counts_;
  /// Each point's share of its original's edges.
  arma::vec shares_;
  /// The same, in a column for each original.
  arma::sp_mat carriers_;
  arma::vec strengths_;
};

}  // namespace

Copies Copies::among(const arma::uvec& nodes) const {
  return copies_by_value(nodes.n_elem, [&](arma::uword node) { return place[nodes[node]]; });
}

Copies no_copies(arma::uword points) { return {indices_below(points), indices_below(points)}; }

arma::Col<std::uint64_t> row_hashes(const arma::mat& features) {
  arma::Col<std::uint64_t> hashes(features.n_rows);
  for_each_block("comparing the rows", features.n_rows, 2048, [&](auto first, auto end) {
    for (arma::uword column = 0; column < features.n_cols; ++column) {
      for (arma::uword row = first; row < end; ++row) {
        hashes[row] = hash_with(hashes[row] + 1, bits_of_cell(features.at(row, column)));
      }
    }
  });
  return hashes;
}

arma::Col<std::uint64_t> row_hashes(const arma::sp_mat& features) {
  arma::Col<std::uint64_t> hashes(features.n_rows);
  for (auto entry = features.begin(); entry != features.end(); ++entry) {
    std::uint64_t& hash = hashes[entry.row()];
    hash = hash_with(hash_with(hash + 1, entry.col()), bits_of_cell(*entry));
  }
  return hashes;
}

Copies copies_among_rows(const arma::mat& features) {
  return copies_by_hash(row_hashes(features), [&](arma::uword i, arma::uword j) {
    return std::ranges::equal(arma::rowvec(features.row(i)), arma::rowvec(features.row(j)), {},
                              bits_of_cell, bits_of_cell);
  });
}

Copies copies_among_rows(const arma::sp_mat& features) {
  const arma::sp_mat points = features.t();
  const auto of_point = [&](const auto* array, arma::uword point) {
    return std::span(array + points.col_ptrs[point], array + points.col_ptrs[point + 1]);
  };
  return copies_by_hash(row_hashes(features), [&](arma::uword i, arma::uword j) {
    return std::ranges::equal(of_point(points.row_indices, i), of_point(points.row_indices, j)) &&
           std::ranges::equal(of_point(points.values, i), of_point(points.values, j), {},
                              bits_of_cell, bits_of_cell);
  });
}

Copies copies_by_distance(const arma::mat& distances) {
  return copies_by_value(distances.n_rows,
                         [&](arma::uword point) { return distances.col(point).index_min(); });
}

Copies copies_in_kernel(const arma::mat& kernel) {
  return copies_by_value(kernel.n_rows, [&](arma::uword point) {
    const double own = kernel.at(point, point);
    const double rounding = 1e-12 * own;
    for (arma::uword other = 0; own > 0.0 && other < point; ++other) {
      if (std::abs(kernel.at(other, point) - own) <= rounding &&
          std::ranges::equal(kernel.unsafe_col(other), kernel.unsafe_col(point),
                             [&](double a, double b) { return std::abs(a - b) <= rounding; })) {
        return other;
      }
    }
    return point;
  });
}

Copies common_copies(const Copies& one, const Copies& other) {
  return copies_by_value(one.place.n_elem, [&](arma::uword point) {
    return std::pair(one.place[point], other.place[point]);
  });
}

arma::mat rows_at(const arma::mat& features, const arma::uvec& rows) { return features.rows(rows); }

arma::sp_mat rows_at(const arma::sp_mat& features, const arma::uvec& rows) {
  const arma::sp_mat points = features.t();
  const auto list = [&](arma::uword place, auto& entries) {
    for (arma::uword k = points.col_ptrs[rows[place]]; k < points.col_ptrs[rows[place] + 1]; ++k) {
      entries.push_back({points.row_indices[k], points.values[k]});
    }
  };
  return sparse_by_columns("picking rows", arma::size(features.n_cols, rows.n_elem), list).t();
}

arma::sp_mat graph_with_copies(arma::sp_mat choices, const Copies& copies) {
  if (!copies.none()) {
    choices.sync();
    const arma::uword n = copies.place.n_elem;
    choices =
        sparse_by_columns("linking the copies", arma::size(n, n), ChoicesOfCopies(choices, copies));
  }
  return symmetric_part(choices);
}

}  // namespace gramsmith::detail
