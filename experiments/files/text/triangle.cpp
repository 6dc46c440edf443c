#include <algorithm>
#include <numeric>

#include <gramsmith/experiments/files/delimited/number_style.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {
namespace {

/// R fills the other triangle with NA.
std::ptrdiff_t count_filled(const Row& row) {
  return std::ssize(row.cells) - std::ranges::count_if(row.cells, is_missing);
}

bool has_only_values(const Row& row) {
  return std::all_of(row.cells.begin() + 1, row.cells.end(),
                     [](const std::string& cell) { return is_missing(cell) || parse_value(cell); });
}

/// The last rows of `head`, as far up as each has `step` more cells than the one above.
std::span<const Row> stairs_in(std::span<const Row> head, std::ptrdiff_t step) {
  std::size_t first = head.size() - 1;
  while (first > 0 && count_filled(head[first]) - count_filled(head[first - 1]) == step &&
         has_only_values(head[first]) && has_only_values(head[first - 1]) &&
         !head[first - 1].starts_like_comment()) {
    --first;
  }
  return head.subspan(first);
}

/// The diagonal of distances or correlations is constant, and that of a kernel bounds the rest.
bool has_true_diagonal(const arma::mat& matrix) {
  const arma::vec diagonal = matrix.diag();
  const arma::vec roots = arma::sqrt(arma::abs(diagonal));
  bool bounded = true;
  for (arma::uword j = 0; j < matrix.n_cols; ++j) {
    bounded = bounded && arma::all(arma::abs(matrix.col(j)) <= 1.001 * roots[j] * roots);
  }
  return bounded || diagonal.max() - diagonal.min() <= 1e-6 * arma::abs(matrix).max();
}

class TriangleRows {
 public:
  TriangleRows(const Layout& stairs, bool named, std::ptrdiff_t step, const ReadOptions& options)
      : first_(named ? 1 : 0),
        distances_(options.kind == DataKind::distance),
        step_(step),
        expected_(count_filled(stairs.rows.front())),
        fewest_(expected_),
        style_(stairs, value_columns(stairs), options.decimal_mark) {}

  void add(const Row& row) {
    if (count_filled(row) != expected_ || (first_ == 1 && is_missing(row.cells.front()))) {
      reject("line ", row.line, " has ", count_filled(row),
             " cells, but in a triangle it would have ", expected_);
    }
    if (first_ == 1) {
      data_.row_names.push_back(row.cells.front());
    }
    for (std::size_t column = first_; column < row.cells.size(); ++column) {
      if (!is_missing(row.cells[column])) {
        values_.add()[0] = style_.read(
            row.cells[column], [&] { return concat("line ", row.line, ", column ", column + 1); });
      }
    }
    if (expected_ <= fewest_) {
      fewest_ = expected_;
      shortest_line_ = row.line;
    }
    expected_ += step_;
    ++rows_;
  }

  Dataset finish() {
    style_.finish(data_.notes);
    const std::ptrdiff_t shortest = fewest_ - static_cast<std::ptrdiff_t>(first_);
    if (shortest > 1) {
      reject("its rows differ in length like those of a triangle, but the shortest, line ",
             shortest_line_, ", has ", shortest, " numbers");
    }
    const arma::mat values = values_.finish();
    require_storable(rows_, rows_);
    data_.values = matrix_of_triangle(values, rows_, step_ > 0, shortest == 1);
    if (shortest == 1 && distances_ && first_ == 0 && !data_.values.diag().is_zero()) {
      data_.values = matrix_of_triangle(values, rows_ + 1, step_ > 0, false);
    } else if (shortest == 1 && !has_true_diagonal(data_.values)) {
      reject("holds one triangle of a matrix, which seems to lack its diagonal; save the whole ",
             "matrix",
             first_ == 0 ? Message(", or for distances use ", OptionName{"kind", "distance"})
                         : Message());
    }
    data_.notes.push_back(
        concat("the ", step_ > 0 ? "lower" : "upper", " triangle stands for both"));
    return std::move(data_);
  }

 private:
  [[nodiscard]] std::vector<std::size_t> value_columns(const Layout& stairs) const {
    std::vector<std::size_t> columns(
        std::max(stairs.rows.front().cells.size(), stairs.rows.back().cells.size()) - first_);
    std::iota(columns.begin(), columns.end(), first_);
    return columns;
  }

  std::size_t first_;
  bool distances_;
  std::ptrdiff_t step_;
  std::ptrdiff_t expected_;
  std::ptrdiff_t fewest_;
  NumberStyle style_;
  std::size_t shortest_line_ = 0;
  std::size_t rows_ = 0;
  DenseRows values_{1};
  Dataset data_;
};

}  // namespace

arma::mat matrix_of_triangle(const arma::mat& values, std::size_t size, bool lower, bool diagonal) {
  arma::mat matrix(size, size, arma::fill::zeros);
  const std::size_t skip = diagonal ? 0 : 1;
  arma::uword next = 0;
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = lower ? 0 : i + skip; j < (lower ? i + 1 - skip : size); ++j) {
      matrix(i, j) = matrix(j, i) = values(next++);
    }
  }
  return matrix;
}

std::optional<Dataset> parse_triangle(std::span<const Row> head, RowReader& rest,
                                      const ReadOptions& options) {
  if (head.size() < 3) {
    return std::nullopt;
  }
  const std::ptrdiff_t step =
      count_filled(head.back()) > count_filled(head[head.size() - 2]) ? 1 : -1;
  std::span<const Row> stairs = stairs_in(head, step);
  const std::span<const Row> above = head.first(head.size() - stairs.size());
  const auto is_heading = [](const Row& row) {
    return row.starts_like_comment() || row.cells.front().empty() || !has_only_values(row) ||
           (row.used_width() == 1 && !parse_value(row.cells.front()));
  };
  if (stairs.size() < 3 || !std::ranges::all_of(above, is_heading)) {
    return std::nullopt;
  }
  const std::string& corner = stairs[1].cells.front();
  const bool named =
      !is_missing(corner) &&
      (!parse_value(corner) || (!above.empty() && above.back().cells.front().empty()));
  // A lone name begins a triangle without a diagonal, but above one that has it, it is a title.
  const auto last_cell = [](const Row& row) { return row.cells[row.used_width() - 1]; };
  if (step > 0 && !parse_value(stairs.front().cells.front()) && stairs.size() > 3 &&
      count_filled(stairs.front()) == 1 && above.empty() &&
      std::ranges::adjacent_find(stairs.subspan(1), std::not_equal_to(), last_cell) ==
          stairs.end()) {
    stairs = stairs.subspan(1);
  }
  TriangleRows triangle({.separator = rest.separator(), .rows = {stairs.begin(), stairs.end()}},
                        named, step, options);
  for (const Row& row : stairs) {
    triangle.add(row);
  }
  for (Row row; rest.next(row);) {
    if (!row.starts_like_comment()) {
      triangle.add(row);
    }
  }
  return triangle.finish();
}

}  // namespace gramsmith::detail
