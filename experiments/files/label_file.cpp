#include <algorithm>

#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/delimited.hpp>
#include <gramsmith/experiments/files/label_file.hpp>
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
    if (row.cells.size() > 1 || row.cells.front().find_first_of("\t;") != std::string::npos) {
      reject("line ", row.line, " has several cells, but a label file has one label on each row");
    }
    labels.push_back(std::move(row.cells.front()));
  }
  return labels;
}

/// A header is unlike every label: it appears once, and is neither a number nor a mark for unknown.
bool starts_with_header(const std::vector<std::string>& labels) {
  const std::string& first = labels.front();
  return std::ranges::count(labels, first) == 1 && !parse_number(first) && first != "?" &&
         first != "NA";
}

bool minus_one_looks_unknown(const std::vector<std::string>& classes) {
  return classes.size() > 1 && std::ranges::count(classes, "-1") == 1 &&
         std::ranges::all_of(classes, [](const std::string& name) {
           return name == "-1" || name.find_first_not_of("0123456789") == std::string::npos;
         });
}

}  // namespace

Labels read_labels(const Path& path, std::size_t points, std::vector<std::string>& notes) {
  return naming_file(path, [&] {
    std::vector<std::string> names = parse_labels(read_bytes(path));
    if (names.size() == points + 1 && starts_with_header(names)) {
      notes.push_back(concat(path.string(), ": '", names.front(), "' was taken as the header"));
      names.erase(names.begin());
    }
    if (names.size() != points) {
      reject("there are ", names.size(), " labels for ", points,
             " points; write ? for an unknown one");
    }
    Labels labels(names);
    if (minus_one_looks_unknown(labels.class_names())) {
      notes.push_back(path.string() + ": -1 counts as a class; write ? for an unknown label");
    }
    if (points > 2 && labels.class_names().size() == points) {
      notes.push_back(path.string() + ": every row has a different label");
    }
    return labels;
  });
}

}  // namespace gramsmith::detail
