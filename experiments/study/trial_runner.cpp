#include <gramsmith/experiments/methods/answers.hpp>
#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/experiments/study/splits.hpp>
#include <gramsmith/experiments/study/trial_runner.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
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

template <class Work>
void or_fail(std::span<Trial> rows, const Work& work) {
  std::string cause;
  try {
    work();
    return;
  } catch (const std::bad_alloc&) {
    cause = "out of memory";
  } catch (const std::exception& error) {
    cause = error.what();
  }
  for (Trial& row : rows) {
    row.status = "failed";
    row.message = cause;
  }
}

void copy_facts(const Trial& facts, Trial& row) {
  row.status = facts.status;
  row.solver_status = facts.solver_status;
  row.rank = facts.rank;
  row.iterations = facts.iterations;
  row.objective = facts.objective;
  row.violations = facts.violations;
  row.solve_seconds = facts.solve_seconds;
  row.message = facts.message;
}

}  // namespace

class Scorer {
 public:
  Scorer(const Design& design, const DataSpec& data, const Solution& solution,
         const Settings& settings, bool from_factor)
      : design_(design), data_(data) {
    const WeightedGraph weights = graph_for_learners(solution, settings, from_factor, messages_);
    for (const NamedSettings& learner : design.learners) {
      if (design.clusters()) {
        cuts_.push_back(prepare_cut(data.classes(), weights, solution.learned, *solution.input,
                                    learner.settings, {}));
      } else {
        classifiers_.push_back(make_classifier(weights, learner.settings));
      }
    }
  }

  void score(std::size_t learner, const std::optional<Labels>& known, Trial& row) {
    const Stopwatch watch;
    for (const std::string& sentence : messages_) {
      add_message(row, sentence);
    }
    known ? classify(classifiers_[learner], *known, row) : cluster(cuts_[learner], row);
    row.learn_seconds = watch.seconds();
  }

 private:
  void cluster(const SpectralCut& cut, Trial& row) const {
    const Clustering found = cut.clusters({design_.protocol.restarts, row.seed});
    for (const std::string& warning : found.warnings) {
      add_message(row, warning);
    }
    const ClusteringScores scores = score_clustering(data_.truth, found);
    row.accuracy = scores.accuracy;
    row.nmi = scores.nmi;
    row.purity = scores.purity;
    row.ari = scores.ari;
  }

  void classify(Classifier& classifier, const Labels& known, Trial& row) const {
    const Classification found = classifier.classify(known);
    const ClassificationScore score = score_classification(data_.truth, known, found.labels);
    if (score.scored == 0) {
      reject("the split leaves no point to test, since every class has only one");
    }
    row.accuracy = score.accuracy;
    row.unreached = found.unreached.n_elem;
  }

  const Design& design_;
  const DataSpec& data_;
  Texts messages_;
  std::vector<SpectralCut> cuts_;
  std::vector<Classifier> classifiers_;
};

Record TrialRunner::run(std::size_t job, const Lazy<Solution>& shared) {
  Record record{plan_.blank_rows(plan_.jobs[job])};
  if (const Cell* cell = &plan_.cell_of(job);
      std::exchange(cell_, cell) != cell || cell->per_split) {
    scorer_.reset();
  }
  or_fail(record.rows, [&] { fill(job, shared->get(), record); });
  return record;
}

void TrialRunner::fill(std::size_t job, const Solution& base, Record& record) {
  const Cell& cell = plan_.cell_of(job);
  const DataSpec& data = plan_.data_of(cell);
  std::optional<Labels> known;
  std::optional<Solution> with_labels;
  if (const auto amount = plan_.jobs[job].labels) {
    known = stratified_split(data.truth, *amount, record.rows.front().seed);
    if (cell.per_split) {
      with_labels = cache_.solve_split(*cell.per_split, base, *known);
    }
  }
  const Solution& solution = with_labels ? *with_labels : base;
  for (Trial& row : record.rows) {
    copy_facts(solution.facts, row);
  }
  if (!solution.has_graph()) {
    return;
  }
  if (job == cell.first_job) {
    record.curve = solution.curve;
    if (plan_.design.pictures) {
      const GraphMatrix graph = solution.graph().to_dense();
      record.picture.assign(graph.dense().begin(), graph.dense().end());
    }
  }
  if (!scorer_) {
    scorer_ = std::make_shared<Scorer>(plan_.design, data, solution, plan_.config_of(cell).settings,
                                       cell.method->from_factor);
  }
  for (std::size_t learner = 0; learner < record.rows.size(); ++learner) {
    Trial& row = record.rows[learner];
    or_fail({&row, 1}, [&] { scorer_->score(learner, known, row); });
  }
}

}  // namespace gramsmith::detail
