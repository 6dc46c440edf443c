#include <algorithm>
#include <cmath>
#include <span>

#include <gramsmith/experiments/files/delimited.hpp>
#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/pair_file.hpp>

namespace gramsmith::detail {
namespace {

/// Whether a cell is meant as a point, if perhaps as one that is not there.
bool resembles_point(const std::string& cell, const PointIds& points) {
  return points.contains(cell) || parse_cell(cell);
}

/// By the separator under which the most rows begin with two points.
std::vector<Row> rows_of_pairs(const Texts& lines, const PointIds& points) {
  const auto pairs_under = [&](char separator) {
    return std::ranges::count_if(lines, [&](std::string_view line) {
      const std::vector<std::string> cells = cells_of(line, separator);
      return cells.size() > 1 &&
             (resembles_point(cells[0], points) || resembles_point(cells[1], points));
    });
  };
  std::vector<Row> best =
      split_rows(lines, std::ranges::max({'\t', ';', ',', '|', ' '}, {}, pairs_under));
  for (Row& row : best) {
    while (row.cells.back().empty()) {
      row.cells.pop_back();
    }
  }
  return best;
}

/// pandas leaves the header of its index empty. R leaves it out, and numbers the rows from 1.
bool heads_an_index(const Row& header, std::span<const Row> body) {
  const auto one_wider = [&](const Row& row) {
    return row.cells.size() == header.cells.size() + 1;
  };
  return header.cells.front().empty() ||
         (header.cells.size() > 1 && std::ranges::all_of(body, one_wider) &&
          numbered_from_one(body));
}

/// A title or a header has words. Without any, the row is a mistyped pair.
bool is_heading(const Row& row) {
  return row.cells.front().empty() || std::ranges::any_of(row.cells, [](const std::string& cell) {
           return cell.find_first_not_of("0123456789 \t,;:|.-") != std::string::npos;
         });
}

Entry entry_of(const Row& row, std::size_t first, bool with_value, const PointIds& points) {
  if (row.cells.size() != first + (with_value ? 3 : 2)) {
    reject("line ", row.line, " has ", row.cells.size() - first,
           row.cells.size() - first == 1 ? " cell" : " cells", ", but each row needs two points",
           with_value ? " and a number" : " and nothing else");
  }
  const double value = with_value ? parse_cell(row.cells.back()).value_or(NAN) : 0.0;
  if (!std::isfinite(value)) {
    reject("line ", row.line, ": '", row.cells.back(), "' is not a finite number");
  }
  return {points.find(row.cells[first], row.line), points.find(row.cells[first + 1], row.line),
          value};
}

}  // namespace

std::vector<Entry> read_pairs(const Path& path, const PointIds& points, bool with_values,
                              std::vector<std::string>& notes) {
  return naming_file(path, [&] {
    Texts lines = read_lines(path);
    std::ranges::replace_if(
        lines, [](std::string_view line) { return line.starts_with("# "); }, "");

    const std::vector<Row> rows = rows_of_pairs(lines, points);
    const auto body = std::ranges::find_if(rows, [&](const Row& row) {
      return resembles_point(row.cells.front(), points) || !is_heading(row) ||
             (!row.cells.front().empty() && row.cells.size() == (with_values ? 3U : 2U) &&
              resembles_point(row.cells[1], points));
    });
    if (body == rows.end()) {
      reject("holds no pair of points; they go by ",
             !points.named() ? "ids from 0" : "the input's row names");
    }
    const bool indexed =
        body != rows.begin() && heads_an_index(*std::prev(body), {body, rows.end()});
    if (body != rows.begin()) {
      notes.push_back(concat(path.string(), ": the pairs begin on line ", body->line,
                             indexed ? ", after a column of row numbers" : ""));
    }
    if (body == rows.begin() && with_values &&
        body->cells == std::vector<std::string>{"0", "1", "2"}) {
      notes.push_back(concat(
          path.string(), ": line ", body->line,
          " is read as a pair; if it is the header that pandas gives unnamed columns, remove it"));
    }
    std::vector<Entry> entries;
    std::transform(body, rows.end(), std::back_inserter(entries), [&](const Row& row) {
      return entry_of(row, indexed ? 1 : 0, with_values, points);
    });
    return entries;
  });
}

}  // namespace gramsmith::detail
