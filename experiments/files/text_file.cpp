#include <algorithm>
#include <fstream>

#include <gramsmith/experiments/files/arff.hpp>
#include <gramsmith/experiments/files/edge_layout.hpp>
#include <gramsmith/experiments/files/edge_list.hpp>
#include <gramsmith/experiments/files/libsvm.hpp>
#include <gramsmith/experiments/files/matrix_market.hpp>
#include <gramsmith/experiments/files/names_file.hpp>
#include <gramsmith/experiments/files/table.hpp>
#include <gramsmith/experiments/files/text_file.hpp>

namespace gramsmith::detail {
namespace {

bool some_line_begins(const Texts& lines, std::string_view start) {
  return std::ranges::any_of(lines, [&](std::string_view line) {
    return lower_case(std::string(trimmed(line).substr(0, start.size()))) == start;
  });
}

bool holds_edges(const std::string& extension, const Texts& lines, const ReadOptions& options) {
  if (extension == ".edges" || extension == ".edgelist") {
    return options.kind != DataKind::features;
  }
  if (options.kind || options.label_column) {
    return options.kind == DataKind::edges;
  }
  const Likeness likeness = likeness_to_edges(lines);
  if (likeness == Likeness::some) {
    reject(
        "could be an edge list or a table of features; say which with --kind edges or --kind "
        "features");
  }
  return likeness == Likeness::plain;
}

}  // namespace

Dataset read_text_file(const Path& path, const ReadOptions& options) {
  require_readable(path);
  std::ifstream stream(path, std::ios::binary);
  LineReader lines(stream);
  const std::string extension = extension_of(path);
  if (extension == ".mtx" || some_line_begins(lines.preview(), "%%matrixmarket")) {
    Dataset data = parse_matrix_market(lines);
    read_names_beside(path, data);
    return data;
  }
  if (extension == ".arff" || some_line_begins(lines.preview(), "@attribute")) {
    return parse_arff(lines, options.label_column);
  }
  if (extension == ".libsvm" || extension == ".svm" || extension == ".svmlight" ||
      (options.kind != DataKind::edges && looks_like_libsvm(lines.preview()))) {
    return parse_libsvm(lines);
  }
  return holds_edges(extension, lines.preview(), options)
             ? parse_edge_list(lines)
             : parse_table(lines, options.label_column);
}

}  // namespace gramsmith::detail
