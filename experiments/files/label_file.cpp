#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/delimited.hpp>
#include <gramsmith/experiments/files/label_file.hpp>
#include <gramsmith/experiments/files/npy.hpp>
#include <gramsmith/experiments/files/numbers.hpp>

namespace gramsmith::detail {
namespace {

std::vector<std::string> parse_labels(std::string_view text) {
  std::vector<std::string_view> lines = lines_of(text);
  for (std::string_view& line : lines) {
    line = line.starts_with("# ") ? "" : line.substr(0, line.find_last_not_of(",;\t ") + 1);
  }
  std::vector<std::string> labels;
  for (Row& row : split_rows(lines, ',')) {
    const bool quoted = lines.at(row.line - 1).starts_with('"');
    if (row.cells.size() > 1 ||
        (!quoted && row.cells.front().find_first_of("\t;") != std::string::npos)) {
      reject("line ", row.line, " has several cells, but a label file has one label on each row");
    }
    labels.push_back(std::move(row.cells.front()));
  }
  return labels;
}

std::vector<std::string> labels_of_array(const arma::mat& array) {
  if (!array.is_vec()) {
    reject("is ", array.n_rows, " by ", array.n_cols,
           ", but a label file has one label on each row");
  }
  return label_names(array);
}

/// A header is unlike every label: it appears once, and is neither a number nor a mark for unknown.
bool starts_with_header(const std::vector<std::string>& labels) {
  const std::string& first = labels.front();
  return std::ranges::count(labels, first) == 1 && !parse_number(first) && first != "?" &&
         first != "NA";
}

/// A class that other tools write for an unknown label: a word such as NaN, or -1 among 0, 1, 2, …
std::optional<std::string> false_class(const std::vector<std::string>& classes) {
  constexpr auto words =
      std::to_array<std::string_view>({"nan", "n/a", "#n/a", "na", "null", "<na>"});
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

std::optional<std::string> classes_alike(const std::vector<std::string>& classes) {
  std::map<std::string, std::string> by_lower_case;
  for (const std::string& name : classes) {
    const auto [earlier, is_new] = by_lower_case.try_emplace(lower_case(name), name);
    if (!is_new) {
      return concat("'", earlier->second, "' and '", name, "'");
    }
  }
  return std::nullopt;
}

bool is_word_above_numbers(const std::vector<std::string>& labels) {
  return labels.size() > 2 && starts_with_header(labels) &&
         std::all_of(labels.begin() + 1, labels.end(), [](const std::string& label) {
           return parse_number(label) || label == "?" || label == "NA";
         });
}

}  // namespace

Labels read_labels(const Path& path, std::size_t points, std::vector<std::string>& notes) {
  return naming_file(path, [&] {
    const std::string bytes = read_bytes(path);
    std::vector<std::string> names =
        extension_of(path) == ".npy" ? labels_of_array(parse_npy(bytes)) : parse_labels(bytes);
    if (names.size() == points + 1 && starts_with_header(names)) {
      notes.push_back(concat(path.string(), ": '", names.front(), "' was taken as the header"));
      names.erase(names.begin());
    }
    if (names.size() != points) {
      reject("there are ", names.size(), " labels for ", points, " points; ",
             names.size() < points ? "write ? for an unknown one, since empty rows are skipped"
                                   : "a header must be text that is not also a label");
    }
    Labels labels(names);
    if (is_word_above_numbers(names)) {
      notes.push_back(concat(path.string(), ": '", names.front(), "' counts as the first point's ",
                             "class; if it is a header, a label is missing"));
    }
    if (const auto name = false_class(labels.class_names())) {
      notes.push_back(
          concat(path.string(), ": ", *name, " counts as a class; write ? for an unknown label"));
    }
    if (const auto pair = classes_alike(labels.class_names())) {
      notes.push_back(concat(path.string(), ": ", *pair, " count as different classes"));
    }
    if (points > 2 && labels.class_names().size() == points) {
      notes.push_back(path.string() + ": every row has a different label");
    }
    return labels;
  });
}

}  // namespace gramsmith::detail
