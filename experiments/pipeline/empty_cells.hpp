#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/learners/affinities/missing_codes.hpp>

// What --missing fill does to features, in which NaN is an empty cell.
namespace gramsmith::detail {

using Estimates = std::vector<MissingCode>;

/// For the columns with an empty cell or, `for_new_points`, for all. Features that are mostly zero
/// need none. Refuses a column without any value.
Estimates fit_empty_cells(const Dataset& data, bool for_new_points);

/// Returns a warning with their number, if there were any. Refuses a row without any value.
std::optional<std::string> fill_empty_cells(const Estimates& estimates, Dataset& data);

}  // namespace gramsmith::detail
