#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <gramsmith/experiments/pipeline/input_summary.hpp>
#include <gramsmith/experiments/pipeline/several_views.hpp>
#include <gramsmith/framework/graphs/components.hpp>

namespace gramsmith::detail {
namespace {

/// The first few, separated by commas.
template <class Name>
std::string some_of(const arma::uvec& items, const Name& name) {
  constexpr arma::uword shown = 8;
  std::string text;
  for (arma::uword i = 0; i < std::min(items.n_elem, shown); ++i) {
    text += concat(i > 0 ? ", " : "", name(items[i]));
  }
  return items.n_elem > shown ? concat(text, " and ", items.n_elem - shown, " more") : text;
}

/// The first row that equals an earlier one, and that one.
std::pair<arma::uword, arma::uword> first_copy(const Copies& copies) {
  arma::uword row = 0;
  while (copies.place[row] == row) {
    ++row;
  }
  return {row, copies.place[row]};
}

void describe_view(View& view, const Texts& names, DataKind kind, const Console& console) {
  const Dataset& data = view.data;
  console.err << "read: " << view.source << ": " << enum_name(kind) << ", "
              << counted(data.rows(), kind == DataKind::edges ? "node" : "point");
  if (kind == DataKind::features) {
    console.err << " in " << counted(data.columns(), "column");
    if (!data.column_names.empty()) {
      console.err << " ("
                  << some_of(arma::regspace<arma::uvec>(0, data.columns() - 1),
                             [&](arma::uword column) { return data.column_names[column]; })
                  << ')';
    }
  }
  if (data.is_sparse() && kind != DataKind::edges) {
    console.err << ", sparse with " << counted(data.sparse_values.n_nonzero, "nonzero");
  }
  console.err << '\n';
  if (kind != DataKind::features && (kind != DataKind::distance || data.is_sparse())) {
    return;
  }
  if (const Copies& copies = view.copies_of_rows(); !copies.none()) {
    auto [copy, original] = first_copy(copies);
    if (!view.points.is_empty()) {
      copy = view.points[copy];
      original = view.points[original];
    }
    console.err << "note: " << counted(data.rows() - copies.originals.n_elem, "duplicate point")
                << " kept; by id, " << id_of(copy, names) << " is a copy of "
                << id_of(original, names) << '\n';
  }
}

}  // namespace

std::string id_of(arma::uword point, const Texts& names) {
  return names.empty() ? std::to_string(point) : names[point];
}

std::string counted(arma::uword count, std::string_view thing) {
  return concat(count, ' ', thing, count == 1 ? "" : "s");
}

std::string column_name(const Dataset& data, arma::uword column) {
  return data.column_names.empty() ? concat(column + 1) : excerpt(data.column_names[column]);
}

void describe_views(std::deque<View>& views, const Texts& names, const Settings& settings,
                    const Console& console) {
  const DataKind kind = settings.kind.value_or(DataKind::features);
  if (views.size() > 1 && (kind == DataKind::kernels || views.size() > 12)) {
    console.err << "read: " << views.size() << (kind == DataKind::kernels ? " kernels" : " views")
                << " of " << counted(points_in(views), "point") << '\n';
  } else {
    for (std::size_t view = 0; view < views.size(); ++view) {
      describe_view(views[view], names, settings_of_view(settings, view).kind.value_or(kind),
                    console);
    }
  }
  std::unordered_set<std::string_view> seen;
  if (const auto twice = std::ranges::find_if(
          names, [&](const std::string& name) { return !seen.insert(name).second; });
      twice != names.end()) {
    console.err << "note: several rows have the same name, such as " << excerpt(*twice) << '\n';
  }
}

std::optional<Message> describe_codes(const Dataset& data, std::span<const MappedPoints> metrics) {
  if (metrics.empty() || metrics.front().metric.codes.empty()) {
    return std::nullopt;
  }
  const std::vector<MissingCode>& codes = metrics.front().metric.codes;
  const arma::mat features = data.dense();
  const auto describe = [&](arma::uword place) {
    const MissingCode& code = codes[place];
    const arma::uvec rows = code.rows_in(features);
    return concat(features(rows.front(), code.column), " in column ",
                  column_name(data, code.column), " (", counted(rows.n_elem, "cell"),
                  ", the first in row ", rows.front() + 1, ')');
  };
  return Message("taken as codes for missing values, and estimated from the other columns: ",
                 some_of(arma::regspace<arma::uvec>(0, codes.size() - 1), describe), "; ",
                 OptionName{"affinity", "entropic"}, " takes the features as they are");
}

std::optional<std::string> describe_low_recall(Recall recall) {
  constexpr double least_usual_recall = 0.9;
  if (!recall || *recall >= least_usual_recall) {
    return std::nullopt;
  }
  return concat(
      "the approximate search finds only about ", std::lround(100 * *recall),
      "% of each point's ten nearest neighbours, and takes slightly further points for the rest");
}

std::optional<std::string> describe_graph(const GraphMatrix& graph, const Texts& names,
                                          const Console& console) {
  const arma::vec diagonal =
      graph.visit_matrix([](const auto& matrix) { return arma::vec(matrix.diag()); });
  const arma::uword edges = (count_nonzeros(graph) - arma::accu(diagonal != 0.0)) / 2;
  const ComponentMap components = connected_components(graph);
  console.err << "graph: " << counted(edges, "edge") << " in "
              << counted(components.sizes.n_elem, "component");
  if (components.sizes.n_elem == 1) {
    console.err << '\n';
    return std::nullopt;
  }
  console.err << ", of sizes " << some_of(arma::sort(components.sizes, "descend"), std::identity())
              << '\n';
  const arma::uvec isolated = arma::find(components.sizes(components.of_node) == 1);
  if (isolated.is_empty()) {
    return std::nullopt;
  }
  return "isolated nodes, by id: " +
         some_of(isolated, [&](arma::uword node) { return id_of(node, names); });
}

}  // namespace gramsmith::detail
