#pragma once

#include <gramsmith/experiments/trials/data_spec.hpp>

namespace gramsmith::detail {

/// The same rows of features, or the same rows and columns of any other kind, in that order.
Dataset rows_of_view(const Dataset& data, DataKind kind, const arma::uvec& rows);

/// The data of these points alone. They must ascend.
DataSpec subsample_of(const DataSpec& data, const arma::uvec& kept);

}  // namespace gramsmith::detail
