#pragma once

#include <string>
#include <vector>

#include <gramsmith/experiments/files/bytes.hpp>
#include <gramsmith/framework/pairs.hpp>

namespace gramsmith::detail {

/// The points that a file may name: by their row names if they have any, else from 0.
struct PointIds {
  arma::uword count;
  const std::vector<std::string>& names;
};

/// Two points on each row, and `with_values` a number too. Adds to `notes` what it left out.
std::vector<Entry> read_pairs(const Path& path, const PointIds& points, bool with_values,
                              std::vector<std::string>& notes);

}  // namespace gramsmith::detail
