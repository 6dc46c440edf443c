#pragma once

#include <functional>

#include <armadillo>

#include <gramsmith/framework/model/entry_bounds.hpp>

namespace gramsmith::detail {

/// For each of the problem's sets, the norm of what its bounds cut off a matrix, which is its
/// multiplier up to a factor. A cut that several sets would make goes to the one that cuts most in
/// all, so a set that another implies gets none. `column` gives the matrix's column from the
/// diagonal down.
arma::vec entry_multiplier_norms(const Problem& problem, EntryBounds& bounds, arma::uword n,
                                 const std::function<const double*(arma::uword)>& column);

}  // namespace gramsmith::detail
