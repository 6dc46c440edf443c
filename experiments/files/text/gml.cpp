#include <algorithm>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/text/edge_graph.hpp>
#include <gramsmith/experiments/files/text/gml.hpp>
#include <gramsmith/experiments/files/text/gml_records.hpp>

namespace gramsmith::detail {
namespace {

bool tells_nodes_apart(const Layout& nodes, std::size_t column) {
  std::unordered_set<std::string_view> seen{""};
  return std::ranges::all_of(nodes.rows,
                             [&](const Row& row) { return seen.insert(row.at(column)).second; });
}

/// The labels name the nodes, as in NetworkX, if each has its own.
std::size_t naming_column(const Layout& nodes, const Columns& columns) {
  const std::optional<std::size_t> chosen = columns.with(Role::id);
  if (chosen && !tells_nodes_apart(nodes, *chosen)) {
    reject("the attribute ", excerpt(columns.name(*chosen)),
           " does not give each node its own name");
  }
  return chosen.value_or(tells_nodes_apart(nodes, 1) ? 1 : 0);
}

/// By the ids that the edges use.
using NodeNumbers = std::unordered_map<std::string_view, arma::uword>;

NodeNumbers add_nodes(const Layout& nodes, std::size_t names, EdgeGraph& graph) {
  NodeNumbers numbers;
  for (const Row& row : nodes.rows) {
    if (row.at(0).empty() || numbers.contains(row.at(0))) {
      reject("line ", row.line, ": the node has no id of its own");
    }
    numbers.emplace(row.at(0), graph.node(std::string(row.at(names))));
  }
  return numbers;
}

void add_edges(const Layout& edges, const EdgeRoles& roles, const NodeNumbers& numbers,
               EdgeGraph& graph) {
  const std::optional<std::size_t> weight = roles.columns.with(Role::weight);
  for (const Row& row : edges.rows) {
    const auto end = [&](std::size_t column) {
      const auto found = numbers.find(row.at(column));
      if (found == numbers.end()) {
        reject("line ", row.line, ": the edge's ", edges.header[column], ' ',
               excerpt(row.at(column)), " is no node's id");
      }
      return found->second;
    };
    // As in NetworkX, an edge without a weight has 1.
    const bool given = weight && (roles.distances || !row.at(*weight).empty());
    graph.add(end(0), end(1), given ? number_on_line(row.at(*weight), row.line) : 1.0);
  }
}

}  // namespace

bool looks_like_gml(const Texts& lines) {
  std::string start;
  for (const std::string& line : std::span(lines).first(std::min<std::size_t>(lines.size(), 20))) {
    start += '\n';
    for (const char c : line.substr(0, 40)) {
      start.append(c == ' ' || c == '\t' ? 0 : 1, c);
    }
  }
  return start.find("\ngraph[") != std::string::npos ||
         start.find("\ngraph\n[") != std::string::npos;
}

Dataset parse_gml(LineReader& lines, const ReadOptions& options) {
  GmlRecords records = read_gml_records(lines);
  // These number and name the edges, as NetworkX and Gephi write them.
  ReadOptions edge_options = options;
  for (const std::string name : {"key", "label"}) {
    if (std::ranges::count(records.edges.header, name) > 0 && options.weight_column != name) {
      edge_options.drop.push_back(name);
    }
  }
  const EdgeRoles roles = edge_roles(records.edges, edge_options);
  const Columns columns(records.nodes.header, records.nodes.width,
                        {.label_column = options.label_column, .id_column = options.id_column});
  const std::size_t names = naming_column(records.nodes, columns);
  EdgeGraph graph(roles.distances);
  add_edges(records.edges, roles, add_nodes(records.nodes, names, graph), graph);
  Dataset data = graph.finish({concat("GML format: the nodes go by their ", columns.name(names))});
  if (const auto weight = roles.columns.with(Role::weight)) {
    data.notes.push_back(concat("the edges' ", roles.columns.name(*weight), " is their ",
                                roles.distances ? "distance" : "strength"));
  }
  if (const auto label = columns.with(Role::label)) {
    for (const Row& row : records.nodes.rows) {
      data.true_labels.emplace_back(is_missing(row.at(*label)) ? "?" : row.at(*label));
    }
  }
  return data;
}

}  // namespace gramsmith::detail
