#pragma once

#include <memory>
#include <string>
#include <vector>

#include <gramsmith/experiments/files/dataset.hpp>

namespace gramsmith::detail {

/// A variable of a MAT file, before its values are read.
struct Listing {
  enum class Shape : unsigned char { matrix, vector, stack, cells, unreadable };

  std::string name;
  Shape shape = Shape::unreadable;
  /// "X (3 by 2)"
  std::string description;
};

/// The real numeric variables of a MAT file, through matio.
class MatFile {
 public:
  explicit MatFile(const Path& path);

  [[nodiscard]] const std::vector<Listing>& listings() const { return listings_; }

  /// A matrix or a vector; the slices of a stack; or the matrices in a row or column of cells.
  [[nodiscard]] Datasets read(const Listing& listing) const;

 private:
  std::shared_ptr<void> file_;
  std::vector<Listing> listings_;
};

}  // namespace gramsmith::detail
