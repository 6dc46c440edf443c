#include <algorithm>
#include <utility>
#include <vector>

#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/learners/affinities/copies.hpp>
#include <gramsmith/learners/affinities/metric_sample.hpp>

namespace gramsmith::detail {
namespace {

/// Each further copy of a row gets a hash of its own, or all would be taken together.
arma::uvec rows_of_least_hashes(arma::Col<std::uint64_t> hashes, arma::uword count) {
  arma::uvec rows = indices_below(hashes.n_elem);
  const auto hash_of = [&](arma::uword row) { return hashes[row]; };
  std::ranges::sort(rows, {}, hash_of);
  std::uint64_t last = 0;
  std::uint64_t repeats = 0;
  for (const arma::uword row : rows) {
    repeats = std::exchange(last, hashes[row]) == hashes[row] ? repeats + 1 : 0;
    hashes[row] += repeats * 0x9e3779b97f4a7c15;
  }
  std::ranges::partial_sort(rows, rows.begin() + count, {}, hash_of);
  return rows.head(count);
}

}  // namespace

arma::mat metric_sample(const arma::mat& features, arma::uword most) {
  if (features.n_rows <= most) {
    return features;
  }
  const arma::mat sample = features.rows(rows_of_least_hashes(row_hashes(features), most));
  std::vector<arma::uword> rare;
  for (const arma::uword column : arma::uvec(arma::find(arma::range(sample) == 0.0))) {
    const arma::vec offsets = arma::abs(features.col(column) - sample.at(0, column));
    if (const arma::uword row = offsets.index_max();
        offsets[row] > 0.0 && std::ranges::count(rare, row) == 0) {
      rare.push_back(row);
    }
  }
  return arma::join_cols(sample, features.rows(arma::uvec(rare)));
}

arma::sp_mat metric_sample(const arma::sp_mat& features, arma::uword most) {
  return features.n_rows <= most
             ? features
             : rows_at(features, rows_of_least_hashes(row_hashes(features), most));
}

}  // namespace gramsmith::detail
