#include <algorithm>
#include <cmath>
#include <optional>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/solvers/directed/directed.hpp>
#include <gramsmith/solvers/directed/evidence.hpp>
#include <gramsmith/solvers/directed/exact_solve.hpp>
#include <gramsmith/solvers/directed/restarts.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t steps_between_checks = 10;

/// A graph that is far larger than any piece suggests has no end, if it keeps to its sets. Along a
/// curved boundary it nears them slowly, so the further out it is, the more it may stray.
bool is_endless(double growth, double residual) {
  return (growth > 1e12 && residual < 1e-6) || (growth > 1e24 && residual < 1e-3);
}

/// Sums of squares over the pieces.
struct StepSquares {
  /// Weighted by the penalties.
  double move = 0.0;
  double residual = 0.0;
  /// In the units of the graph, and of its gradient.
  double primal = 0.0;
  double dual = 0.0;
  double force = 0.0;
};

class DirectedAdmm final : public Iteration {
 public:
  DirectedAdmm(const Task& task, const ResultData* warm)
      : task_(task),
        problem_(task.problem),
        pieces_(pieces_of(problem_, task.input.matrix())),
        conflict_(pieces_.all.front().rows ? pieces_.all.front().rows->contradiction()
                                           : std::nullopt),
        scales_(conflict_ ? PieceScales{} : scales_of(pieces_)),
        copies_(pieces_.all.size()),
        schedule_(task.policies.penalty),
        monitor_(scales_.length, scales_.least, nullptr),
        evidence_(task, pieces_, copies_, monitor_, scales_) {
    if (!schedule_ && !problem_.convex()) {
      schedule_.emplace(RisingPenalty{});
    }
    start(warm);
  }

  StepOutcome step(Progress& progress, bool certify) override {
    advance(progress);
    for (std::size_t b = 0; b < copies_.size(); ++b) {
      const Stopwatch watch;
      PieceCopy& copy = copies_[b];
      copy.copy = copy.image + (1.0 / copy.penalty * copy.multiplier);
      pieces_.all[b].function.prox(copy.copy, 1.0 / copy.penalty);
      copy.seconds += watch.seconds();
    }
    reconcile(pieces_, copies_);
    record(progress);
    estimate_error(certify, progress);
    if (is_endless(monitor_.graph_norm() / scales_.largest, progress.primal_residual) &&
        problem_.objective.curvature().least == 0.0) {
      throw UnboundedError(concat("the objective ", problem_.objective.name(),
                                  " has no minimum in these sets: ",
                                  "the graph grows without end, so add a set that bounds it"));
    }
    const bool rests = progress.iteration % steps_between_checks == 0 &&
                       squares_.move < 1e-2 * squares_.residual && problem_.convex_sets();
    return {.infeasible = rests && evidence_.shows_conflict()};
  }

  [[nodiscard]] Algorithm algorithm() const override { return Algorithm::admm; }
  [[nodiscard]] const Monitor& monitor() const override { return monitor_; }
  std::optional<Conflict> contradiction() override { return conflict_; }

  void finish(bool vanished, const Repair& /*repair*/, ResultData& result) override {
    result.constraints = named_reports(problem_);
    arma::mat& answer = copies_.front().copy;
    if (monitor_.steps().empty()) {
      result.graph = pieces_.graph_of(arma::mat(pieces_.size()));
      return;
    }
    result.last.objective = evidence_.objective();
    if (problem_.convex() && result.status != Status::infeasible) {
      evidence_.finish(result.last);
    }
    for (std::size_t b = 0; b < copies_.size(); ++b) {
      result.multipliers.push_back(copies_[b].slope());
      report(b, result);
    }
    if (vanished) {
      answer.zeros();
      pieces_.all.front().function.prox(answer, domain_step);
      result.last.objective = evidence_.objective();
    }
    result.graph = pieces_.graph_of(std::move(answer));
  }

 private:
  void start(const ResultData* warm) {
    const arma::mat graph =
        warm != nullptr ? pieces_.unknown_of(warm->dense_graph()) : arma::mat(pieces_.size());
    const bool resumes =
        warm != nullptr && warm->directed && warm->multipliers.size() == copies_.size();
    for (std::size_t b = 0; b < copies_.size(); ++b) {
      PieceCopy& copy = copies_[b];
      copy.image = pieces_.all[b].image_of(graph);
      copy.multiplier.zeros(arma::size(copy.image));
      if (resumes && arma::size(warm->multipliers[b]) == arma::size(copy.image)) {
        copy.multiplier = warm->multipliers[b];
      }
      copy.share = std::pow(pieces_.all[b].gain, -2);
    }
    const double unit = scales_.force / scales_.length;
    if (schedule_) {
      restarts_.start(schedule_->first(unit, nullptr));
    } else {
      restarts_.start(resumes && warm->last.penalty > 0.0 ? warm->last.penalty : unit);
    }
  }

  /// It comes before a step and not after it, so that the last step's slopes can still be read.
  void advance(const Progress& last) {
    if (monitor_.steps().empty()) {
      return;
    }
    if (schedule_) {
      restarts_.advance_plainly(checked_penalty(schedule_->next(restarts_.penalty(), last)));
    } else {
      restarts_.advance(std::sqrt(squares_.move), std::sqrt(squares_.residual));
    }
  }

  void record(Progress& progress) {
    squares_ = {};
    double step = 0.0;
    for (std::size_t b = 0; b < copies_.size(); ++b) {
      const PieceCopy& copy = copies_[b];
      const double gain = std::pow(pieces_.all[b].gain, 2);
      const double move = squares_between(copy.next, copy.image);
      const double residual = squares_between(copy.next, copy.copy);
      step = b == 0 ? std::sqrt(move) : step;
      squares_.move += copy.penalty * move;
      squares_.residual += copy.penalty * residual;
      squares_.primal += residual / gain;
      squares_.dual += copy.penalty * copy.penalty * gain * move;
      squares_.force += gain * arma::dot(copy.multiplier, copy.multiplier);
    }
    monitor_.set_graph_norm(std::sqrt(arma::dot(copies_.front().copy, copies_.front().copy)));
    const double force = std::max({std::sqrt(squares_.force), 1e-3 * scales_.force,
                                   problem_.objective.curvature().least * monitor_.scale()});
    monitor_.record({std::sqrt(squares_.primal), std::sqrt(squares_.dual), step}, force, progress);
    progress.penalty = restarts_.penalty();
  }

  /// The residuals are free, and say when the evidence is worth its cost.
  void estimate_error(bool last, Progress& progress) {
    const double tolerance = task_.options.tolerance;
    progress.error_estimate = 2 * std::max(progress.primal_residual, progress.dual_residual);
    const bool is_due = last || progress.iteration >= next_evidence_;
    const bool is_near =
        progress.primal_residual <= tolerance && progress.dual_residual <= 10 * tolerance;
    if (problem_.convex() && is_due && is_near) {
      next_evidence_ = progress.iteration + (progress.iteration / 32) + 3;
      progress.error_estimate = measured_error_ = evidence_.error(progress);
      return;
    }
    if (problem_.convex()) {
      progress.error_estimate = std::max({progress.error_estimate, 2 * tolerance, measured_error_});
    }
    if (task_.policies.stop || task_.policies.penalty ||
        (task_.options.observer && progress.iteration % steps_between_checks == 1)) {
      progress.objective = evidence_.objective();
    }
  }

  void report(std::size_t b, ResultData& result) {
    const Piece& piece = pieces_.all[b];
    const PieceCopy& copy = copies_[b];
    for (const std::size_t member : piece.group.sets) {
      SetReport& report = result.constraints[member];
      report.seconds = copy.seconds;
      report.multiplier_norm = arma::norm(piece.back(result.multipliers[b]), "fro");
      report.violation =
          b == 0 ? 0.0 : piece.distance(member, piece.image_of(copies_.front().copy)) / piece.gain;
    }
    if (piece.rows && !piece.group.sets.empty()) {
      const arma::mat point = copy.image + (copy.multiplier / copy.penalty);
      arma::vec entries =
          piece.rows->table().by_rows() ? arma::vec(point.as_row().t()) : point.as_col();
      arma::vec again = entries;
      piece.rows->prox(std::span(again.memptr(), again.n_elem), 1.0 / copy.penalty);
      piece.rows->report(std::move(entries), 1.0 / copy.penalty, result.constraints);
    }
  }

  const Task& task_;
  const Problem& problem_;
  SplitModel pieces_;
  std::optional<Conflict> conflict_;
  PieceScales scales_;
  std::vector<PieceCopy> copies_;
  std::optional<AnyPenalty> schedule_;
  Restarts restarts_{pieces_, copies_};
  Monitor monitor_;
  Evidence evidence_;
  StepSquares squares_;
  std::size_t next_evidence_ = 0;
  double measured_error_ = 0.0;
};

}  // namespace

double directed_matrices(const Problem& problem) {
  // The table of the entries, and the answer in two layouts.
  const double rows = 7.0;
  if (problem.plan.independent_rows) {
    return rows;
  }
  // Each piece has six, and the evidence takes a few more.
  double matrices = rows + 12.0;
  for (const Group& block : problem.plan.blocks) {
    matrices += problem.is_spectral(block) ? 12.0 : 7.0;
  }
  return matrices;
}

std::unique_ptr<Iteration> make_directed_admm(const Task& task, const ResultData* start) {
  return std::make_unique<DirectedAdmm>(task, start);
}

}  // namespace gramsmith::detail
