#include <gramsmith/experiments/methods/answers.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/classification/propagation.hpp>

namespace gramsmith::detail {
namespace {

arma::uword count_cut_off(const Input& input, const Labels& known) {
  ComponentMap components = connected_components(input.graph);
  for (arma::uword node = 0; node < components.of_node.n_elem; ++node) {
    if (known[node]) {
      components.sizes[components.of_node[node]] = 0;
    }
  }
  return arma::accu(components.sizes);
}

std::vector<std::string> warnings_of_solve(const Result& result, const Settings& settings) {
  std::vector<std::string> warnings = result.warnings();
  const auto rank = result.rank();
  // For a factor, `stationary` is the normal success.
  const bool on_factor = result.algorithm() == Algorithm::nonnegative_factor;
  // The rank of a result that is no graph says nothing of that of its edges.
  if (rank && settings.clusters && *rank < *settings.clusters && !settings.edges &&
      result.status() != Status::infeasible) {
    warnings.push_back(settings.spell(
        "the forged graph has rank ", *rank, ", so clusters beyond that are noise; ",
        settings.trace_norm
            ? Message("a larger ", OptionName{settings.rank == rank ? "rank" : "trace-norm"},
                      " raises")
            : Message("looser spectral sets or smaller weights on spectral terms raise"),
        " the rank"));
  }
  if (settings.traits().blurs_groups && !settings.returns_graph()) {
    warnings.push_back(
        settings.spell(settings.method_option(),
                       " strengthens the edges between groups, which makes them harder to find"));
  }
  if (result.status() == Status::stationary &&
      result.error_estimate() > settings.solver.tolerance) {
    warnings.emplace_back("the iteration stalled, and the result may miss the tolerance");
  } else if (result.status() == Status::stationary && !on_factor) {
    warnings.emplace_back("a set or a term is not convex, so a better graph may exist");
  }
  return warnings;
}

}  // namespace

ClusterCount choose_cluster_count(arma::uword most, Input& input, Settings& settings,
                                  const Console& console) {
  ClusterCount count = count_clusters(WeightedGraph(input.graph), input.facts, most,
                                      settings.resolution.value_or(1.0));
  for (const std::string& warning : count.warnings) {
    warn(warning, console, input);
  }
  settings.clusters = count.best();
  return count;
}

Learned learn_graph(const Method& method, Input& input, Settings& settings,
                    const Observer& observer, const Console& console) {
  resolve_counts(settings, method,
                 input.known ? std::optional(input.known->class_names().size()) : std::nullopt,
                 input.points);
  if (const auto warning = prepare_graph(input.for_method(), settings)) {
    warn(*warning, console, input);
  }
  if (settings.radius_estimated) {
    console.err << "note: the graph is too large to decompose, so the radius "
                << settings.trace_norm.value_or(0.0)
                << " is a share of an estimate of its trace norm\n";
  }
  const MethodInput seen = input.seen_with(input.known);
  for (const NamedWeight& weight : method.weights) {
    const double value = weight.value_in({seen, settings, console});
    settings.weights[weight.name] = value;
  }
  Learned learned = method.run(seen, settings, observer, console);
  if (const auto* rounds = std::get_if<AlternatingResult>(&learned);
      rounds != nullptr && is_of_each_view(settings.takes)) {
    const arma::vec shares = arma::normalise(rounds->weights(), 1);
    for (arma::uword view = 0; view < shares.n_elem; ++view) {
      input.views[view].weight = shares[view];
    }
  }
  return learned;
}

GraphMatrix edges_of(const Learned& learned, const GraphMatrix& input, const Settings& settings) {
  const GraphMatrix graph = graph_of(learned, input);
  if (settings.edges) {
    return GraphMatrix(settings.edges(graph.to_dense().dense()));
  }
  return is_directed(learned)
             ? graph.visit_matrix([](const auto& form) { return GraphMatrix(undirected(form)); })
             : graph;
}

arma::sp_mat strongest_edges_of(const Learned& learned, const GraphMatrix& input,
                                arma::uword count) {
  const GraphMatrix graph = graph_of(learned, input);
  if (!is_directed(learned)) {
    return graph.visit([&](const auto& form) { return keep_strongest_edges(form, count); });
  }
  return graph.visit_matrix([&](const auto& form) -> arma::sp_mat {
    return arma::spones(keep_strongest_edges(undirected(form), count)) % form;
  });
}

Status status_of(const Learned& learned) {
  if (const auto* rounds = std::get_if<AlternatingResult>(&learned)) {
    return rounds->status();
  }
  const auto* result = std::get_if<Result>(&learned);
  return result != nullptr ? result->status() : Status::optimal;
}

bool is_limit(Status status) {
  return status != Status::optimal && status != Status::stationary && status != Status::infeasible;
}

std::vector<std::string> warnings_of(const Learned& learned, const Settings& settings) {
  std::vector<std::string> warnings;
  if (const auto* rounds = std::get_if<AlternatingResult>(&learned)) {
    warnings = rounds->warnings();
  } else if (const auto* result = std::get_if<Result>(&learned)) {
    warnings = warnings_of_solve(*result, settings);
  }
  if (const Status status = status_of(learned); is_limit(status)) {
    warnings.push_back(concat(status == Status::interrupted ? "" : "stopped at ", status,
                              ": the result is not the optimum"));
  }
  return warnings;
}

WeightedGraph compact_graph(GraphMatrix graph) {
  const bool is_better_sparse = graph.is_dense() && graph.size() > max_direct_points &&
                                20 * count_nonzeros(graph) < graph.dense().n_elem;
  return WeightedGraph(is_better_sparse ? GraphMatrix(arma::sp_mat(graph.dense()))
                                        : std::move(graph));
}

SpectralCut prepare_cut(arma::uword k, WeightedGraph graph, const Learned& learned,
                        const Input& input, const Settings& settings, const KMeansOptions& kmeans) {
  NodeFacts facts = input.facts;
  CutOptions options{settings.keep_strays ? Strays::keep : Strays::attach, kmeans};
  if (const auto* rounds = std::get_if<AlternatingResult>(&learned)) {
    // Where α has failed, or has no say in the components, the graph's own cut is the better one.
    options.embedding = input.kernels.size() > 0 ? rounds->embedding() : arma::mat();
  }
  if (!settings.keep_strays && !std::holds_alternative<std::monostate>(learned)) {
    facts.input =
        compact_graph(input.kernels.size() > 0 ? GraphMatrix(input.kernels.mean()) : input.graph);
  }
  if (!settings.refine.value_or(!settings.keep_strays &&
                                std::holds_alternative<std::monostate>(learned))) {
    facts.network = nullptr;
  }
  if (settings.refine == false) {
    facts.pairs.reset();
  }
  return {std::move(graph), k, std::move(facts), options};
}

Clustering find_clusters(arma::uword k, const Learned& learned, const Input& input,
                         const Settings& settings) {
  return prepare_cut(k, weighted_graph(learned, input, settings), learned, input, settings,
                     {.seed = settings.seed})
      .clusters();
}

void resolve_learner(Settings& settings) {
  settings.learner =
      settings.learner.value_or(settings.class_mass ? LearnerKind::gfhf : LearnerKind::adaptive);
  if (settings.class_mass && settings.learner != LearnerKind::gfhf) {
    reject(OptionName{"class-mass"}, " needs ", OptionName{"learner", "gfhf"});
  }
  if (settings.learner == LearnerKind::lgc) {
    settings.spread = LGC{settings.spread.value_or(LGC{}.spread())}.spread();
  } else if (settings.spread) {
    reject(OptionName{"spread"}, " needs ", OptionName{"learner", "lgc"});
  }
}

Classifier make_classifier(WeightedGraph graph, const Settings& settings) {
  switch (settings.learner.value_or(LearnerKind::ncut)) {
    case LearnerKind::gfhf:
      return {std::move(graph), GFHF{settings.class_mass}};
    case LearnerKind::lgc:
      return {std::move(graph), LGC{settings.spread.value_or(LGC{}.spread())}};
    case LearnerKind::green:
      return {std::move(graph), Green{}};
    case LearnerKind::poisson:
      return {std::move(graph), Poisson{}};
    case LearnerKind::centered:
      return {std::move(graph), CenteredHarmonic{}};
    case LearnerKind::adaptive:
      return {std::move(graph), AdaptiveHarmonic{}};
    case LearnerKind::ncut:
      break;
  }
  reject(OptionName{"learner"}, " names no classifier");
}

Classification find_labels(const Labels& known, const Learned& learned, const Input& input,
                           const Settings& settings) {
  Classification found =
      make_classifier(weighted_graph(learned, input, settings), settings).classify(known);
  if (const arma::uword cut_off = count_cut_off(input, known); cut_off > found.unreached.n_elem) {
    found.warnings.push_back(settings.spell(cut_off, " points had no path to a label before ",
                                            settings.method_option(), " added edges"));
  }
  return found;
}

}  // namespace gramsmith::detail
