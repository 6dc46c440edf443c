#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// A variable of a file, before its values are read.
struct Listing {
  enum class Shape : unsigned char { matrix, vector, stack, cells, texts, object, unreadable };

  std::string name;
  Shape shape = Shape::unreadable;
  /// "3 by 2"
  std::string size = "not a real matrix";
  /// For NAME{2}: the matrix that is wanted, from 0. The others are read only if they can be.
  std::optional<std::size_t> picked{};
};

/// A file of named arrays.
class VariableFile {
 public:
  virtual ~VariableFile() = default;

  [[nodiscard]] const std::vector<Listing>& listings() const { return listings_; }

  /// A matrix or a vector; those of a stack; or the matrices in a row or column of cells.
  [[nodiscard]] virtual Datasets read(const Listing& listing,
                                      std::optional<DataKind> kind) const = 0;

  [[nodiscard]] virtual Texts read_texts(const Listing& listing) const = 0;

 protected:
  void add(Listing listing) { listings_.push_back(std::move(listing)); }

 private:
  std::vector<Listing> listings_;
};

}  // namespace gramsmith::detail
