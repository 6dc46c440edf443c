#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/experiments/study/trial_runner.hpp>
#include <gramsmith/experiments/trials/splits.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {
namespace {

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

/// The unassigned points count as one more cluster.
void score_clusters(const Labels& truth, const Labels& found, Trial& row) {
  arma::uvec clusters(found.size());
  for (arma::uword point = 0; point < clusters.n_elem; ++point) {
    clusters[point] = found[point].value_or(found.class_names().size());
  }
  const ClusteringScores scores = score_clustering(truth, clusters);
  row.accuracy = scores.accuracy;
  row.nmi = scores.nmi;
  row.purity = scores.purity;
  row.ari = scores.ari;
}

void score_classes(const Labels& truth, const Labels& known, const Labels& found, Trial& row) {
  const ClassificationScore score = score_classification(truth, known, found);
  if (score.scored == 0) {
    reject("the split leaves no point to test, since every class has only one");
  }
  row.accuracy = score.accuracy;
  std::size_t unreached = 0;
  for (std::size_t point = 0; point < found.size(); ++point) {
    unreached += found[point] || known[point] ? 0 : 1;
  }
  row.unreached = unreached;
}

}  // namespace

Record TrialRunner::run(std::size_t job, const Lazy<Solution>& shared) {
  Record record{.rows = plan_.blank_rows(plan_.jobs[job]),
                .version = plan_.cell_of(job).method->config.version};
  // Before the next solve takes its memory.
  if (cell_and_draw_ != std::pair(plan_.jobs[job].cell, plan_.jobs[job].draw)) {
    last_.reset();
  }
  or_fail(record.rows, [&] { fill(job, shared->get(), record); });
  return record;
}

void TrialRunner::ask_outside(const Job& job, const std::optional<Labels>& known,
                              Solution& solution, Attempt& attempt) const {
  const Cell& cell = plan_.cells[job.cell];
  const DataSpec& data = *solution.source->data;
  OutsideAnswer answer =
      cell.method->outside({data, plan_.variations[plan_.sample_of(cell).variation], job.labels,
                            job.trial, plan_.seed_of(job.trial), known});
  attempt.seconds = answer.seconds;
  solution.facts.solve_seconds = answer.seconds.value_or(0.0);
  for (const std::string& sentence : answer.messages) {
    add_message(solution.facts, sentence);
  }
  if (const std::size_t size =
          std::visit([](const auto& found) -> std::size_t { return found.size(); }, answer.found);
      size != data.points()) {
    reject("the answer is for ", size, " points, but the trial has ", data.points());
  }
  if (auto* labels = std::get_if<Labels>(&answer.found)) {
    attempt.answerer.emplace(std::move(*labels));
  } else {
    solution.prepared = symmetric_part_of(std::get<GraphMatrix>(answer.found));
  }
}

TrialRunner::Attempt& TrialRunner::attempt(const Job& job, const Solution& base,
                                           const std::optional<Labels>& known) {
  const Cell& cell = plan_.cells[job.cell];
  if (last_ && cell_and_draw_ == std::pair(job.cell, job.draw)) {
    return *last_;
  }
  cell_and_draw_.reset();
  Attempt& made = last_.emplace(Attempt{.solution = &base, .seconds = base.seconds});
  if (cell.per_split && known) {
    made.solution = &made.own.emplace(cache_.solve_split(*cell.per_split, base, *known));
    made.seconds = made.solution->seconds;
  } else if (cell.method->outside) {
    Solution& own = made.own.emplace(base);
    made.solution = &own;
    ask_outside(job, known, own, made);
  }
  if (!made.answerer && made.solution->has_graph()) {
    const Stopwatch watch;
    made.answerer.emplace(plan_.design, *cell.method, *made.solution,
                          plan_.config_of(cell).settings);
    made.seconds = made.seconds ? std::optional(*made.seconds + watch.seconds()) : std::nullopt;
  }
  if (!cell.per_split && !cell.method->outside) {
    cell_and_draw_ = {job.cell, job.draw};
  }
  return made;
}

void TrialRunner::validate(const Job& job, const Solution& base, const Labels& known,
                           Record& record) {
  const std::uint32_t seed = record.rows.front().seed;
  const std::vector<Labels> folds = folds_of(known, seed);
  if (folds.empty()) {
    reject("no class has two known labels, so they cannot pick a setting");
  }
  for (const Labels& rest : folds) {
    Attempt& made = attempt(job, base, rest);
    for (std::size_t learner = 0; made.answerer && learner < record.rows.size(); ++learner) {
      const Labels found = made.answerer->answer(learner, rest, seed).labels;
      std::optional<double>& mean = record.rows[learner].validation;
      mean = mean.value_or(0.0) + (score_classification(known, rest, found).accuracy /
                                   static_cast<double>(folds.size()));
    }
  }
}

void TrialRunner::fill(std::size_t job, const Solution& base, Record& record) {
  const Job& own = plan_.jobs[job];
  const Cell& cell = plan_.cell_of(job);
  const Labels& truth = base.source->data->truth;
  const Trial& first = record.rows.front();
  std::optional<Labels> known;
  if (own.labels) {
    known = draw_labels(truth, *own.labels, first.variation, first.seed);
    if (cell.method->picks_by(Pick::known_labels)) {
      validate(own, base, *known, record);
    }
  }
  Attempt& made = attempt(own, base, known);
  for (Trial& row : record.rows) {
    copy_facts(made.solution->facts, row);
  }
  if (!made.answerer) {
    return;
  }
  if (job == cell.first_job) {
    record.curve = made.solution->curve;
    if (plan_.design.pictures) {
      const GraphMatrix graph = made.solution->graph().to_dense();
      record.picture.assign(graph.dense().begin(), graph.dense().end());
    }
  }
  Answerer& answerer = *made.answerer;
  for (std::size_t learner = 0; learner < record.rows.size(); ++learner) {
    Trial& row = record.rows[learner];
    or_fail({&row, 1}, [&] {
      const Stopwatch watch;
      const TrialAnswer answer = answerer.answer(learner, known, row.seed);
      row.learn_seconds = watch.seconds();
      for (const std::string& sentence : answer.messages) {
        add_message(row, sentence);
      }
      known ? score_classes(truth, *known, answer.labels, row)
            : score_clusters(truth, answer.labels, row);
      if (made.seconds) {
        row.total_seconds = *made.seconds + row.learn_seconds;
      }
    });
  }
}

}  // namespace gramsmith::detail
