#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include <boost/locale/encoding_utf.hpp>

#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/text/edge_graph.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/framework/base/memory.hpp>

namespace gramsmith::detail {
namespace {

/// What "amp", "#233" or "#xe9" stands for, or nothing.
std::string entity_text(std::string_view name) {
  constexpr auto named = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"amp", "&"}, {"quot", "\""}, {"lt", "<"}, {"gt", ">"}, {"apos", "'"}});
  if (!name.starts_with('#')) {
    const auto* found = std::ranges::find(named, name, &decltype(named)::value_type::first);
    return found == named.end() ? "" : std::string(found->second);
  }
  const bool hexadecimal = name.starts_with("#x");
  name.remove_prefix(hexadecimal ? 2 : 1);
  std::uint32_t code = 0;
  const auto [end, error] =
      std::from_chars(name.data(), name.data() + name.size(), code, hexadecimal ? 16 : 10);
  return end == name.data() + name.size() && code != 0
             ? boost::locale::conv::utf_to_utf<char>(std::u32string(1, code))
             : "";
}

std::string without_entities(std::string_view text) {
  constexpr std::size_t longest = 10;
  std::string plain;
  while (!text.empty()) {
    const std::size_t end = text.front() == '&' ? text.substr(0, longest).find(';') : 0;
    const std::string entity = end > 0 && end < longest ? entity_text(text.substr(1, end - 1)) : "";
    plain += entity.empty() ? text.substr(0, 1) : entity;
    text.remove_prefix(entity.empty() ? 1 : end + 1);
  }
  return plain;
}

/// The nodes and the edges of a GML graph as two tables, with a column for each attribute. Those of
/// the nodes begin with id and label, and those of the edges with source and target.
struct GmlRecords {
  Layout nodes{.width = 2, .header = {"id", "label"}};
  Layout edges{.width = 2, .header = {"source", "target"}};
};

struct GmlToken {
  enum class Type : unsigned char { word, quoted, open, close, end };
  Type type = Type::end;
  std::string text{};
};

class GmlReader {
 public:
  explicit GmlReader(LineReader& lines) : lines_(lines) {}

  GmlRecords read() {
    std::size_t graphs = 0;
    for_each_pair(Type::end, [&](const std::string& key, const GmlToken& value) {
      if (key != "graph" || value.type != Type::open) {
        skip(value);
      } else if (++graphs > 1) {
        reject("line ", lines_.number(), " begins a second graph; a file may hold one");
      } else {
        read_graph();
      }
    });
    if (records_.nodes.rows.empty()) {
      reject("is no GML graph: it has no node [ … ] inside graph [ … ]");
    }
    return std::move(records_);
  }

 private:
  using Type = GmlToken::Type;

  bool next_line() {
    const std::optional<std::string_view> line = lines_.next();
    rest_ = line.value_or("");
    return line.has_value();
  }

  GmlToken next() {
    for (rest_ = trimmed(rest_); rest_.empty() || rest_.front() == '#'; rest_ = trimmed(rest_)) {
      if (!next_line()) {
        return {};
      }
    }
    const std::size_t length = std::min(rest_.find_first_of(" \t[]\""), rest_.size());
    const std::string_view text = rest_.substr(0, std::max<std::size_t>(length, 1));
    rest_.remove_prefix(text.size());
    if (length > 0) {
      return {Type::word, std::string(text)};
    }
    if (text == "\"") {
      return {Type::quoted, take_quoted()};
    }
    return {text == "[" ? Type::open : Type::close, std::string(text)};
  }

  std::string take_quoted() {
    constexpr std::size_t max_bytes = 1'000'000;
    const std::size_t opened = lines_.number();
    std::string text;
    while (rest_.find('"') == std::string_view::npos) {
      text.append(rest_).push_back('\n');
      if (text.size() > max_bytes || !next_line()) {
        reject("line ", opened, " opens a quote that is never closed");
      }
    }
    text.append(rest_.substr(0, rest_.find('"')));
    rest_.remove_prefix(rest_.find('"') + 1);
    return without_entities(text);
  }

  template <class Take>
  void for_each_pair(Type last, const Take& take) {
    for (GmlToken key = next(); key.type != last; key = next()) {
      const std::size_t line = lines_.number();
      const GmlToken value = key.type == Type::word ? next() : key;
      if (key.type == Type::end || (value.type == Type::end && last != Type::end)) {
        reject("is cut short: a [ is never closed");
      }
      if (key.type != Type::word || value.type == Type::close || value.type == Type::end) {
        reject("line ", line, ": ", excerpt(key.text), " is not a key with a value");
      }
      take(lower_case(key.text), value);
    }
  }

  void skip(const GmlToken& value) {
    for (std::size_t depth = value.type == Type::open ? 1 : 0; depth > 0;) {
      const Type type = next().type;
      if (type == Type::end) {
        reject("is cut short: a [ is never closed");
      }
      depth += type == Type::open ? 1 : 0;
      depth -= type == Type::close ? 1 : 0;
    }
  }

  void read_graph() {
    for_each_pair(Type::close, [&](const std::string& key, const GmlToken& value) {
      if (value.type == Type::open && (key == "node" || key == "edge")) {
        read_record(key == "node" ? records_.nodes : records_.edges);
      } else {
        skip(value);
      }
    });
  }

  void read_record(Layout& table) {
    constexpr std::size_t max_attributes = 1000;
    Row row{lines_.number(), Texts(2)};
    for_each_pair(Type::close, [&](const std::string& key, const GmlToken& value) {
      if (value.type == Type::open) {
        skip(value);
        return;
      }
      const auto column =
          static_cast<std::size_t>(std::ranges::find(table.header, key) - table.header.begin());
      if (column == max_attributes) {
        reject("line ", row.line, " is past the limit of ", max_attributes, " attributes");
      }
      if (column == table.width) {
        table.header.push_back(key);
        ++table.width;
      }
      row.cells.resize(std::max(row.cells.size(), column + 1));
      row.cells[column] = value.text;
    });
    table.rows.push_back(std::move(row));
    if (std::has_single_bit(table.rows.size())) {
      require_bytes(
          static_cast<double>(table.rows.size() * (table.width + 4) * sizeof(std::string)),
          "the graph");
    }
  }

  LineReader& lines_;
  std::string_view rest_;
  GmlRecords records_;
};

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
  GmlRecords records = GmlReader(lines).read();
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
