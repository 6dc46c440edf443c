#include <algorithm>
#include <cmath>

#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/affinities/term_weights.hpp>

namespace gramsmith::detail {
namespace {

/// Of the rows' squared lengths. The heaviest word of a tf-idf matrix has about a hundredth.
constexpr double largest_column_share = 0.03;
/// Where few columns are in use, the limit is this many equal shares.
constexpr double most_equal_shares = 3.0;
/// A column that fills its rows shows how far it must shrink only as it does.
constexpr int most_capping_rounds = 30;

bool holds_raw_counts(const arma::sp_mat& features) {
  const arma::vec entries = arma::nonzeros(features);
  return arma::any(entries > 1.0) && arma::all(entries > 0.0 && entries == arma::floor(entries));
}

}  // namespace

arma::rowvec term_weights(const arma::sp_mat& features) {
  const arma::rowvec documents(arma::sum(arma::spones(features)));
  arma::rowvec weights(features.n_cols, arma::fill::ones);
  if (holds_raw_counts(features)) {
    weights = arma::log((static_cast<double>(features.n_rows) + 1.0) / (documents + 0.5));
  }
  const auto used = static_cast<double>(arma::accu(documents > 0.0));
  const double limit = std::max(largest_column_share, most_equal_shares / std::max(used, 1.0));
  for (int round = 0; round < most_capping_rounds; ++round) {
    const arma::rowvec squares(arma::sum(arma::square(unit_rows(features, weights))));
    const double allowed = limit * arma::accu(squares);
    const arma::uvec heavy = arma::find(squares > 1.1 * allowed);
    if (heavy.is_empty()) {
      break;
    }
    weights(heavy) %= arma::sqrt(allowed / squares(heavy));
  }
  return arma::all(weights == 1.0) ? arma::rowvec() : weights;
}

arma::sp_mat unit_rows(const arma::sp_mat& features, const arma::rowvec& weights) {
  const arma::sp_mat weighted =
      with_entries(features, [&](arma::uword /*row*/, arma::uword column, double value) {
        return weights.is_empty() ? value : value * weights[column];
      });
  return arma::normalise(arma::sp_mat(weighted.t())).t();
}

}  // namespace gramsmith::detail
