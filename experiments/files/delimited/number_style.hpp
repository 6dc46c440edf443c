#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {

/// Reads the numbers of one file, which has one decimal mark. The other mark stands between
/// thousands only if a cell such as "1.234,5", or the user, says so.
class NumberStyle {
 public:
  /// What a missing value gets. Only features can have it filled.
  enum class Missing : unsigned char { refused, could_be_filled, kept };

  /// `columns` are those of the layout that hold numbers.
  NumberStyle(const Layout& layout, std::span<const std::size_t> columns,
              std::optional<char> decimal_mark, Missing missing = Missing::refused);

  /// The cell's value: finite, or NaN for a missing one that is kept. `place()` names the cell.
  template <class Place>
  double read(std::string_view cell, const Place& place) {
    if (expects_point() || cell.find('.') == std::string_view::npos) {
      if (const std::optional<double> plain = parse_number(cell); plain && std::isfinite(*plain)) {
        return *plain;
      }
    }
    return read_unusual(cell, place);
  }

  [[nodiscard]] bool expects_point() const { return decimal_mark_ == '.'; }
  [[nodiscard]] bool expects_comma() const { return decimal_mark_ == ','; }

  /// After the last cell. Refuses if no cell has shown what a mark means.
  void finish(Texts& notes) const;

 private:
  double read_unusual(std::string_view cell, const std::function<std::string()>& place);
  /// The mark to read a cell by, while the file's is not known.
  char presume_mark(std::string_view cell, const std::function<std::string()>& place);

  char separator_;
  Missing missing_;
  /// Zero until it is known.
  char decimal_mark_ = 0;
  bool grouped_ = false;
  /// Whether whole numbers such as 812 make "1.234" look like a thousand.
  bool points_in_doubt_ = false;
  /// The first cell that was read with a decimal mark without proof, and that mark.
  std::string doubt_;
  char doubtful_mark_ = 0;
  std::string first_grouped_;
};

}  // namespace gramsmith::detail
