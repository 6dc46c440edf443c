#include <algorithm>
#include <numeric>
#include <unordered_map>

#include <gramsmith/experiments/files/csv_output.hpp>
#include <gramsmith/experiments/files/decimal_marks.hpp>
#include <gramsmith/experiments/files/edge_layout.hpp>
#include <gramsmith/experiments/files/edge_list.hpp>
#include <gramsmith/experiments/files/separator.hpp>
#include <gramsmith/experiments/files/spelling.hpp>

namespace gramsmith::detail {
namespace {

/// Puts nodes that are all numbers in ascending order.
void sort_numbered_nodes(Dataset& data) {
  const Texts& names = data.row_names;
  if (!std::ranges::all_of(names, [](const std::string& name) {
        return std::isfinite(parse_number(name).value_or(NAN));
      })) {
    return;
  }
  std::vector<arma::uword> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](arma::uword node) { return parse_number(names[node]); });
  Texts sorted;
  std::vector<arma::uword> place(names.size());
  for (const arma::uword node : order) {
    place[node] = sorted.size();
    sorted.push_back(names[node]);
  }
  SparseEntries moved;
  for (auto entry = data.sparse_values.begin(); entry != data.sparse_values.end(); ++entry) {
    moved.add(place[entry.row()], place[entry.col()], *entry);
  }
  data.sparse_values = moved.finish(names.size(), names.size());
  data.row_names = std::move(sorted);
}

class EdgeCollector {
 public:
  EdgeCollector(const EdgeLayout& layout, char separator) : layout_(layout), marks_(separator) {}

  void add(const Row& row) {
    if (row.cells.size() < layout_.width || row.used_width() > layout_.width) {
      reject("line ", row.line, " has ", row.used_width(), " cells, but most edges have ",
             layout_.width);
    }
    const double weight = !layout_.weight ? 1.0 : marks_.read(row.cells[*layout_.weight], [&] {
      return concat("line ", row.line, ", column ", *layout_.weight + 1, " (the weight)");
    });
    const arma::uword source = node_at(row, layout_.source);
    edges_.add(source, node_at(row, layout_.target), weight);
    if (row.starts_like_comment() && doubt_.empty()) {
      doubt_ = concat("line ", row.line, " is read as an edge; a comment needs a space after its ",
                      row.cells[0][0]);
    }
    listed_ += weight != 0.0 ? 1 : 0;
  }

  /// A pair that is listed one way counts both ways, so the two usual forms give one graph.
  Dataset finish() {
    marks_.check();
    Dataset data{.row_names = std::move(names_), .notes = layout_.notes, .kind = DataKind::edges};
    const arma::sp_mat forth = edges_.finish(nodes_.size(), nodes_.size());
    const arma::sp_mat back = forth.t();
    SparseEntries both;
    std::size_t one_way = 0;
    std::size_t two_way = 0;
    std::size_t unequal = 0;
    for (auto edge = forth.begin(); edge != forth.end(); ++edge) {
      const double reverse = back(edge.row(), edge.col());
      both.add(edge.row(), edge.col(), reverse == 0.0 ? *edge : std::midpoint(*edge, reverse));
      if (reverse == 0.0) {
        both.add(edge.col(), edge.row(), *edge);
        ++one_way;
      } else if (edge.row() < edge.col()) {
        ++two_way;
        unequal += reverse != *edge ? 1 : 0;
      }
    }
    if (!doubt_.empty()) {
      data.notes.push_back(doubt_);
    }
    if (const auto pair = spelt_alike(data.row_names)) {
      data.notes.push_back(*pair + " count as different nodes");
    }
    if (listed_ > forth.n_nonzero) {
      data.notes.push_back(
          concat(listed_ - forth.n_nonzero, " of the rows repeat an edge, and add to its weight"));
    }
    if ((one_way > 0 && two_way > 0) || unequal > 0) {
      data.notes.push_back(concat("directions were dropped: the ", one_way,
                                  " pairs listed one way keep their weight, and the ", two_way,
                                  " listed both ways have the mean"));
    }
    data.sparse_values = both.finish(nodes_.size(), nodes_.size());
    sort_numbered_nodes(data);
    return data;
  }

 private:
  arma::uword node_at(const Row& row, std::size_t column) {
    const std::string& name = row.cells[column];
    if (name.empty()) {
      reject("line ", row.line, ", column ", column + 1, ": the node has no name");
    }
    const auto [node, is_new] = nodes_.try_emplace(name, nodes_.size());
    if (is_new) {
      names_.push_back(name);
    }
    return node->second;
  }

  const EdgeLayout& layout_;
  DecimalMarks marks_;
  std::unordered_map<std::string, arma::uword> nodes_;
  Texts names_;
  SparseEntries edges_;
  std::size_t listed_ = 0;
  std::string doubt_;
};

}  // namespace

Dataset parse_edge_list(LineReader& lines) {
  const char separator = separator_of_pairs(lines.preview());
  RowReader rows(lines, separator);
  const std::optional<EdgeLayout> layout = find_edge_layout(rows.head());
  if (!layout) {
    reject(
        "holds no edges: each row needs two nodes, and may have a weight; if names hold spaces, "
        "separate them by tabs or commas");
  }
  if (layout->header.empty() && layout->width > 3) {
    reject("has ", layout->width,
           " columns, but an edge has two nodes and at most a weight; to pick them, ",
           "add a header with source, target and weight");
  }
  EdgeCollector edges(*layout, separator);
  for (const Row& row : layout->rows) {
    edges.add(row);
  }
  for (Row row; rows.next(row);) {
    if (tidy_edge_row(row, layout->width)) {
      edges.add(row);
    }
  }
  return edges.finish();
}

void write_edge_list(std::ostream& stream, const arma::sp_mat& graph, const Texts& names) {
  const auto write = [&](arma::uword source, arma::uword target, double weight) {
    for (const arma::uword node : {source, target}) {
      write_text(stream, names.empty() ? std::to_string(node) : names[node]);
      stream << '\t';
    }
    stream << format_number(weight) << '\n';
  };
  stream << "# source\ttarget\tweight\n";
  for (arma::uword node = 0; node < graph.n_cols; ++node) {
    bool mentioned = false;
    for (auto edge = graph.begin_col(node); edge != graph.end_col(node) && edge.row() <= node;
         ++edge) {
      write(edge.row(), node, *edge);
      mentioned = true;
    }
    if (!mentioned) {
      write(node, node, 0.0);
    }
  }
}

}  // namespace gramsmith::detail
