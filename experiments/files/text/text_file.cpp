#include <algorithm>

#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/delimited/names_file.hpp>
#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {
namespace {

bool some_line_begins(const Texts& lines, std::string_view start) {
  return std::ranges::any_of(lines, [&](std::string_view line) {
    line = trimmed(line).substr(0, start.size());
    return line.starts_with(start.front()) && lower_case(std::string(line)) == start;
  });
}

bool holds_edges(const std::string& extension, const std::vector<Row>& head, char separator,
                 const ReadOptions& options) {
  if (options.kind == DataKind::features || options.kind == DataKind::edges) {
    return options.kind == DataKind::edges;
  }
  if (extension == ".edges" || extension == ".edgelist" || options.weight_column) {
    return true;
  }
  if (options.label_column || options.id_column || !options.feature_columns.empty()) {
    return options.among_views && likeness_to_edges(head, separator) == Likeness::plain;
  }
  const Likeness likeness = likeness_to_edges(head, separator);
  if (options.kind) {
    // Similarities or distances are edges unless they could be a square matrix.
    return likeness == Likeness::plain ||
           (likeness == Likeness::some && head.size() > head.back().used_width() + 1);
  }
  if (likeness == Likeness::some) {
    reject("could be an edge list or a table of features; say which with ",
           OptionName{"kind", "edges"}, " or ", OptionName{"kind", "features"});
  }
  return likeness == Likeness::plain;
}

/// With decimal commas, "1,5" on each line is one column.
char separator_for(const Texts& lines, const ReadOptions& options) {
  const char separator = find_separator(lines);
  const bool one_column =
      options.decimal_mark == ',' && std::ranges::all_of(lines, [](const std::string& line) {
        return std::ranges::count(line, ',') < 2;
      });
  return separator == ',' && one_column ? ';' : separator;
}

Dataset parse_delimited(LineReader& lines, const std::string& extension,
                        const ReadOptions& options) {
  RowReader rows(lines, separator_for(lines.preview(), options));
  std::vector<Row> head = rows.head();
  const bool may_be_triangle = options.kind != DataKind::features &&
                               options.kind != DataKind::edges && !options.keep_missing &&
                               !options.label_column && !picks_columns(options);
  if (may_be_triangle) {
    if (std::optional<Dataset> matrix = parse_triangle(head, rows, options)) {
      return std::move(*matrix);
    }
  }
  if (!holds_edges(extension, head, rows.separator(), options)) {
    return parse_table(std::move(head), rows, options);
  }
  // The other options are for the tables beside it.
  const ReadOptions for_edges{.kind = options.kind,
                              .weight_column = options.weight_column,
                              .decimal_mark = options.decimal_mark};
  return parse_edge_list(std::move(head), rows, options.among_views ? for_edges : options);
}

}  // namespace

Dataset read_text_file(const Path& path, const ReadOptions& options) {
  LineReader lines(path);
  const Texts& top = lines.preview();
  const std::string extension = text_extension_of(path);
  if (extension == ".arff" || some_line_begins(top, "@attribute")) {
    return parse_arff(lines, options);
  }
  if (extension == ".gml" || looks_like_gml(top)) {
    return parse_gml(lines, options);
  }
  Dataset data;
  if (extension == ".mtx" || some_line_begins(top, "%%matrixmarket") ||
      some_line_begins(top, "%matrixmarket")) {
    data = parse_matrix_market(lines, options);
    read_names_beside(path, data);
  } else if (extension == ".libsvm" || extension == ".svm" || extension == ".svmlight" ||
             (options.kind != DataKind::edges && looks_like_libsvm(top))) {
    data = parse_libsvm(lines, options);
  } else if (extension == ".phy" || extension == ".phylip" || looks_like_phylip(top)) {
    data = parse_phylip(lines);
  } else {
    return parse_delimited(lines, extension, options);
  }
  apply_roles(data, options);
  return data;
}

}  // namespace gramsmith::detail
