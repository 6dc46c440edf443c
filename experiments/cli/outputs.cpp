#include <algorithm>

#include <gramsmith/experiments/cli/model_file.hpp>
#include <gramsmith/experiments/cli/outputs.hpp>
#include <gramsmith/experiments/files/graph_file.hpp>
#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/reports/pictures.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/fusion/pair_guidance.hpp>

namespace gramsmith::detail {
namespace {

void write_clusters(arma::uword k, const Input& input, const Settings& settings,
                    const Console& console, Outcome& outcome) {
  const Clustering clustering = find_clusters(k, outcome.learned, input, settings);
  std::ranges::copy(clustering.warnings, std::back_inserter(outcome.warnings));
  const arma::ivec clusters = clustering.signed_clusters();
  outcome.groups = Labels(clusters);
  outcome.unassigned = clustering.unassigned.n_elem;
  outcome.embedding = clustering.embedding;
  if (input.truth) {
    outcome.scores = score_clustering(*input.truth, clustering);
  }
  write_rows(settings, console,
             [&](std::ostream& stream) { write_clusters_csv(stream, clusters, input.names); });
}

void check_class_names(const Labels& known, const Input& input,
                       std::vector<std::string>& warnings) {
  const std::vector<std::string>& names = known.class_names();
  if (const auto name = std::ranges::find_if(names, looks_like_formula); name != names.end()) {
    warnings.push_back(concat("a label such as '", *name,
                              "' is written with an apostrophe in front, ",
                              "so that a spreadsheet does not run it"));
  }
  if (!input.truth) {
    return;
  }
  const Texts& classes = input.truth->class_names();
  const auto stray = std::ranges::find_if(names, [&](const std::string& name) {
    return std::ranges::find(classes, name) == classes.end();
  });
  if (stray != names.end()) {
    warnings.push_back(concat("a label is spelt like no true class: compare '", *stray, "' and '",
                              classes.front(), "'"));
  }
}

void write_labels(const Labels& known, const Input& input, const Settings& settings,
                  const Console& console, Outcome& outcome) {
  const Classification found = find_labels(known, outcome.learned, input, settings);
  std::ranges::copy(found.warnings, std::back_inserter(outcome.warnings));
  check_class_names(known, input, outcome.warnings);
  outcome.groups = found.labels;
  outcome.embedding = found.scores;
  if (found.scores.n_cols > 2) {
    // What all points' scores share would hide how they differ.
    outcome.embedding.each_row() -= arma::median(found.scores);
  }
  outcome.unreached = found.unreached.n_elem;
  for (std::size_t point = 0; point < known.size(); ++point) {
    outcome.labelled += known[point] ? 1 : 0;
  }
  if (outcome.labelled == known.size()) {
    outcome.warnings.emplace_back("every point has a label already; write ? for an unknown one");
  }
  if (input.truth) {
    const ClassificationScore score = score_classification(*input.truth, known, found.labels);
    outcome.score = score.scored > 0 ? std::optional(score) : std::nullopt;
  }
  write_rows(settings, console, [&](std::ostream& stream) {
    write_labels_csv(stream, found.labels, found.confidence, input.names);
  });
}

void write_forged(const Input& input, const Settings& settings, const Path& path,
                  const Learned& learned) {
  const GraphMatrix graph = graph_of(learned, input.graph);
  const auto write = [&](const auto& matrix) { write_graph(path, matrix, input.names); };
  if (const auto count = settings.keep_edges) {
    write(strongest_edges_of(learned, input.graph, *count));
  } else {
    graph.visit_matrix(write);
  }
  if (const auto* result = std::get_if<Result>(&learned); result != nullptr && settings.factor) {
    // The zero graph has rank 0, and few tools open a matrix without columns.
    const arma::mat& factor = result->factor();
    write_factor(*settings.factor, factor.is_empty() ? arma::mat(input.points, 1) : factor,
                 input.names);
  }
}

StoredModel model_of(const Input& input, const Settings& settings, const Labels& groups) {
  std::vector<StoredColumns> columns;
  std::vector<VotingView> views;
  for (const ViewRecord& view : input.views) {
    views.push_back({input.metrics_of(columns.size()), view.points, view.weight});
    columns.push_back({view.column_names, view.first_index,
                       settings.fills_missing() ? std::optional(view.estimates) : std::nullopt});
  }
  return {enum_name(settings.command), std::move(columns), {std::move(views), groups},
          settings.id_column,          settings.drop,      settings.feature_columns};
}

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
    graphs.push_back({"Before", WeightedGraph(input.graph)});
  }
  graphs.push_back({title, weighted_graph(learned, input, settings)});
  return graphs;
}

}  // namespace

void write_rows(const Settings& settings, const Console& console,
                const std::function<void(std::ostream&)>& write) {
  if (settings.output) {
    write_file(*settings.output, write);
  } else {
    write(console.out);
  }
}

void write_answer(const Input& input, const Settings& settings, const Console& console,
                  Outcome& outcome) {
  if (settings.command == Command::cluster && settings.clusters) {
    write_clusters(*settings.clusters, input, settings, console, outcome);
  } else if (settings.command == Command::classify && input.known) {
    write_labels(*input.known, input, settings, console, outcome);
  } else if (settings.output) {
    write_forged(input, settings, *settings.output, outcome.learned);
  }
  if (input.pairs && outcome.groups) {
    outcome.broken = broken_pairs(*input.pairs, *outcome.groups);
  }
  if (settings.model && outcome.groups) {
    write_model(*settings.model, model_of(input, settings, *outcome.groups));
  }
}

bool write_picture(const Plot& plot, const std::string& path, const Console& console) {
  const auto picture = draw(plot, extension_of(path).substr(1));
  if (picture) {
    write_file(path, [&](std::ostream& stream) { stream << *picture; });
  } else {
    console.err << "warning: gnuplot is not installed, so there is no figure\n";
  }
  return picture.has_value();
}

void write_figure(const Input& input, const Settings& settings, const Outcome& outcome,
                  const Console& console) {
  if (settings.plot && outcome.groups) {
    const Plot plot = cluster_plot(graphs_to_show(input, settings, outcome.learned),
                                   *outcome.groups, outcome.embedding);
    write_picture(plot, *settings.plot, console);
  }
}

}  // namespace gramsmith::detail
