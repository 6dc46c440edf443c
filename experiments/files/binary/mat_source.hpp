#pragma once

#include <memory>
#include <string>
#include <vector>

#include <gramsmith/experiments/files/binary/mat_values.hpp>

namespace gramsmith::detail {

/// A variable before its values are read.
struct MatOutline {
  std::string name;
  /// Its class and sizes, and those of its first cell. Null if it has none that we read.
  MatVariable variable{};
  /// Of a MATLAB object, such as "categorical".
  std::string object_class{};
};

/// The variables of a MAT file of any version, in matio's form.
class MatSource {
 public:
  MatSource() = default;
  MatSource(const MatSource&) = delete;
  MatSource(MatSource&&) = delete;
  MatSource& operator=(const MatSource&) = delete;
  MatSource& operator=(MatSource&&) = delete;
  virtual ~MatSource() = default;

  [[nodiscard]] virtual std::vector<MatOutline> outlines() const = 0;

  /// With its values. Sizes are checked before anything is allocated for them.
  [[nodiscard]] virtual MatVariable load(const std::string& name) const = 0;
};

/// Versions 4 to 7, through matio.
std::unique_ptr<MatSource> open_mat5(const Path& path);

/// Version 7.3, through HDF5. matio stops at the first variable that it cannot describe, and
/// misreads the class names that hdf5storage writes.
std::unique_ptr<MatSource> open_mat73(const Path& path);

}  // namespace gramsmith::detail
