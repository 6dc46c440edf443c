#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/delimited.hpp>
#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/pair_file.hpp>

namespace gramsmith::detail {
namespace {

class PointFinder {
 public:
  explicit PointFinder(const PointIds& points) : points_(points) {
    for (arma::uword point = 0; point < points.names.size(); ++point) {
      by_name_.emplace(points.names[point], point);
    }
  }

  /// Whether a cell is meant as a point, if perhaps as one that is not there.
  [[nodiscard]] bool resembles_point(const std::string& cell) const {
    return by_name_.contains(cell) || parse_cell(cell);
  }

  [[nodiscard]] arma::uword find(const std::string& cell, std::size_t line) const {
    if (!by_name_.empty()) {
      if (by_name_.count(cell) != 1) {
        reject("line ", line, ": ",
               by_name_.contains(cell) ? "several rows of the input are" : "no row of the input is",
               " named '", cell, "'");
      }
      return by_name_.find(cell)->second;
    }
    const double id = parse_cell(cell).value_or(-1.0);
    if (id < 0.0 || id >= static_cast<double>(points_.count) || id != std::floor(id)) {
      reject("line ", line, ": '", cell, "' is no point of the input, whose ids run from 0 to ",
             points_.count - 1);
    }
    return static_cast<arma::uword>(id);
  }

 private:
  const PointIds& points_;
  std::multimap<std::string, arma::uword> by_name_;
};

/// By the separator under which the most rows begin with two points.
std::vector<Row> rows_of_pairs(const std::vector<std::string_view>& lines,
                               const PointFinder& finder) {
  const auto pairs_under = [&](char separator) {
    return std::ranges::count_if(lines, [&](std::string_view line) {
      const std::vector<std::string> cells = cells_of(line, separator);
      return cells.size() > 1 &&
             (finder.resembles_point(cells[0]) || finder.resembles_point(cells[1]));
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
  std::size_t number = 0;
  return header.cells.front().empty() ||
         (header.cells.size() > 1 && std::ranges::all_of(body, [&](const Row& row) {
            return row.cells.size() == header.cells.size() + 1 &&
                   row.cells.front() == std::to_string(++number);
          }));
}

/// A title or a header has words. Without any, the row is a mistyped pair.
bool is_heading(const Row& row) {
  return row.cells.front().empty() || std::ranges::any_of(row.cells, [](const std::string& cell) {
           return cell.find_first_not_of("0123456789 \t,;:|.-") != std::string::npos;
         });
}

Entry entry_of(const Row& row, std::size_t first, bool with_value, const PointFinder& finder) {
  if (row.cells.size() != first + (with_value ? 3 : 2)) {
    reject("line ", row.line, " has ", row.cells.size() - first,
           row.cells.size() - first == 1 ? " cell" : " cells", ", but each row needs two points",
           with_value ? " and a number" : " and nothing else");
  }
  const double value = with_value ? parse_cell(row.cells.back()).value_or(NAN) : 0.0;
  if (!std::isfinite(value)) {
    reject("line ", row.line, ": '", row.cells.back(), "' is not a finite number");
  }
  return {finder.find(row.cells[first], row.line), finder.find(row.cells[first + 1], row.line),
          value};
}

}  // namespace

std::vector<Entry> read_pairs(const Path& path, const PointIds& points, bool with_values,
                              std::vector<std::string>& notes) {
  return naming_file(path, [&] {
    const std::string bytes = read_bytes(path);
    std::vector<std::string_view> lines = lines_of(bytes);
    std::ranges::replace_if(
        lines, [](std::string_view line) { return line.starts_with("# "); }, "");
    const PointFinder finder(points);
    const std::vector<Row> rows = rows_of_pairs(lines, finder);
    const auto body = std::ranges::find_if(rows, [&](const Row& row) {
      return finder.resembles_point(row.cells.front()) || !is_heading(row) ||
             (!row.cells.front().empty() && row.cells.size() == (with_values ? 3U : 2U) &&
              finder.resembles_point(row.cells[1]));
    });
    if (body == rows.end()) {
      reject("holds no pair of points; they go by ",
             points.names.empty() ? "ids from 0" : "the input's row names");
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
      return entry_of(row, indexed ? 1 : 0, with_values, finder);
    });
    return entries;
  });
}

}  // namespace gramsmith::detail
