#pragma once

#include <armadillo>

namespace gramsmith::detail {

/// A weight for each column of wide, sparse features, for use before the rows get unit length. Raw
/// counts get their inverse document frequency, and no column keeps more than a small share of the
/// rows' lengths. It is empty if all weights would be 1, as they are for tf-idf.
arma::rowvec term_weights(const arma::sp_mat& features);

/// Multiplies the columns by `weights`, unless that is empty, and gives each row length 1.
arma::sp_mat unit_rows(const arma::sp_mat& features, const arma::rowvec& weights);

}  // namespace gramsmith::detail
