#include <algorithm>
#include <utility>

#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/delimited/number_style.hpp>
#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/experiments/files/text/edge_graph.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>

namespace gramsmith::detail {
namespace {

bool has_attributes(const Row& row) {
  return row.cells.size() == 3 && row.cells[2].starts_with('{') && row.cells[2].ends_with('}');
}

/// The value of `key` in NetworkX's `{'weight': 2}`.
std::optional<std::string> attribute_in(std::string_view cell, const std::string& key) {
  const std::string opening = '\'' + key + "':";
  const std::size_t at = cell.find(opening);
  if (at == std::string_view::npos) {
    return std::nullopt;
  }
  cell.remove_prefix(at + opening.size());
  cell = cell.substr(0, cell.find_first_of("),}"));
  // NumPy 2 prints its numbers as np.float64(0.5).
  return std::string(trimmed(cell.substr(cell.find('(') + 1)));
}

/// The attribute that stands for the weight in the first rows, if they have attributes.
std::optional<std::string> weight_attribute(const std::vector<Row>& head,
                                            const ReadOptions& options) {
  const auto is_used = [&](const std::string& key) {
    return std::ranges::any_of(head, [&](const Row& row) {
      return has_attributes(row) && attribute_in(row.cells[2], key);
    });
  };
  if (std::ranges::none_of(head, has_attributes)) {
    return std::nullopt;
  }
  if (options.weight_column && is_used(*options.weight_column)) {
    return options.weight_column;
  }
  return !is_used("weight") && is_used("distance") ? "distance" : "weight";
}

void unpack_attributes(Row& row, const std::optional<std::string>& key) {
  if (key && has_attributes(row)) {
    row.cells[2] = attribute_in(row.cells[2], *key).value_or(*key == "distance" ? "" : "1");
  }
}

class EdgeRows {
 public:
  /// The two sides of a `bipartite` graph number their nodes apart.
  EdgeRows(const Layout& layout, const ReadOptions& options, bool bipartite)
      : roles_(edge_roles(layout, options)),
        source_(roles_.columns.with(Role::source).value_or(0)),
        target_(roles_.columns.with(Role::target).value_or(1)),
        weight_(roles_.columns.with(Role::weight)),
        bipartite_(bipartite),
        style_(layout, roles_.columns.all_with(Role::weight), options.decimal_mark),
        graph_(roles_.distances),
        notes_(layout.notes) {}

  void add(const Row& row) {
    const std::size_t width = roles_.columns.width();
    if (row.cells.size() < width || row.used_width() > width) {
      reject("line ", row.line, " has ", row.used_width(), " cells, but most edges have ", width);
    }
    const double weight = !weight_ ? 1.0 : style_.read(row.cells[*weight_], [&] {
      return concat("line ", row.line, ", column ", *weight_ + 1, " (the weight)");
    });
    weighted_ = weighted_ || weight != 1.0;
    const arma::uword source = node_at(row, source_);
    graph_.add(source, node_at(row, target_), weight);
    if (row.starts_like_comment() && !std::exchange(seen_sign_, true)) {
      notes_.push_back(concat("line ", row.line,
                              " is read as an edge; a comment needs a space after its ",
                              row.cells[0][0]));
    }
  }

  Dataset finish() {
    style_.finish(notes_);
    if (bipartite_) {
      notes_.emplace_back("the graph is bipartite, so its nodes are named L1, L2, … and R1, R2, …");
    }
    if (weight_ && (roles_.distances || (weighted_ && !roles_.columns.header().empty()))) {
      notes_.push_back(concat(roles_.columns.describe(*weight_), " holds the ",
                              roles_.distances ? "distances" : "weights"));
    }
    Dataset data = graph_.finish(std::move(notes_));
    roles_.columns.announce(data);
    data.other_ids.clear();
    sort_numbered_nodes(data, bipartite_ ? 1 : 0);
    return data;
  }

 private:
  arma::uword node_at(const Row& row, std::size_t column) {
    const std::string& name = row.cells[column];
    if (name.empty()) {
      reject("line ", row.line, ", column ", column + 1, ": the node has no name");
    }
    return bipartite_ ? graph_.node((column == source_ ? 'L' : 'R') + name) : graph_.node(name);
  }

  EdgeRoles roles_;
  std::size_t source_;
  std::size_t target_;
  std::optional<std::size_t> weight_;
  bool bipartite_;
  NumberStyle style_;
  EdgeGraph graph_;
  Texts notes_;
  bool weighted_ = false;
  bool seen_sign_ = false;
};

}  // namespace

std::optional<std::string> konect_banner(const Row& row) {
  const Texts words =
      row.starts_like_comment() && row.cells.size() < 5
          ? cells_of(concat(row.at(0), ' ', row.at(1), ' ', row.at(2), ' ', row.at(3)), ' ')
          : Texts();
  const bool is_banner = words.size() > 1 && words.size() < 4 && words[0] == "%" &&
                         (words[1] == "sym" || words[1] == "asym" || words[1] == "bip");
  return is_banner ? std::optional(words[1]) : std::nullopt;
}

Dataset parse_edge_list(std::vector<Row> head, RowReader& rest, const ReadOptions& options) {
  const std::optional<std::string> banner = head.empty() ? std::nullopt : konect_banner(head[0]);
  const std::optional<std::string> key = weight_attribute(head, options);
  for (Row& row : head) {
    unpack_attributes(row, key);
  }
  Layout layout = find_edge_layout(std::move(head), rest.separator());
  if (layout.rows.empty()) {
    reject(
        "holds no edges: each row needs two nodes, and may have a weight; if names hold spaces, "
        "separate them by tabs or commas");
  }
  if (layout.header.empty() && (banner || key) && layout.width <= 4) {
    layout.header = {"source", "target", key.value_or("weight"), "timestamp"};
    layout.header.resize(layout.width);
  }
  EdgeRows edges(layout, options, banner == "bip");
  for (const Row& row : layout.rows) {
    edges.add(row);
  }
  for (Row row; rest.next(row);) {
    unpack_attributes(row, key);
    if (!is_edge_comment(row, layout.width)) {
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
  const bool symmetric = graph.is_symmetric(1e-12);
  const arma::sp_mat backward = symmetric ? arma::sp_mat(arma::size(graph)) : graph.t();
  for (arma::uword node = 0; node < graph.n_cols; ++node) {
    bool mentioned = false;
    for (auto edge = graph.begin_col(node); edge != graph.end_col(node) && edge.row() <= node;
         ++edge) {
      write(edge.row(), node, *edge);
      mentioned = true;
    }
    for (auto edge = backward.begin_col(node); edge != backward.end_col(node) && edge.row() < node;
         ++edge) {
      write(node, edge.row(), *edge);
      mentioned = true;
    }
    if (!mentioned) {
      write(node, node, 0.0);
    }
  }
}

}  // namespace gramsmith::detail
