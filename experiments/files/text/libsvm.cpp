#include <algorithm>
#include <unordered_map>

#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/io/spelling.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>

namespace gramsmith::detail {
namespace {

struct SparseLine {
  std::string_view label;
  std::string_view pairs;

  explicit SparseLine(std::string_view line) : pairs(trimmed(line.substr(0, line.find('#')))) {
    if (std::string_view rest = pairs; take_word(rest).find(':') == std::string_view::npos) {
      label = take_word(pairs);
    }
    if (trimmed(pairs).starts_with("qid:")) {
      take_word(pairs);
    }
  }

  [[nodiscard]] bool empty() const { return label.empty() && pairs.empty(); }
};

bool is_indexed_value(std::string_view word) {
  const std::size_t colon = word.find(':');
  return colon != std::string_view::npos && parse_count(word.substr(0, colon)) &&
         parse_number(word.substr(colon + 1));
}

/// Unlike a row of a table that ends in a date and a time. Several labels are like "1,4".
bool could_be_label(std::string_view label) {
  const bool several = label.find(',') != std::string_view::npos;
  return label.find_first_of(several ? ";|/.-" : ";|/") == std::string_view::npos &&
         !is_date(label);
}

/// LIBSVM reads labels as numbers, so "+1" and "1" are one class. It keeps its first spelling.
void unify_classes(Texts& labels) {
  std::unordered_map<std::string, std::string> spellings;
  for (std::string& label : labels) {
    label =
        is_missing(label)
            ? "?"
            : spellings.try_emplace(shortest_spelling(label).value_or(label), label).first->second;
  }
}

/// In the precomputed form, index 0 says which of the other n indices is the row's own.
bool take_kernel(Dataset& data) {
  const arma::sp_mat& listed = data.sparse_values;
  const arma::uword n = listed.n_rows;
  if (n < 2 || listed.n_cols != n + 1) {
    return false;
  }
  const arma::vec serials(arma::mat(listed.col(0)));
  if (arma::any(arma::sort(serials) != arma::regspace(1.0, static_cast<double>(n)))) {
    return false;
  }
  data.values = densify(listed).cols(arma::conv_to<arma::uvec>::from(serials));
  data.sparse_values.reset();
  data.kind = DataKind::similarity;
  data.notes.emplace_back(
      "LIBSVM's precomputed kernel: each row begins with its true class and its number");
  return true;
}

}  // namespace

bool looks_like_libsvm(const Texts& lines) {
  std::size_t fitting = 0;
  std::size_t others = 0;
  for (const std::string& text : lines) {
    SparseLine line(text);
    const std::string_view first = take_word(line.pairs);
    const std::string_view second = take_word(line.pairs);
    if (!first.empty()) {
      const bool fits = could_be_label(line.label) && is_indexed_value(first) &&
                        (second.empty() || is_indexed_value(second));
      ++(fits ? fitting : others);
    }
  }
  return fitting > others;
}

Dataset parse_libsvm(LineReader& lines, const ReadOptions& options) {
  Dataset data{.kind = DataKind::features};
  SparseEntries entries;
  std::vector<std::uint64_t> indices;
  std::uint64_t largest = 0;
  bool from_zero = false;
  while (const auto text = lines.next()) {
    SparseLine line(*text);
    if (line.empty()) {
      continue;
    }
    indices.clear();
    for (std::string_view word = take_word(line.pairs); !word.empty();
         word = take_word(line.pairs)) {
      const std::size_t colon = word.find(':');
      if (colon == std::string_view::npos) {
        reject("line ", lines.number(), ": ", excerpt(word), " is not of the form index:value");
      }
      const std::uint64_t index =
          indices.emplace_back(count_on_line(word.substr(0, colon), lines.number()));
      entries.add(data.true_labels.size(), index,
                  number_on_line(word.substr(colon + 1), lines.number()));
      largest = std::max(largest, index);
      from_zero = from_zero || index == 0;
    }
    std::ranges::sort(indices);
    if (const auto twice = std::ranges::adjacent_find(indices); twice != indices.end()) {
      reject("line ", lines.number(), " has the index ", *twice, " twice");
    }
    if (indices.empty() && has_letter(line.label) && !parse_number(line.label) &&
        std::ranges::find(data.true_labels, line.label) == data.true_labels.end()) {
      reject("line ", lines.number(), ": ", excerpt(line.label),
             " has no index:value pairs; if it is a title, put # in front");
    }
    data.true_labels.emplace_back(line.label);
  }
  if (largest == 0 && !from_zero) {
    reject("holds no index:value pairs");
  }
  data.sparse_values = entries.finish(data.true_labels.size(), largest + 1);
  unify_classes(data.true_labels);
  if (from_zero && options.kind != DataKind::features && take_kernel(data)) {
    return data;
  }
  data.first_index = from_zero ? 0 : 1;
  if (!from_zero) {
    data.sparse_values.shed_col(0);
  }
  data.notes.push_back(
      concat("LIBSVM format: each row begins with its true class, and indices count from ",
             from_zero ? 0 : 1));
  return data;
}

}  // namespace gramsmith::detail
