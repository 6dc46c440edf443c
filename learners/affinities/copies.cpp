#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>
#include <vector>

#include <boost/container_hash/hash.hpp>

#include <gramsmith/framework/linalg/indices.hpp>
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

arma::sp_mat diagonal_of(const arma::vec& entries) {
  return one_entry_a_column(indices_below(entries.n_elem), entries, entries.n_elem);
}

/// Column g shares 1 among the copies that carry the edges of original g.
arma::sp_mat carriers_of(const Copies& copies, const arma::vec& counts) {
  const arma::uword n = copies.place.n_elem;
  arma::vec shares(n);
  for (arma::uword point = 0; point < n; ++point) {
    const arma::uword place = copies.place[point];
    if (n <= most_points_with_all_edges || counts[place] <= most_copies_with_edges) {
      shares[point] = 1.0 / counts[place];
    } else if (copies.originals[place] == point) {
      shares[point] = 1.0;
    }
  }
  return one_entry_a_column(copies.place, shares, counts.n_elem).t();
}

}  // namespace

Copies Copies::among(const arma::uvec& nodes) const {
  return copies_by_value(nodes.n_elem, [&](arma::uword node) { return place[nodes[node]]; });
}

Copies no_copies(arma::uword points) { return {indices_below(points), indices_below(points)}; }

Copies copies_among_rows(const arma::mat& features) {
  return copies_by_value(features.n_rows, [&](arma::uword point) {
    return arma::conv_to<std::vector<double>>::from(features.row(point));
  });
}

Copies copies_among_rows(const arma::sp_mat& features) {
  const arma::sp_mat columns = features.t();
  return copies_by_value(features.n_rows, [&](arma::uword point) {
    std::vector<std::pair<arma::uword, double>> entries;
    for (arma::uword k = columns.col_ptrs[point]; k < columns.col_ptrs[point + 1]; ++k) {
      entries.emplace_back(columns.row_indices[k], columns.values[k]);
    }
    return entries;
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

arma::mat without_copies(const arma::mat& features, const Copies& copies) {
  return features.rows(copies.originals);
}

arma::sp_mat without_copies(const arma::sp_mat& features, const Copies& copies) {
  return identity_columns(copies.originals, features.n_rows).t() * features;
}

arma::sp_mat graph_with_copies(const arma::sp_mat& choices, const Copies& copies) {
  if (copies.none()) {
    return (choices + choices.t()) / 2;
  }
  arma::vec counts(copies.originals.n_elem);
  for (const arma::uword place : copies.place) {
    ++counts[place];
  }
  const arma::sp_mat carriers = carriers_of(copies, counts);
  // A group of copies that no point chooses is far from all, and as near to itself as can be.
  const arma::vec chosen = arma::clamp(choices * arma::ones(counts.n_elem), 0.0, 1.0);
  const arma::sp_mat between =
      diagonal_of(counts) * choices * diagonal_of(arma::max(chosen, 1.0 / counts));
  const arma::sp_mat within =
      one_entry_a_column(copies.place, 1.0 - 1.0 / counts(copies.place), counts.n_elem);
  arma::sp_mat all = carriers * (between * carriers.t() + within);
  // Without a loop, the copies that hang on one could not all have the same row sum.
  all += diagonal_of(0.5 * arma::conv_to<arma::vec>::from(carriers * counts == 0.0));
  return (all + all.t()) / 2;
}

}  // namespace gramsmith::detail
