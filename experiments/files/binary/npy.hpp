#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// A NumPy array of real numbers or text, in either order and endianness. The bytes must outlive
/// it, and need hold only the header until values are asked for.
class NpyArray {
 public:
  explicit NpyArray(std::string_view bytes);

  [[nodiscard]] const std::vector<std::uint64_t>& shape() const { return shape_; }
  [[nodiscard]] bool is_text() const { return type_[1] == 'U' || type_[1] == 'S'; }

  /// Of up to two dimensions. A vector is one column.
  [[nodiscard]] arma::mat matrix() const;

  /// The same, or the kernels or images of three dimensions.
  [[nodiscard]] Datasets matrices(std::optional<DataKind> kind = std::nullopt) const;

  /// All values in C order. There may be none.
  [[nodiscard]] arma::vec flat() const;

  /// A vector of text, or of numbers as text.
  [[nodiscard]] Texts texts() const;

 private:
  /// The number of values, once it has checked that they are all there and fit in memory.
  [[nodiscard]] std::uint64_t checked_count() const;
  void decode(bool by_columns, double* values) const;

  std::string type_;
  std::uint64_t item_size_ = 0;
  bool swapped_ = false;
  bool by_columns_ = false;
  std::vector<std::uint64_t> shape_;
  std::string_view data_;
};

/// The bytes before the values of an array in Fortran order. `type` is like "f8".
std::string npy_header(const std::string& type, const std::vector<std::uint64_t>& sizes);

/// A whole file with a vector of text.
std::string npy_of_texts(const Texts& texts);

void write_npy(std::ostream& stream, const arma::mat& matrix);

}  // namespace gramsmith::detail
