#include <algorithm>
#include <cmath>
#include <span>

#include <gramsmith/experiments/files/delimited.hpp>
#include <gramsmith/experiments/files/matrix_market.hpp>
#include <gramsmith/experiments/files/numbers.hpp>

namespace gramsmith::detail {
namespace {

struct Banner {
  bool coordinate;
  bool pattern;
  bool symmetric;
};

Banner parse_banner(const std::vector<std::string_view>& lines) {
  const std::string first = lines.empty() ? "" : lower_case(std::string(lines.front()));
  const std::vector<Row> rows = split_rows({first}, ' ');
  if (rows.empty() || rows[0].cells.size() != 5 || rows[0].cells[0] != "%%matrixmarket") {
    reject("does not begin with a line like '%%MatrixMarket matrix coordinate real general'");
  }
  const std::vector<std::string>& words = rows[0].cells;
  const Banner banner{words[2] == "coordinate", words[3] == "pattern", words[4] == "symmetric"};
  const bool real = words[3] == "real" || words[3] == "double" || words[3].ends_with("integer");
  if ((!banner.coordinate && words[2] != "array") || (!banner.symmetric && words[4] != "general") ||
      (!real && !(banner.pattern && banner.coordinate))) {
    reject("is '", words[2], ' ', words[3], ' ', words[4],
           "', but only real, integer and pattern matrices, general or symmetric, can be read");
  }
  return banner;
}

void require_cells(const Row& row, std::size_t count) {
  if (row.cells.size() != count) {
    reject("line ", row.line, " has ", row.cells.size(), " values, but should have ", count);
  }
}

std::uint64_t count_at(const Row& row, std::size_t cell) {
  const auto count = parse_count(row.cells[cell]);
  if (!count) {
    reject("line ", row.line, ": '", row.cells[cell], "' is not a whole number");
  }
  return *count;
}

double value_at(const Row& row, std::size_t cell) {
  const auto value = parse_number(row.cells[cell]);
  if (!value || !std::isfinite(*value)) {
    reject("line ", row.line, ": '", row.cells[cell], "' is not a finite number");
  }
  return *value;
}

/// Repeated entries add up, as in SciPy. In a symmetric file each pair may appear only once.
void fill_coordinates(std::span<const Row> entries, const Banner& banner, arma::mat& values) {
  for (const Row& entry : entries) {
    require_cells(entry, banner.pattern ? 2 : 3);
    const std::uint64_t i = count_at(entry, 0) - 1;
    const std::uint64_t j = count_at(entry, 1) - 1;
    if (!values.in_range(i, j)) {
      reject("line ", entry.line, ": entry (", i + 1, ", ", j + 1, ") lies outside the ",
             values.n_rows, " by ", values.n_cols, " matrix, whose indices start at 1");
    }
    if (banner.symmetric && i != j && values(j, i) != 0.0) {
      reject("line ", entry.line, ": a symmetric file lists entry (", i + 1, ", ", j + 1,
             ") in both triangles; mark it 'general'");
    }
    values(i, j) += banner.pattern ? 1.0 : value_at(entry, 2);
  }
}

void fill_array(std::span<const Row> entries, const Banner& banner, arma::mat& values) {
  auto entry = entries.begin();
  for (arma::uword j = 0; j < values.n_cols; ++j) {
    for (arma::uword i = banner.symmetric ? j : 0; i < values.n_rows; ++i, ++entry) {
      require_cells(*entry, 1);
      values(i, j) = value_at(*entry, 0);
    }
  }
}

}  // namespace

Dataset parse_matrix_market(std::string_view text) {
  std::vector<std::string_view> lines = lines_of(text);
  const Banner banner = parse_banner(lines);
  std::ranges::replace_if(lines, [](std::string_view line) { return line.starts_with('%'); }, "");
  const std::vector<Row> rows = split_rows(lines, ' ');
  if (rows.empty()) {
    reject("has no line with the matrix's size");
  }
  require_cells(rows.front(), banner.coordinate ? 3 : 2);
  const std::uint64_t n = count_at(rows.front(), 0);
  const std::uint64_t p = count_at(rows.front(), 1);
  require_storable(n, p);
  if (banner.symmetric && n != p) {
    reject("is marked symmetric, but is ", n, " by ", p);
  }
  const std::uint64_t in_array = banner.symmetric ? n * (n + 1) / 2 : n * p;
  const std::uint64_t promised = banner.coordinate ? count_at(rows.front(), 2) : in_array;
  if (rows.size() - 1 != promised) {
    reject("should have ", promised, " entries, but has ", rows.size() - 1);
  }

  Dataset data{.values = arma::mat(n, p), .sparse = banner.coordinate};
  (banner.coordinate ? fill_coordinates : fill_array)(std::span(rows).subspan(1), banner,
                                                      data.values);
  if (banner.symmetric) {
    data.values += data.values.t();
    data.values.diag() /= 2;
  }
  return data;
}

}  // namespace gramsmith::detail
