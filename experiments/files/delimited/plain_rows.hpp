#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <gramsmith/experiments/files/delimited/number_style.hpp>
#include <gramsmith/experiments/files/delimited/roles.hpp>

// The fast path of a long table. It takes only the lines that hold no surprise, on all cores, and
// leaves each of the others to the general reader, which has the rules and the messages.
namespace gramsmith::detail {

/// In a column that was left out as text. The first may hold codes such as "12/7".
bool is_stray_number(std::string_view cell, std::size_t column);

struct PlainRow {
  /// Null if the line is not plain.
  const double* values = nullptr;
  std::string_view name{};
  std::string_view label{};
};

class PlainRows {
 public:
  PlainRows(const Columns& columns, char separator, const NumberStyle& style);

  /// One for each line. Valid until the next call.
  const std::vector<PlainRow>& parse(std::span<const std::string_view> lines);

 private:
  bool parse_line(std::string_view rest, double* values, PlainRow& row) const;
  bool take_number(std::string_view& rest, bool check_point, double& value) const;
  /// Out of line, so that `take_number` stays small.
  [[gnu::cold, gnu::noinline]] bool take_truth(std::string_view& rest, double& value) const;
  bool take_cell(std::string_view& rest, std::string_view& cell) const;
  bool take_separator(std::string_view& rest, bool last) const;
  void skip_padding(std::string_view& rest) const;

  const Columns& columns_;
  /// Where each feature stands in a row of the matrix.
  std::vector<std::size_t> places_;
  /// How many features that are neighbours there too begin at each column, the last one aside.
  std::vector<std::size_t> runs_;
  std::size_t features_;
  char separator_;
  const NumberStyle& style_;
  std::vector<double> values_;
  std::vector<PlainRow> rows_;
};

}  // namespace gramsmith::detail
