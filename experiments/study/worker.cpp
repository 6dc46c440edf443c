#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/experiments/pipeline/answers.hpp>
#include <gramsmith/experiments/pipeline/learners.hpp>
#include <gramsmith/experiments/study/splits.hpp>
#include <gramsmith/experiments/study/worker.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>

namespace gramsmith::detail {
namespace {

arma::mat graph_for_learners(const Forged& forged, bool from_factor) {
  const auto* result = std::get_if<Result>(&forged.learned);
  if (result == nullptr || !from_factor) {
    return forged.graph();
  }
  // The graph's exact zeros stay, since rounding would link its components.
  return (result->factor() * result->factor().t()) % (result->graph() != 0.0);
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

class Examiner {
 public:
  Examiner(const Design& design, const DataSpec& data, const Forged& forged, bool from_factor)
      : design_(design), data_(data) {
    arma::mat graph = graph_for_learners(forged, from_factor);
    if (drop_negative_weights(graph) && !from_factor) {
      remarks_.emplace_back("negative weights were set to zero for the learner");
    }
    const WeightedGraph weights = compact_graph(GraphMatrix(std::move(graph)));
    if (design.clusters()) {
      for (const NamedSettings& learner : design.learners) {
        cuts_.push_back(prepare_cut(data.classes(), weights, forged.learned, *forged.input,
                                    learner.settings, {}));
      }
      return;
    }
    for (const NamedSettings& learner : design.learners) {
      classifiers_.push_back(make_classifier(weights, learner.settings));
    }
  }

  void score(std::size_t learner, const std::optional<Labels>& known, Trial& row) {
    const Stopwatch watch;
    for (const std::string& sentence : remarks_) {
      remark(row, sentence);
    }
    known ? classify(classifiers_[learner], *known, row) : cluster(cuts_[learner], row);
    row.learn_seconds = watch.seconds();
  }

 private:
  void cluster(const SpectralCut& cut, Trial& row) const {
    const Clustering found = cut.clusters({design_.protocol.restarts, row.seed});
    for (const std::string& warning : found.warnings) {
      remark(row, warning);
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
  Texts remarks_;
  std::vector<SpectralCut> cuts_;
  std::vector<Classifier> classifiers_;
};

Record Worker::run(std::size_t job, const Lazy<Forged>& forging) {
  Record record{plan_.blank_rows(plan_.jobs[job])};
  if (const std::size_t cell = plan_.jobs[job].cell;
      std::exchange(cell_, cell) != cell || plan_.cells[cell].per_split) {
    examiner_.reset();
  }
  or_fail(record.rows, [&] { fill(job, forging->get(), record); });
  return record;
}

void Worker::fill(std::size_t job, const Forged& base, Record& record) {
  const Cell& cell = plan_.cells[plan_.jobs[job].cell];
  const DataSpec& data = plan_.data_of(cell);
  std::optional<Labels> known;
  std::optional<Forged> with_labels;
  if (const auto amount = plan_.jobs[job].labels) {
    known = stratified_split(data.truth, *amount, record.rows.front().seed);
    if (cell.per_split) {
      with_labels = workshop_.solve_split(*cell.per_split, base, *known);
    }
  }
  const Forged& forged = with_labels ? *with_labels : base;
  for (Trial& row : record.rows) {
    copy_facts(forged.facts, row);
  }
  if (forged.facts.status == "infeasible") {
    return;
  }
  if (job == cell.first_job) {
    record.curve = forged.curve;
    if (plan_.design.pictures) {
      record.picture.assign(forged.graph().begin(), forged.graph().end());
    }
  }
  if (!examiner_) {
    examiner_ = std::make_shared<Examiner>(plan_.design, data, forged, cell.method->from_factor);
  }
  for (std::size_t learner = 0; learner < record.rows.size(); ++learner) {
    Trial& row = record.rows[learner];
    or_fail({&row, 1}, [&] { examiner_->score(learner, known, row); });
  }
}

}  // namespace gramsmith::detail
