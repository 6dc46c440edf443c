#pragma once

#include <deque>
#include <string>

#include <gramsmith/experiments/pipeline/dataset.hpp>

namespace gramsmith::detail {

/// One of the matrices that describe the points.
struct View {
  /// For messages: its file, and its place there if the file holds several.
  std::string source;
  /// For results: as short as tells it from the others.
  std::string name;
  Dataset data;
};

}  // namespace gramsmith::detail
