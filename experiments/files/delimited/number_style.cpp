#include <algorithm>

#include <gramsmith/experiments/files/delimited/number_style.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {
namespace {

bool has_mark(std::string_view cell, char mark) {
  return cell.find(mark) != std::string_view::npos;
}

/// The only decimal mark under which the cell is a number, or zero.
char proven_mark(std::string_view cell) {
  const bool by_point = parse_marked(cell, '.').has_value();
  if (by_point == parse_marked(cell, ',').has_value()) {
    return 0;
  }
  return by_point ? '.' : ',';
}

bool proves_grouping(std::string_view cell) {
  return std::ranges::count_if(cell, [](char c) { return c == '.' || c == ','; }) > 1 &&
         proven_mark(cell) != 0;
}

[[noreturn]] void refuse_marks(const std::string& cell, char mark) {
  reject(cell, " could have a decimal ", mark == ',' ? "comma" : "point",
         " or a thousands separator; save the file with one decimal mark, and say which with ",
         OptionName{"decimal-mark", "point"}, " or ", OptionName{"decimal-mark", "comma"});
}

}  // namespace

NumberStyle::NumberStyle(const Layout& layout, std::span<const std::size_t> columns,
                         std::optional<char> decimal_mark, Missing missing)
    : separator_(layout.separator),
      missing_(missing),
      decimal_mark_(decimal_mark.value_or(0)),
      grouped_(decimal_mark.has_value()) {
  bool any_points = false;
  bool any_large = false;
  for (const std::size_t column : columns) {
    bool points = false;
    bool large = false;
    for (const Row& row : layout.rows) {
      const std::string_view cell = row.at(column);
      grouped_ = grouped_ || proves_grouping(cell);
      if (decimal_mark_ == 0) {
        decimal_mark_ = has_mark(cell, '.') || has_mark(cell, ',') ? proven_mark(cell) : '\0';
        points = points || has_mark(cell, '.');
        large = large || parse_count(cell).value_or(0) >= 10;
      }
    }
    points_in_doubt_ = points_in_doubt_ || (points && large);
    any_points = any_points || points;
    any_large = any_large || large;
  }
  points_in_doubt_ = points_in_doubt_ || (any_large && !any_points);
}

char NumberStyle::presume_mark(std::string_view cell, const std::function<std::string()>& place) {
  const char shown = has_mark(cell, ',') ? ',' : '.';
  const bool usual = shown == ',' ? separator_ == ';' : !points_in_doubt_;
  const char proven = proven_mark(cell);
  const char mark = proven != 0 ? proven : shown;
  if (doubtful_mark_ != 0 && doubtful_mark_ != mark) {
    refuse_marks(doubt_, doubtful_mark_);
  }
  if (proven != 0 || usual) {
    decimal_mark_ = mark;
  } else if (doubtful_mark_ == 0) {
    doubt_ = concat(place(), ": ", excerpt(cell));
    doubtful_mark_ = mark;
  }
  return mark;
}

double NumberStyle::read_unusual(std::string_view cell, const std::function<std::string()>& place) {
  if (missing_ == Missing::kept && is_missing(cell)) {
    return NAN;
  }
  const std::optional<double> value = parse_value(cell);
  if (!value || !std::isfinite(*value)) {
    const Message remedy =
        is_missing(cell)
            ? Message("; ", OptionName{"missing", "fill"}, " estimates it")
            : Message("; mend or remove the row, or ", OptionName{"drop"}, " the column");
    reject(place(), ": ",
           cell.empty() ? "the cell is empty" : excerpt(cell) + " is not a finite number",
           missing_ == Missing::refused ? Message() : remedy);
  }
  if (parse_truth(cell)) {
    return *value;
  }
  const char mark = decimal_mark_ != 0 ? decimal_mark_ : presume_mark(cell, place);
  const char group_mark = mark == '.' ? ',' : '.';
  if (!has_mark(cell, group_mark)) {
    return parse_marked(cell, mark).value_or(*value);
  }
  grouped_ = grouped_ || proves_grouping(cell);
  const std::optional<double> number = parse_marked(cell, mark);
  if (!number || !grouped_) {
    refuse_marks(concat(place(), ": ", excerpt(cell)), group_mark);
  }
  if (first_grouped_.empty()) {
    first_grouped_ = concat(place(), ": ", excerpt(cell), " is read as ", format_number(*number));
  }
  return *number;
}

void NumberStyle::finish(Texts& notes) const {
  if (decimal_mark_ == 0 && doubtful_mark_ != 0) {
    refuse_marks(doubt_, doubtful_mark_);
  }
  if (!first_grouped_.empty()) {
    notes.push_back(first_grouped_ + ", with a thousands separator");
  }
}

}  // namespace gramsmith::detail
