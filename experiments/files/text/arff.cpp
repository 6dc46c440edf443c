#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {
namespace {

/// Takes one line apart. Words may be in single or double quotes, with backslash escapes.
class ArffScanner {
 public:
  ArffScanner(std::string_view text, std::size_t line) : rest_(text), line_(line) {}

  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] bool has_ahead(char mark) const {
    return rest_.find(mark) != std::string_view::npos;
  }

  bool at_end() {
    rest_ = trimmed(rest_);
    return rest_.empty() || rest_.front() == '%';
  }

  bool take(char mark) {
    const bool found = !at_end() && rest_.front() == mark;
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  /// A quoted word, or else the text up to one of `ends`.
  std::string word(std::string_view ends) {
    if (at_end() || (rest_.front() != '\'' && rest_.front() != '"')) {
      std::string_view plain(rest_.begin(),
                             at_end() ? rest_.begin() : std::ranges::find_first_of(rest_, ends));
      plain = plain.substr(0, plain.find(" %"));
      rest_.remove_prefix(plain.size());
      return std::string(trimmed(plain));
    }
    std::string text;
    for (std::size_t at = 1; at < rest_.size(); ++at) {
      if (rest_[at] == rest_.front()) {
        rest_.remove_prefix(at + 1);
        return text;
      }
      at += rest_[at] == '\\' && at + 1 < rest_.size() ? 1 : 0;
      text += rest_[at];
    }
    reject("line ", line_, " opens a quote that is never closed");
  }

  void require_end() {
    if (!at_end()) {
      reject("line ", line_, ": ", excerpt(rest_), " is not expected here");
    }
  }

 private:
  std::string_view rest_;
  std::size_t line_;
};

struct Attribute {
  std::string name;
  bool numeric = false;
  /// Empty unless it is nominal.
  Texts choices{};
  std::unordered_set<std::string> declared{};
};

Attribute read_attribute(ArffScanner& scanner) {
  Attribute attribute{scanner.word(" \t{")};
  if (scanner.take('{')) {
    do {
      attribute.choices.push_back(scanner.word(",}"));
    } while (scanner.take(','));
    attribute.declared.insert(attribute.choices.begin(), attribute.choices.end());
    attribute.numeric = attribute.choices == Texts{"0", "1"} ||
                        std::ranges::all_of(attribute.choices,
                                            [](auto& one) { return parse_truth(one).has_value(); });
    return attribute;
  }
  const std::string type = lower_case(scanner.word(" \t["));
  attribute.numeric = type == "numeric" || type == "real" || type == "integer";
  if (!attribute.numeric && type != "string" && type != "date") {
    reject("line ", scanner.line(), ": attributes of type ", excerpt(type), " cannot be read");
  }
  return attribute;
}

std::vector<Attribute> read_attributes(LineReader& lines) {
  std::vector<Attribute> attributes;
  while (const auto line = lines.next()) {
    ArffScanner scanner(*line, lines.number());
    const std::string keyword = lower_case(scanner.word(" \t"));
    if (keyword == "@attribute") {
      attributes.push_back(read_attribute(scanner));
    } else if (keyword == "@data" && !attributes.empty()) {
      return attributes;
    } else if (!keyword.starts_with('@') && !keyword.empty() && !attributes.empty()) {
      reject("line ", lines.number(), ": ", excerpt(keyword), " stands before @data");
    }
  }
  reject("is no ARFF file: it lacks @attribute or @data lines");
}

/// As in Weka, a nominal last attribute is the class. The declarations stand in for the rows.
Columns arff_roles(const std::vector<Attribute>& attributes, const ReadOptions& options) {
  Texts header;
  std::vector<ColumnFacts> facts;
  for (const Attribute& attribute : attributes) {
    header.push_back(attribute.name);
    facts.push_back({.rows = 1,
                     .numbers = attribute.numeric ? 1U : 0U,
                     .words = attribute.numeric ? 0U : 1U,
                     .different = attribute.choices.empty() ? 1U : 0U});
  }
  Columns columns(std::move(header), attributes.size(), options);
  if (const std::size_t last = attributes.size() - 1; !options.label_column &&
                                                      !attributes[last].choices.empty() &&
                                                      columns.role(last) == Role::open) {
    columns.assign(last, Role::label);
  }
  assign_table_roles(columns, facts, options);
  return columns;
}

class ArffRows {
 public:
  ArffRows(std::vector<Attribute> attributes, const ReadOptions& options)
      : attributes_(std::move(attributes)),
        columns_(arff_roles(attributes_, options)),
        id_(columns_.with(Role::id)),
        label_(columns_.with(Role::label)),
        keep_missing_(options.keep_missing),
        feature_of_(attributes_.size()),
        dense_(columns_.features().size()) {
    columns_.announce(data_);
    for (std::size_t feature = 0; feature < columns_.features().size(); ++feature) {
      feature_of_[columns_.features()[feature]] = feature;
      if (parse_truth(omitted_value(columns_.features()[feature])) == 1.0) {
        true_when_omitted_.push_back(columns_.features()[feature]);
      }
    }
  }

  void add(ArffScanner& scanner) {
    const bool sparse_row = scanner.take('{');
    is_sparse_ = rows_++ == 0 ? sparse_row : is_sparse_;
    if (!is_sparse_) {
      dense_row_ = dense_.add();
      std::ranges::fill(dense_row_, 0.0);
    }
    if (label_) {
      data_.true_labels.push_back(omitted_value(*label_));
    }
    if (id_) {
      data_.row_names.push_back(omitted_value(*id_));
    }
    sparse_row ? add_sparse(scanner) : add_dense(scanner);
    scanner.require_end();
  }

  Dataset finish() {
    if (is_sparse_) {
      data_.sparse_values = sparse_.finish(rows_, columns_.features().size());
    } else {
      data_.values = dense_.finish();
    }
    return std::move(data_);
  }

 private:
  /// What a sparse row means by leaving a column out.
  [[nodiscard]] std::string omitted_value(std::size_t column) const {
    return attributes_[column].choices.empty() ? "0" : attributes_[column].choices.front();
  }

  void add_dense(ArffScanner& scanner) {
    // Weka ends a cell at a space. Between commas, other writers leave spaces in their text.
    const bool spaced = !scanner.has_ahead(',') && !scanner.has_ahead('\t');
    std::size_t column = 0;
    do {
      const bool plain = column < attributes_.size() && attributes_[column].numeric;
      const std::string cell = scanner.word(spaced || plain ? ", \t" : ",\t");
      if (column < attributes_.size()) {
        store(column, cell, scanner.line());
      }
      ++column;
    } while (scanner.take(',') ? !scanner.at_end()
                               : !scanner.at_end() && column < attributes_.size());
    if (column != attributes_.size()) {
      reject("line ", scanner.line(), " has ", column, " values for ", attributes_.size(),
             " attributes");
    }
  }

  void add_sparse(ArffScanner& scanner) {
    std::vector<std::size_t> omitted = true_when_omitted_;
    for (std::uint64_t least = 0; !scanner.take('}'); scanner.take(',')) {
      const std::uint64_t column = count_on_line(scanner.word(" \t"), scanner.line());
      if (column < least || column >= attributes_.size()) {
        reject("line ", scanner.line(), ": indices must rise, from 0 to ", attributes_.size() - 1,
               ", but one is ", column);
      }
      store(column, scanner.word(",}"), scanner.line());
      std::erase(omitted, column);
      least = column + 1;
    }
    for (const std::size_t column : omitted) {
      store(column, omitted_value(column), scanner.line());
    }
  }

  void store(std::size_t column, const std::string& cell, std::size_t line) {
    const auto refuse = [&](const Message& why) {
      reject("line ", line, ", ", columns_.describe(column), ": ", excerpt(cell), why);
    };
    const bool missing = cell == "?" || cell.empty();
    if (const auto& declared = attributes_[column].declared;
        !declared.empty() && !missing && !declared.contains(cell)) {
      refuse(Message(" is not among the values that its @attribute line declares"));
    }
    if (column == label_) {
      data_.true_labels.back() = is_missing(cell) ? "?" : cell;
    } else if (column == id_) {
      data_.row_names.back() = cell;
    } else if (const auto feature = feature_of_[column]) {
      const std::optional<double> plain = parse_number(cell);
      const double number = plain ? *plain : parse_truth(cell).value_or(NAN);
      if (!std::isfinite(number) && !(keep_missing_ && is_missing(cell))) {
        refuse(is_missing(cell) ? Message(" is a missing value; ", OptionName{"missing", "fill"},
                                          " estimates it")
                                : Message(" is not a finite number"));
      }
      if (is_sparse_) {
        sparse_.add(rows_ - 1, *feature, number);
      } else {
        dense_row_[*feature] = number;
      }
    }
  }

  std::vector<Attribute> attributes_;
  Columns columns_;
  std::optional<std::size_t> id_;
  std::optional<std::size_t> label_;
  bool keep_missing_;
  /// Those declared as {true, false}.
  std::vector<std::size_t> true_when_omitted_;
  std::vector<std::optional<std::size_t>> feature_of_;
  /// The first row decides how the matrix is stored.
  bool is_sparse_ = false;
  std::size_t rows_ = 0;
  DenseRows dense_;
  std::span<double> dense_row_;
  SparseEntries sparse_;
  Dataset data_{.kind = DataKind::features};
};

}  // namespace

Dataset parse_arff(LineReader& lines, const ReadOptions& options) {
  ArffRows rows(read_attributes(lines), options);
  while (const auto line = lines.next()) {
    if (ArffScanner scanner(*line, lines.number()); !scanner.at_end()) {
      rows.add(scanner);
    }
  }
  return rows.finish();
}

}  // namespace gramsmith::detail
