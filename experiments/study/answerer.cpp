#include <gramsmith/experiments/methods/answers.hpp>
#include <gramsmith/experiments/study/answerer.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {
namespace {

/// With negative weights as zero. Adds a message if there were any.
WeightedGraph graph_for_learners(const Solution& solution, const Settings& settings,
                                 bool from_factor, Texts& messages) {
  GraphMatrix graph = edges_of(solution.learned, solution.prepared, settings);
  if (const auto* result = std::get_if<Result>(&solution.learned);
      from_factor && result != nullptr) {
    // The graph's exact zeros stay, since rounding would link its components.
    graph = GraphMatrix(
        arma::mat((result->factor() * result->factor().t()) % (result->graph() != 0.0)));
  }
  // The learners treat a sparse graph by other routines, whose rounding can move a cut. A small
  // graph is dense here, so that the trials of stored studies come out as they did.
  if (graph.size() <= max_direct_points) {
    graph = GraphMatrix(graph.to_dense().dense());
  }
  // A factored graph shows its negative weights only to the learners' own check.
  const bool stays_factored = graph.factored() != nullptr;
  const bool had_negative =
      !stays_factored && graph.modify([](auto& matrix) { return drop_negative_weights(matrix); });
  WeightedGraph weights = compact_graph(std::move(graph));
  if ((had_negative || (stays_factored && weights.warning())) && !from_factor) {
    messages.emplace_back("negative weights were set to zero for the learner");
  }
  return weights;
}

}  // namespace

Answerer::Answerer(const Design& design, const MethodSpec& method, const Solution& solution,
                   const Settings& settings)
    : restarts_(design.protocol.restarts) {
  const WeightedGraph weights =
      graph_for_learners(solution, settings, method.from_factor, messages_);
  for (const NamedSettings& learner : design.learners_of(method)) {
    if (design.clusters()) {
      cuts_.push_back(prepare_cut(solution.source->data->classes(), weights, solution.learned,
                                  solution.source->input, learner.settings, {}));
    } else {
      classifiers_.push_back(make_classifier(weights, learner.settings));
    }
  }
}

TrialAnswer Answerer::answer(std::size_t learner, const std::optional<Labels>& known,
                             std::uint32_t seed) {
  if (given_) {
    return {*given_};
  }
  if (known) {
    return {classifiers_[learner].classify(*known).labels, messages_};
  }
  const Clustering found = cuts_[learner].clusters({restarts_, seed});
  TrialAnswer answer{Labels(found.signed_clusters()), messages_};
  answer.messages.insert(answer.messages.end(), found.warnings.begin(), found.warnings.end());
  return answer;
}

}  // namespace gramsmith::detail
