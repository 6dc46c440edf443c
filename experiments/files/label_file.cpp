#include <algorithm>
#include <array>
#include <cmath>

#include <gramsmith/experiments/files/binary/npy.hpp>
#include <gramsmith/experiments/files/binary/variables.hpp>
#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/delimited/column_names.hpp>
#include <gramsmith/experiments/files/delimited/delimited.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/io/spelling.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith {
namespace detail {
namespace {

Texts labels_by_row(Texts lines, const PointIds& points) {
  for (std::string& line : lines) {
    // pandas writes a missing label so, where an empty row would be lost.
    line = line == "\"\"" ? "?" : line;
    line.erase(line.find_last_not_of(",;\t ") + 1);
  }
  Texts labels;
  for (Row& row : split_rows(lines, ',')) {
    if (row.cells.size() > 1 ||
        (!row.quoted && row.cells.front().find_first_of("\t;") != std::string::npos)) {
      reject("line ", row.line, " has several cells, but no row begins with ",
             points.named() ? "a row name of the input" : "an id from 0",
             "; a label file has a label, or an id and a label, on each row");
    }
    labels.push_back(std::move(row.cells.front()));
  }
  return labels;
}

/// A header is unlike every label: it appears once, and is neither a number nor a mark for unknown.
bool starts_with_header(const Texts& labels) {
  const std::string& first = labels.front();
  return std::ranges::count(labels, first) == 1 && !parse_number(first) && !is_missing(first);
}

/// As pandas heads a series without a name.
bool starts_with_column_number(const Texts& labels) {
  return labels.front() == "0" && std::ranges::count(labels, "0") == 1;
}

/// A class that other tools write for an unknown label: a word such as null, or -1 among 0, 1, 2, …
std::optional<std::string> false_class(const Texts& classes) {
  constexpr auto words = std::to_array<std::string_view>({"na", "null"});
  const auto word = std::ranges::find_first_of(classes, words, {}, lower_case);
  if (word != classes.end()) {
    return *word;
  }
  std::optional<std::string> found;
  for (const std::string& name : classes) {
    const std::optional<double> number = parse_number(name);
    if (number == -1.0) {
      found = name;
    } else if (!number || *number < 0.0 || *number != std::floor(*number)) {
      return std::nullopt;
    }
  }
  return classes.size() > 1 ? found : std::nullopt;
}

bool is_word_above_numbers(const Texts& labels) {
  return labels.size() > 2 && starts_with_header(labels) &&
         std::all_of(labels.begin() + 1, labels.end(), [](const std::string& label) {
           return parse_number(label) || is_missing(label);
         });
}

Texts labels_in(const Source& source, const PointIds& points, const Texts& other_ids,
                Texts& notes) {
  if (holds_variables(source.file)) {
    return read_label_variable(source);
  }
  if (extension_of(source.file) == ".npy") {
    return NpyArray(MappedFile(source.file).bytes()).texts();
  }
  Texts lines = read_lines_but_comments(source.file);
  if (std::optional<Texts> labels = labels_by_id(lines, points, other_ids, notes)) {
    return std::move(*labels);
  }
  Texts labels = labels_by_row(std::move(lines), points);
  if (labels.size() == points.count() + 1 &&
      (starts_with_header(labels) || starts_with_column_number(labels))) {
    notes.push_back(excerpt(labels.front()) + " was taken as the header");
    labels.erase(labels.begin());
  }
  if (labels.size() != points.count()) {
    reject("there are ", labels.size(), " labels for ", points.count(), " points; ",
           labels.size() < points.count()
               ? "write ? for an unknown one, since empty rows are skipped"
               : "a header must be text that is not also a label");
  }
  if (!labels.empty() && starts_with_header(labels) && names_labels(labels.front())) {
    reject("there are ", labels.size() - 1, " labels for ", points.count(),
           " points below the header ", excerpt(labels.front()),
           "; write ? for an unknown one, since empty rows are skipped");
  }
  if (points.named()) {
    notes.emplace_back(
        "it has no ids, so the labels follow the order of the input's rows or nodes");
  }
  if (is_word_above_numbers(labels)) {
    notes.push_back(excerpt(labels.front()) +
                    " counts as the first point's class; if it is a header, a label is missing");
  }
  return labels;
}

void note_suspicious_classes(LabelFile& file) {
  const Texts& classes = file.labels.class_names();
  if (const auto name = false_class(classes)) {
    file.notes.push_back(*name + " counts as a class; write ? for an unknown label");
  }
  if (const auto pair = spelt_alike(classes)) {
    file.notes.push_back(*pair + " count as different classes");
  }
  if (classes.size() > 2 && classes.size() == file.labels.size()) {
    file.notes.emplace_back("every row has a different label");
  }
}

}  // namespace
}  // namespace detail

LabelFile read_labels(const std::filesystem::path& path, arma::uword points,
                      const std::vector<std::string>& names,
                      const std::vector<std::string>& other_ids) {
  return detail::naming_file(path, [&] {
    std::vector<std::string> notes;
    std::vector<std::string> labels =
        detail::labels_in(detail::Source::parse(path), {points, names}, other_ids, notes);
    std::ranges::replace_if(labels, detail::is_missing, std::string("?"));
    LabelFile file{Labels(labels), std::move(notes)};
    if (file.labels.size() != points) {
      detail::reject("there are ", file.labels.size(), " labels for ", points, " points");
    }
    detail::note_suspicious_classes(file);
    return file;
  });
}

}  // namespace gramsmith
