#include <algorithm>
#include <span>
#include <utility>

#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>

namespace gramsmith::detail {
namespace {

Texts split_at_blanks(std::string_view line) {
  Texts words;
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    words.emplace_back(word);
  }
  return words;
}

bool is_number(const std::string& word) { return parse_number(word).has_value(); }

/// A name, which may have several words, and its distances.
struct Taxon {
  std::size_t line = 0;
  Texts words{};

  /// The first word is a name, whatever it looks like.
  [[nodiscard]] std::size_t numbers() const {
    return static_cast<std::size_t>(std::find_if_not(words.rbegin(), words.rend() - 1, is_number) -
                                    words.rbegin());
  }
};

class TaxonReader {
 public:
  explicit TaxonReader(LineReader& lines) : lines_(lines) {}

  /// A line of numbers goes on with the row above, unless it begins with one that could be a name.
  std::optional<Taxon> next(std::size_t most_words) {
    while (const auto line = lines_.next()) {
      Texts words = split_at_blanks(*line);
      if (words.empty()) {
        continue;
      }
      if (open_ && std::ranges::all_of(words, is_number) &&
          (line->find_first_of(" \t") == 0 || !parse_count(words.front()))) {
        open_->words.insert(open_->words.end(), words.begin(), words.end());
        if (open_->words.size() > most_words) {
          reject("line ", lines_.number(), ": the row has more distances than there are taxa");
        }
      } else if (auto complete = std::exchange(open_, Taxon{lines_.number(), std::move(words)})) {
        return complete;
      }
    }
    return std::exchange(open_, std::nullopt);
  }

 private:
  LineReader& lines_;
  std::optional<Taxon> open_;
};

struct PhylipShape {
  std::size_t size;
  bool square = false;
  bool lower = false;
  bool diagonal = false;

  PhylipShape(std::size_t taxa, const Taxon& first, const Taxon& second)
      : size(taxa),
        square(first.numbers() >= taxa && second.numbers() >= taxa),
        lower(!square && (first.numbers() + 1 < taxa || second.numbers() > first.numbers())),
        diagonal(first.numbers() > 0 && (lower ? parse_number(first.words.back()) == 0.0 &&
                                                     parse_number(second.words.back()) == 0.0
                                               : first.numbers() >= taxa)) {}

  [[nodiscard]] std::size_t distances_in(std::size_t row) const {
    if (square) {
      return size;
    }
    return (lower ? row : size - 1 - row) + (diagonal ? 1 : 0);
  }
};

std::size_t read_size(LineReader& lines) {
  Texts words;
  for (auto line = lines.next(); line; line = lines.next()) {
    if (words = split_at_blanks(*line); !words.empty()) {
      break;
    }
  }
  if (words.size() == 2 && parse_count(words[0]) && parse_count(words[1])) {
    reject("is a PHYLIP alignment; compute its distances first, as with dnadist or protdist");
  }
  const std::uint64_t size = words.size() == 1 ? parse_count(words[0]).value_or(0) : 0;
  if (size < 2) {
    reject("is no PHYLIP distance matrix: its first line must be the number of taxa, 2 or more");
  }
  require_storable(size, size);
  return size;
}

void add_taxon(const Taxon& taxon, std::size_t distances, Texts& names, DenseRows& values) {
  // PHYLIP's own names have ten characters, among which spaces and numbers may stand.
  constexpr std::size_t name_width = 10;
  const std::size_t name_words = taxon.words.size() - std::min(distances, taxon.numbers());
  const std::span<const std::string> words = taxon.words;
  std::string name = words.front();
  for (const std::string& word : words.subspan(1, name_words - 1)) {
    name.append(1, ' ').append(word);
  }
  const bool ends_in_distance = name_words > 1 && is_number(words[name_words - 1]) &&
                                (name.size() > name_width || !parse_count(words[name_words - 1]));
  if (taxon.numbers() < distances || ends_in_distance) {
    reject("line ", taxon.line, ": ", excerpt(words.front()), " has ", taxon.numbers(),
           " distances, but should have ", distances);
  }
  names.push_back(name);
  for (const std::string& word : words.subspan(name_words)) {
    values.add()[0] = number_on_line(word, taxon.line);
  }
}

}  // namespace

bool looks_like_phylip(const Texts& lines) {
  std::vector<Texts> top;
  for (auto line = lines.begin(); line != lines.end() && top.size() < 3; ++line) {
    if (Texts words = split_at_blanks(*line); !words.empty()) {
      top.push_back(std::move(words));
    }
  }
  return top.size() == 3 && top[0].size() == 1 && parse_count(top[0][0]).value_or(0) > 1 &&
         !is_number(top[1].front()) && (top[1].size() == 1 || is_number(top[1].back())) &&
         top[2].size() > 1 && is_number(top[2].back());
}

Dataset parse_phylip(LineReader& lines) {
  const std::size_t size = read_size(lines);
  const std::size_t most_words = size + 10;
  TaxonReader reader(lines);
  const std::optional<Taxon> first = reader.next(most_words);
  std::optional<Taxon> taxon = reader.next(most_words);
  if (!first || !taxon) {
    reject("should have ", size, " taxa, but has fewer than two");
  }
  const PhylipShape shape(size, *first, *taxon);
  Dataset data{.notes = {"PHYLIP format: each row is a name and its distances"},
               .kind = DataKind::distance};
  DenseRows values(1);
  add_taxon(*first, shape.distances_in(0), data.row_names, values);
  for (; taxon; taxon = reader.next(most_words)) {
    if (data.row_names.size() == size) {
      reject("line ", taxon->line, " stands below the last of the ", size,
             " taxa; a file may hold one matrix");
    }
    add_taxon(*taxon, shape.distances_in(data.row_names.size()), data.row_names, values);
  }
  if (data.row_names.size() < size) {
    reject("should have ", size, " taxa, but has ", data.row_names.size());
  }
  data.values = values.finish();
  if (shape.square) {
    data.values.reshape(size, size);
    arma::inplace_trans(data.values);
  } else {
    data.values = matrix_of_triangle(data.values, size, shape.lower, shape.diagonal);
  }
  return data;
}

}  // namespace gramsmith::detail
