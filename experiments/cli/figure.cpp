#include <gramsmith/experiments/cli/figure.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/reports/pictures.hpp>

namespace gramsmith::detail {
namespace {

std::vector<TitledGraph> graphs_to_show(const Input& input, const Settings& settings,
                                        const Learned& learned) {
  std::vector<TitledGraph> graphs;
  std::string title = concat("After: ", settings.method);
  if (input.plain_graph.size() > 0) {
    graphs.push_back({"Before: plain neighbours", WeightedGraph(input.plain_graph)});
    title = "After: the learned metric";
  } else if (!settings.traits().forges) {
    title = "The graph";
  } else if (input.kernels.size() > 0) {
    graphs.push_back({"Before: the mean kernel", input.kernels.mean()});
  } else {
    graphs.push_back({"Before", weighted_graph({}, input)});
  }
  graphs.push_back({title, weighted_graph(learned, input)});
  return graphs;
}

}  // namespace

void write_figure(const Input& input, const Settings& settings, const Outcome& outcome,
                  const Console& console) {
  if (!settings.plot || !outcome.groups) {
    return;
  }
  const Plot plot = cluster_plot(graphs_to_show(input, settings, outcome.learned), *outcome.groups,
                                 outcome.embedding);
  if (const auto picture = draw(plot, extension_of(*settings.plot).substr(1))) {
    write_file(*settings.plot, [&](std::ostream& stream) { stream << *picture; });
  } else {
    console.err << "warning: gnuplot is not installed, so there is no figure\n";
  }
}

}  // namespace gramsmith::detail
