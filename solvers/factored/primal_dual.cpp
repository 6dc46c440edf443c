#include <algorithm>
#include <bit>
#include <cmath>

#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/solvers/factored/audit.hpp>
#include <gramsmith/solvers/factored/extraction.hpp>
#include <gramsmith/solvers/factored/primal_dual.hpp>

namespace gramsmith::detail {
namespace {

// The iteration is Chambolle and Pock's, which converges while the product of the dual step's
// factor and (1 + 2·extrapolation) is under 4. Near that limit it swings.
constexpr double dual_step_factor = 1.5;
constexpr double dual_extrapolation = 0.7;
/// A shift gives most entries a multiplier, and it then swings further from the limit. Tuned on
/// neighbour graphs with weights of the ℓ1 norm from 1e-4 to 0.1.
constexpr double shifted_dual_extrapolation = 0.4;

/// The error that single precision leaves in the Ritz values, relative to their norm.
constexpr double single_rounding = 5e-6;

/// Past this share of listed entries, forming all of them by tiles is the quicker way.
constexpr double most_listed_share = 0.15;

/// The steps still to come are held between these multiples of the dual residual.
constexpr double least_error_per_dual = 0.7;
constexpr double most_error_per_dual = 1.6;
constexpr double tail_weight = 0.9;
/// Steps that shrink faster than this let the last one be foreseen, with this margin.
constexpr double foreseeable_rate = 0.85;
constexpr double foresight_margin = 1.05;
/// A multiplier step this many times the norms of W and X has run away.
constexpr double runaway_step = 1e3;
/// The entries that get no multiplier lie within `leniency` times the root mean square of G − X. It
/// starts at 1 for this many points, and falls by this factor where it was too high.
constexpr double points_per_leniency = 3'000.0;
constexpr double leniency_decay = 0.7;
constexpr double least_leniency = 0.25;
constexpr double most_leniency = 1.5;

/// `LinearPenalty`, with a slope that follows the balance of the residuals where that is safe.
struct AdaptiveSlopePenalty {
  static constexpr double initial = 1.0;
  static constexpr double slope_per_balance = 6.0;
  static constexpr Interval slopes{0.4, 2.4};

  static double next_penalty(double penalty, const Progress& last) {
    const double balance = last.primal_residual / std::max(last.dual_residual, 1e-300);
    const double slope = std::clamp(slope_per_balance * balance, slopes.lower, slopes.upper);
    return LinearPenalty{.slope = slope}.next_penalty(penalty, last);
  }
};

class PrimalDual final : public Iteration {
 public:
  PrimalDual(const Task& task, FactoredLayout layout, arma::uword most_rank)
      : problem_(task.problem),
        input_(task.input.matrix().sparse()),
        tolerance_(task.options.tolerance),
        most_rank_(most_rank),
        schedule_(task.policies.penalty.value_or(AnyPenalty(AdaptiveSlopePenalty{}))),
        iterates_(problem_, std::move(layout), task.options),
        unit_(iterates_.layout.unit),
        input_norm_(arma::norm(input_, "fro") / unit_),
        monitor_(task.input.norm(), task.input.norm(), [this] { return least_norm(); }) {
    // A dense result has no basis to resume from.
    const ResultData* warm = task.warm_start();
    const bool resumes = warm != nullptr && warm->factored_state;
    penalty_ = schedule_.first(1.0, resumes ? &warm->last : nullptr);
    started_ = resumes && iterates_.resume(*warm->factored_state);
  }

  StepOutcome step(Progress& progress, bool certify) override {
    const double next_penalty = schedule_.next(penalty_, progress);
    const Stopwatch spectral;
    extracted_.reset();
    bound_.reset();
    if (!step_spectral(penalty_ / 2)) {
      return {.gave_up = true};
    }
    stationarity_ = (1.0 + iterates_.penalty) * iterates_.move;
    const bool certified = (certify || foresees_the_end(progress)) && audit();
    spectral_seconds_ += spectral.seconds();

    const Stopwatch entrywise;
    const double norm = iterates_.norm();
    const double length = dual_step_factor * (next_penalty + 1.0) / 2;
    const double extrapolation =
        iterates_.layout.shift > 0.0 ? shifted_dual_extrapolation : dual_extrapolation;
    step_multipliers({length, extrapolation, negligible(norm), &iterates_.layout.intervals});
    entrywise_seconds_ += entrywise.seconds();
    // Multipliers that run away mean a conflict, which only ADMM can prove.
    if (length * gap_.value_or(0.0) > runaway_step * (input_norm_ + norm)) {
      return {.gave_up = true};
    }

    record(norm, progress);
    record_bound(bound_, certified, progress);
    progress.penalty = std::exchange(penalty_, next_penalty);
    return {.certified = certified};
  }

  [[nodiscard]] Algorithm algorithm() const override { return Algorithm::factored; }
  [[nodiscard]] const Monitor& monitor() const override { return monitor_; }

  Draft draft(std::size_t /*member*/) override {
    return {.factors = &extracted_.emplace(extract_graph(iterates_)).factors};
  }

  void finish(bool vanished, const Repair& repair, ResultData& result) override {
    for (std::size_t p = 0; vanished && p < iterates_.subspaces.size(); ++p) {
      iterates_.subspaces[p]->ritz.weights.zeros();
      iterates_.subspaces[p]->ritz.rank = 0;
    }
    ExtractedGraph graph =
        extracted_ && !vanished ? std::move(*extracted_) : extract_graph(iterates_);
    repair.apply(graph.factors);
    const GraphDistances distances =
        measure_graph(graph, 1.0 - repair.share, input_, iterates_.layout.shift);
    result.last.objective = distances.objective;
    const FactoredGraph& found = result.factored.emplace(std::move(graph.factors));
    for (const AnySet& set : problem_.sets) {
      SetReport& report = result.constraints.emplace_back(set.name);
      report.seconds = set.kind == SetKind::entrywise ? entrywise_seconds_ : spectral_seconds_;
      if (set.kind == SetKind::spectral) {
        report.violation = distances.to_iterate;
      } else if (set.kind == SetKind::row_sums) {
        report.violation = row_shift_norm(row_shift(tabulate_row_sums(set, found.size()) -
                                                    found.times(arma::ones(found.size()))));
      }
    }
    report_multipliers(problem_, iterates_, result.constraints);
    result.factored_state = std::make_shared<FactoredState>(iterates_.take_state());
  }

 private:
  void record(double norm, Progress& progress) {
    monitor_.set_graph_norm(unit_ * norm);
    monitor_.record({unit_ * gap_.value_or(0.0), distance_curvature * unit_ * stationarity_,
                     unit_ * iterates_.move},
                    distance_curvature * monitor_.scale(), progress);
    const double still_to_move = progress.step * monitor_.remaining_steps_by_power_law();
    progress.error_estimate = std::max(
        error_per_primal_residual * progress.primal_residual,
        std::clamp(tail_weight * still_to_move, least_error_per_dual * progress.dual_residual,
                   most_error_per_dual * progress.dual_residual));
    double objective = (input_norm_ * input_norm_) + (norm * norm);
    for (const auto& subspace : iterates_.subspaces) {
      objective -= 2 * subspace->dot_input();
    }
    progress.objective = unit_ * unit_ * std::max(objective, 0.0);
    progress.rank = iterates_.rank();
  }

  /// An audit in the step that meets the tolerance saves one more step.
  [[nodiscard]] bool foresees_the_end(const Progress& last) const {
    const std::vector<double>& steps = monitor_.steps();
    const double rate =
        steps.size() < 2 ? 1.0 : steps.back() / std::max(steps[steps.size() - 2], 1e-300);
    return rate < foreseeable_rate && foresight_margin * rate * last.error_estimate <= tolerance_;
  }

  [[nodiscard]] double least_norm() const {
    const arma::uword count = input_.n_rows - (iterates_.spectrum.pinned() ? 1 : 0);
    return unit_ * std::hypot(arma::norm(iterates_.spectrum.project_all(arma::zeros(count)).values),
                              iterates_.spectrum.pinned().value_or(0.0));
  }

  bool step_spectral(double penalty) {
    ++steps_;
    if (!std::exchange(started_, true)) {
      const auto rank = iterates_.plan_bases();
      if (!rank || *rank > most_rank_ || !iterates_.project_input()) {
        return false;
      }
      iterates_.require_room_for_factor();
      iterates_.move = iterates_.norm();
      return true;
    }
    // Z changes most at first.
    if (steps_ == 1 || std::has_single_bit(steps_ - 1)) {
      iterates_.survey_ranges();
    }
    const double wanted = std::max(tolerance_ * iterates_.norm(), stationarity_ / 3);
    if (iterates_.single &&
        single_rounding * arma::norm(iterates_.joined(&Ritz::values)) > wanted) {
      iterates_.switch_to_double();
    }
    return iterates_.step_spectral(penalty);
  }

  /// While few entries have a multiplier, most passes visit only those, and leave the gap as it
  /// was.
  void step_multipliers(const DualStep& step) {
    // Entries leave their bounds ever more slowly, so new ones are sought ever more rarely.
    const std::size_t period = steps_ <= 5 ? 1 : std::clamp<std::size_t>(steps_ / 8, 5, 10);
    if (!bound_ && ++short_passes_ < period && iterates_.listed_share() < most_listed_share) {
      for (const auto& subspace : iterates_.subspaces) {
        subspace->step_listed(step);
      }
      return;
    }
    short_passes_ = 0;
    Shortfall total;
    for (const auto& subspace : iterates_.subspaces) {
      const Shortfall own = subspace->step_multipliers(step);
      total = {total.enforced + own.enforced, total.ignored + own.ignored};
    }
    gap_ = std::sqrt(total.enforced + total.ignored);
    if (total.ignored > total.enforced) {
      leniency_ = std::max(leniency_decay * leniency_, least_leniency);
    }
  }

  /// Far apart in a large graph, many entries are a hair below zero. Those near the root
  /// mean square of G − X get no multiplier, unless they come to make up most of it.
  [[nodiscard]] double negligible(double norm) const {
    return leniency_ * gap_.value_or(0.1 * norm) / static_cast<double>(input_.n_rows);
  }

  /// Sets the bound, and raises the stationarity error to the one measured. Returns false if a
  /// basis has missed an eigenvalue, and widens it.
  bool audit() {
    const double weight = 1.0 + iterates_.penalty;
    const arma::vec seen = iterates_.joined(&Ritz::values) / weight;
    const bool all_seen = seen.n_elem + (iterates_.spectrum.pinned() ? 1 : 0) == input_.n_rows;
    const auto threshold =
        all_seen ? 0.0 : iterates_.spectrum.threshold(seen, iterates_.floor() / weight);
    if (!threshold) {
      return false;
    }
    double bound = input_norm_ * input_norm_;
    double squared_error = 0.0;
    bool complete = true;
    for (std::size_t p = 0; p < iterates_.subspaces.size(); ++p) {
      const Subspace& subspace = *iterates_.subspaces[p];
      const Audit found =
          audit_part(iterates_.layout.parts[p], iterates_.workers, subspace,
                     iterates_.layout.intervals, weight * *threshold, iterates_.engine);
      bound += found.bound;
      squared_error += found.squared_error;
      if (found.missed > tolerance_ * iterates_.norm() / 4) {
        complete = false;
        iterates_.least_widths[p] = (5 * subspace.ritz.values.n_elem / 4) + 8;
      }
    }
    bound_ = unit_ * unit_ * bound;
    stationarity_ = std::max(stationarity_, std::sqrt(squared_error));
    return complete;
  }

  const Problem& problem_;
  const arma::sp_mat& input_;
  double tolerance_;
  arma::uword most_rank_;
  AnyPenalty schedule_;
  FactoredIterates iterates_;
  double unit_;
  double input_norm_;
  Monitor monitor_;
  double penalty_ = 0.0;
  bool started_ = false;
  std::size_t steps_ = 0;
  std::size_t short_passes_ = 0;
  double leniency_ = std::clamp(static_cast<double>(input_.n_rows) / points_per_leniency,
                                least_leniency, most_leniency);
  double stationarity_ = 0.0;
  /// ‖G − X‖
  std::optional<double> gap_;
  std::optional<double> bound_;
  /// The last draft, until the next step.
  std::optional<ExtractedGraph> extracted_;
  double spectral_seconds_ = 0.0;
  double entrywise_seconds_ = 0.0;
};

}  // namespace

std::unique_ptr<Iteration> make_primal_dual(const Task& task, arma::uword most_rank, double shift) {
  std::optional<FactoredLayout> layout = lay_out(task.problem, task.input.matrix().sparse(), shift);
  return layout ? std::make_unique<PrimalDual>(task, std::move(*layout), most_rank) : nullptr;
}

}  // namespace gramsmith::detail
