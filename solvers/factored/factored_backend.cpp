#include <algorithm>
#include <bit>
#include <cmath>

#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/solvers/driver/backend.hpp>
#include <gramsmith/solvers/factored/audit.hpp>
#include <gramsmith/solvers/factored/harvest.hpp>

namespace gramsmith::detail {
namespace {

// The iteration is Chambolle and Pock's, which converges while the product of the dual step's
// factor and (1 + 2·extrapolation) is under 4. Near that limit it swings.
constexpr double dual_step_factor = 1.5;
constexpr double dual_extrapolation = 0.7;

/// The error that single precision leaves in the Ritz values, relative to their norm.
constexpr double single_rounding = 5e-6;

/// Past this share of listed entries, forming all of them by tiles is the quicker way.
constexpr double most_listed_share = 0.15;

/// With the whole objective in the spectral step and no relaxation, G is never needed:
///
///     X ← Π((W + Z + β ΔZ + ρX) / (1 + ρ))
///     Z ← Z + σ (clamp(X − Z/σ) − X)
class FactoredBackend final : public Backend {
 public:
  FactoredBackend(const Problem& problem, const arma::sp_mat& input, const Options& options,
                  FactoredLayout layout, arma::uword most_rank)
      : problem_(problem),
        input_(input),
        tolerance_(options.tolerance),
        most_rank_(most_rank),
        iterates_(problem, std::move(layout), options),
        unit_(iterates_.layout.unit),
        input_norm_(arma::norm(input, "fro") / unit_) {}

  // The layout has found room in every entry. Rows that cannot reach their sums end in a failure.
  std::optional<Conflict> contradiction() override { return std::nullopt; }

  void start(double /*penalty*/, const ResultData* warm) override {
    started_ = warm != nullptr && warm->factored_state && iterates_.resume(*warm->factored_state);
  }

  Projections project_blocks(const Step& step, const Accuracy& accuracy) override {
    const Stopwatch watch;
    harvested_.reset();
    Projections outcome{.certified = false, .failed = !step_spectral(step.penalty / 2)};
    bound_.reset();
    stationarity_ = (1.0 + iterates_.penalty) * iterates_.move;
    if (accuracy.certify && !outcome.failed) {
      outcome.certified = audit();
    }
    outcome.rank = iterates_.rank();
    spectral_seconds_ += watch.seconds();
    return outcome;
  }

  Norms update_graph(const Step& step) override {
    const Stopwatch watch;
    const double norm = iterates_.norm();
    const DualStep dual{dual_step_factor * (step.next_penalty + 1.0) / 2, dual_extrapolation,
                        negligible(norm), &iterates_.layout.intervals};
    step_multipliers(dual);
    double objective = (input_norm_ * input_norm_) + (norm * norm);
    for (const auto& subspace : iterates_.subspaces) {
      objective -= 2 * subspace->dot_input();
    }
    entrywise_seconds_ += watch.seconds();
    return {.primal = unit_ * gap_.value_or(0.0),
            .dual = 2 * unit_ * stationarity_,
            .step = unit_ * iterates_.move,
            .graph = unit_ * norm,
            .distance_to_input = unit_ * std::sqrt(std::max(objective, 0.0)),
            // Multipliers that run away mean a conflict, which only dense storage can prove.
            .failed = dual.length * gap_.value_or(0.0) > 1e3 * (input_norm_ + norm),
            .factored = true,
            .bound = bound_};
  }

  // The monitor asks for these only under other objectives.
  double objective() override { throw std::logic_error("the objective is in the norms"); }
  double heeded_input_norm() override { return unit_ * input_norm_; }
  double slope(double /*penalty*/) override { throw std::logic_error("the curvature is known"); }

  double least_norm() override {
    const arma::uword count = input_.n_rows - (iterates_.spectrum.pinned() ? 1 : 0);
    return unit_ * std::hypot(arma::norm(iterates_.spectrum.project_all(arma::zeros(count)).values),
                              iterates_.spectrum.pinned().value_or(0.0));
  }

  Draft draft(std::size_t /*member*/) override {
    return {.factors = &harvested_.emplace(harvest_graph(iterates_)).factors};
  }

  void finish(bool vanished, const Repair& repair, ResultData& result) override {
    for (std::size_t p = 0; vanished && p < iterates_.subspaces.size(); ++p) {
      iterates_.subspaces[p]->ritz.weights.zeros();
      iterates_.subspaces[p]->ritz.rank = 0;
    }
    HarvestedGraph graph =
        harvested_ && !vanished ? std::move(*harvested_) : harvest_graph(iterates_);
    repair.apply(graph.factors);
    const GraphDistances distances = measure_graph(graph, 1.0 - repair.share, input_);
    result.last.objective = distances.squared_to_input;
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
      total = {total.heeded + own.heeded, total.ignored + own.ignored};
    }
    gap_ = std::sqrt(total.heeded + total.ignored);
    if (total.ignored > total.heeded) {
      leniency_ = std::max(0.7 * leniency_, 0.25);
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
                     {iterates_.layout.intervals, weight * *threshold}, iterates_.engine);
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
  FactoredIterates iterates_;
  double unit_;
  double input_norm_;
  bool started_ = false;
  std::size_t steps_ = 0;
  std::size_t short_passes_ = 0;
  double leniency_ = std::clamp(static_cast<double>(input_.n_rows) / 3000, 0.25, 1.5);
  double stationarity_ = 0.0;
  /// ‖G − X‖
  std::optional<double> gap_;
  std::optional<double> bound_;
  /// The last draft, until the next step.
  std::optional<HarvestedGraph> harvested_;
  double spectral_seconds_ = 0.0;
  double entrywise_seconds_ = 0.0;
};

}  // namespace

std::unique_ptr<Backend> make_factored_backend(const Problem& problem, const arma::sp_mat& input,
                                               const Options& options, arma::uword most_rank) {
  std::optional<FactoredLayout> layout = lay_out(problem, input);
  return layout ? std::make_unique<FactoredBackend>(problem, input, options, std::move(*layout),
                                                    most_rank)
                : nullptr;
}

}  // namespace gramsmith::detail
