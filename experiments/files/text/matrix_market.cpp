#include <algorithm>
#include <array>
#include <utility>

#include <gramsmith/experiments/files/delimited/delimited.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>

namespace gramsmith::detail {
namespace {

class MarketReader {
 public:
  MarketReader(LineReader& lines, bool distances) : lines_(lines), distances_(distances) {}

  Dataset read() {
    read_banner();
    if (!next(coordinate_ ? 3 : 2)) {
      reject("has no line with the matrix's size");
    }
    rows_ = count(0);
    columns_ = count(1);
    if (symmetric_ && rows_ != columns_) {
      reject("is marked symmetric, but is ", rows_, " by ", columns_);
    }
    if (coordinate_) {
      return {.sparse_values = read_coordinates(count(2))};
    }
    return {.values = read_array()};
  }

 private:
  void read_banner() {
    Texts words;
    for (auto line = lines_.next(); line; line = lines_.next()) {
      if (words = cells_of(lower_case(std::string(*line)), ' '); !words.empty()) {
        break;
      }
    }
    if (words.size() != 5 || (words[0] != "%%matrixmarket" && words[0] != "%matrixmarket")) {
      reject("does not begin with a line like '%%MatrixMarket matrix coordinate real general'");
    }
    coordinate_ = words[2] == "coordinate";
    pattern_ = words[3] == "pattern";
    // Among real numbers, the two mean the same.
    symmetric_ = words[4] == "symmetric" || words[4] == "hermitian";
    const bool real = words[3] == "real" || words[3] == "double" || words[3].ends_with("integer");
    if ((!coordinate_ && words[2] != "array") || (!symmetric_ && words[4] != "general") ||
        (!real && !(pattern_ && coordinate_))) {
      reject("is ", excerpt(concat(words[2], ' ', words[3], ' ', words[4])),
             ", but only real, integer and pattern matrices, general or symmetric, can be read");
    }
  }

  /// Moves to the next line with values, of which there must be `wanted`.
  bool next(std::size_t wanted) {
    while (auto line = lines_.next()) {
      std::size_t found = 0;
      for (std::string_view word = take_word(*line); !word.empty(); word = take_word(*line)) {
        words_.at(std::min(found++, words_.size() - 1)) = word;
      }
      if (found == 0 || words_[0].starts_with('%')) {
        continue;
      }
      if (found != wanted) {
        reject("line ", lines_.number(), " has ", found, " values, but should have ", wanted);
      }
      return true;
    }
    return false;
  }

  [[nodiscard]] std::uint64_t count(std::size_t word) const {
    return count_on_line(words_.at(word), lines_.number());
  }
  [[nodiscard]] double value(std::size_t word) const {
    return number_on_line(words_.at(word), lines_.number());
  }

  template <class Take>
  void read_entries(std::uint64_t promised, std::size_t width, const Take& take) {
    std::uint64_t found = 0;
    while (next(width)) {
      if (found++ < promised) {
        take();
      }
    }
    if (found != promised) {
      reject("should have ", promised, " entries, but has ", found);
    }
  }

  /// Repeated entries add up, as in SciPy.
  arma::sp_mat read_coordinates(std::uint64_t promised) {
    require_storable_sparse(rows_, columns_, promised);
    SparseEntries entries;
    read_entries(promised, pattern_ ? 2 : 3, [&] {
      const std::uint64_t i = count(0) - 1;
      const std::uint64_t j = count(1) - 1;
      if (i >= rows_ || j >= columns_) {
        reject("line ", lines_.number(), ": entry (", i + 1, ", ", j + 1, ") lies outside the ",
               rows_, " by ", columns_, " matrix, whose indices start at 1");
      }
      const double entry = pattern_ ? 1.0 : value(2);
      entries.add(i, j, distances_ && i != j && entry == 0.0 ? stored_zero : entry);
    });
    arma::sp_mat listed = entries.finish(rows_, columns_);
    for (auto entry = listed.begin(); symmetric_ && entry != listed.end(); ++entry) {
      if (entry.row() == entry.col()) {
        continue;
      }
      if (std::as_const(listed)(entry.col(), entry.row()) != 0.0) {
        reject("a symmetric file lists entry (", entry.row() + 1, ", ", entry.col() + 1,
               ") in both triangles; mark it 'general'");
      }
      entries.add(entry.col(), entry.row(), *entry);
    }
    return symmetric_ ? entries.finish(rows_, columns_) : std::move(listed);
  }

  arma::mat read_array() {
    require_storable(rows_, columns_);
    // The matrix is allocated only once the file has shown that it holds one.
    DenseRows entries(1);
    read_entries(symmetric_ ? rows_ * (rows_ + 1) / 2 : rows_ * columns_, 1,
                 [&] { entries.add()[0] = value(0); });
    arma::mat listed = entries.finish();
    if (symmetric_) {
      // The columns of the lower triangle are the rows of the upper one.
      return matrix_of_triangle(listed, rows_, false, true);
    }
    listed.reshape(rows_, columns_);
    return listed;
  }

  LineReader& lines_;
  bool distances_;
  std::array<std::string_view, 4> words_;
  bool coordinate_ = false;
  bool pattern_ = false;
  bool symmetric_ = false;
  std::uint64_t rows_ = 0;
  std::uint64_t columns_ = 0;
};

}  // namespace

Dataset parse_matrix_market(LineReader& lines, const ReadOptions& options) {
  return MarketReader(lines, options.kind == DataKind::distance).read();
}

void write_matrix_market(std::ostream& stream, const arma::sp_mat& graph) {
  const bool symmetric = graph.is_symmetric(1e-12);
  const arma::sp_mat listed = symmetric ? arma::trimatl(graph) : graph;
  stream << "%%MatrixMarket matrix coordinate real " << (symmetric ? "symmetric\n" : "general\n")
         << listed.n_rows << ' ' << listed.n_cols << ' ' << listed.n_nonzero << '\n';
  for (auto entry = listed.begin(); entry != listed.end(); ++entry) {
    stream << entry.row() + 1 << ' ' << entry.col() + 1 << ' ' << format_number(*entry) << '\n';
  }
}

}  // namespace gramsmith::detail
