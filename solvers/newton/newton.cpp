#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/solvers/feasibility/entry_multipliers.hpp>
#include <gramsmith/solvers/newton/dual_newton.hpp>
#include <gramsmith/solvers/newton/newton.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>

namespace gramsmith::detail {
namespace {

/// Nothing if the bounds do more than pin a few entries for each row.
std::optional<Pins> find_pins(const Problem& problem, arma::uword n) {
  constexpr arma::uword most_per_row = 8;
  std::vector<PinnedEntry> entries;
  std::vector<double> wanted;
  BoundsBuffer buffer(n);
  for (arma::uword j = 0; j < n; ++j) {
    const ColumnBounds column = buffer.ask(problem, problem.plan.graph_step.sets, j, n - j);
    for (arma::uword k = 0; k < n - j; ++k) {
      const auto [least, most] = column.at(k);
      if (least == Interval{}.lower && most == Interval{}.upper) {
        continue;
      }
      if (least != most || !std::isfinite(least) || entries.size() == most_per_row * n) {
        return std::nullopt;
      }
      entries.push_back({j + k, j, k == 0 ? 1.0 : std::numbers::sqrt2});
      wanted.push_back(entries.back().weight * least);
    }
  }
  return Pins{std::move(entries), arma::vec(wanted)};
}

class Newton final : public Iteration {
 public:
  Newton(const Task& task, Pins pins)
      : task_(task),
        problem_(task.problem),
        input_(task.input.matrix().dense()),
        bounds_(problem_, problem_.plan.graph_step.sets, input_.n_rows),
        pins_(std::move(pins)),
        members_(spectral_members(problem_, problem_.plan.blocks.front().sets)),
        sets_(sets_at(problem_, members_)),
        newton_(std::make_unique<DualNewton>(sets_, pins_, input_)),
        monitor_(task.input.norm(), task.input.norm(),
                 [this] { return least_feasible_norm(problem_, input_.n_rows); }),
        first_shift_(pins_.wanted - pins_.read(input_)),
        graph_(input_) {
    bounds_.clamp(graph_);
    mirror_lower(graph_, graph_);
    components_ = connected_components(graph_);
    if (const ResultData* warm = task.warm_start()) {
      graph_ = warm->dense_graph();
      if (warm->multipliers.size() == 1) {
        first_shift_ = (first_shift_ - pins_.read(warm->multipliers.front())) / 2;
      }
    }
  }

  StepOutcome step(Progress& progress, bool /*certify*/) override {
    const Stopwatch spectral;
    if ((monitor_.steps().empty() && !newton_->start(first_shift_)) || !newton_->step()) {
      return {.gave_up = true};
    }
    block_seconds_ += spectral.seconds();
    const Stopwatch entrywise;
    const Sums sums = pin_entries();
    graph_seconds_ += entrywise.seconds();

    const double primal = newton_->residual();
    const double step = std::sqrt(sums.step);
    // A step that the line search cut short is no sign of being near the optimum.
    const double dual = distance_curvature * std::max(primal, step * (1 / newton_->length() - 1));
    monitor_.set_graph_norm(std::sqrt(sums.graph));
    monitor_.record({primal, dual, step}, distance_curvature * monitor_.scale(), progress);
    progress.penalty = 0.0;
    progress.rank = arma::accu(newton_->spectrum().values != 0.0);
    progress.objective = sums.objective;
    progress.error_estimate = std::max({error_per_primal_residual * progress.primal_residual,
                                        error_per_dual_residual * progress.dual_residual,
                                        progress.step * monitor_.remaining_steps()});
    const Normals normals = normals_of(sums);
    record_bound(normals.lower_bound(), true, progress);
    return {.infeasible = monitor_.looks_infeasible(normals)};
  }

  [[nodiscard]] Algorithm algorithm() const override { return Algorithm::newton; }
  [[nodiscard]] const Monitor& monitor() const override { return monitor_; }

  std::optional<ResultData> hand_over() override {
    ResultData reached;
    reached.multipliers.push_back(multiplier_at(newton_->useful_shift()));
    reached.graph = std::move(graph_);
    return reached;
  }

  Draft draft(std::size_t /*member*/) override {
    complete_graph();
    return {&graph_, &newton_->projection()};
  }

  void finish(bool vanished, const Repair& repair, ResultData& result) override {
    const arma::uword n = input_.n_rows;
    if (vanished) {
      graph_.zeros();
      bounds_.clamp(graph_);
    }
    complete_graph();
    repair.apply(graph_);
    for (const AnySet& set : problem_.sets) {
      result.constraints.push_back(
          {.name = set.name,
           .seconds = set.kind == SetKind::entrywise ? graph_seconds_ : block_seconds_});
    }
    if (sets_.front()->implies_psd) {
      result.factor = arma::fliplr(factor_of(newton_->vectors(), newton_->spectrum().values));
    }
    const ProjectedSpectrum last =
        without_idle_sets(sets_, newton_->values(), std::nullopt, newton_->spectrum());
    const arma::vec shift = newton_->shift();
    newton_.reset();

    const arma::vec spectrum = eigenvalues(graph_);
    for (std::size_t k = 0; k < members_.size(); ++k) {
      SetReport& report = result.constraints[members_[k]];
      report.multiplier_norm = 2 * arma::norm(last.corrections[k]);
      report.violation = distance_to_spectral_set(*sets_[k], spectrum);
    }
    arma::mat unclamped = graph_;
    pins_.add(-shift, unclamped);
    const arma::vec cuts = entry_multiplier_norms(
        problem_, bounds_, n, [&](arma::uword j) { return unclamped.colptr(j) + j; });
    for (const std::size_t member : problem_.plan.graph_step.sets) {
      result.constraints[member].multiplier_norm = 2 * cuts[member];
    }
    result.multipliers.push_back(multiplier_at(shift));
    result.last.objective = problem_.objective.value(graph_, input_);
    result.graph = std::move(graph_);
    warn_of_unused_penalty(task_, "Newton's method", result);
  }

 private:
  /// Over all entries, of the squares of ΔG, G, G − W and Y₁ + Y₂, and of (Y₁ + Y₂) W.
  struct Sums {
    double step = 0.0;
    double graph = 0.0;
    double objective = 0.0;
    double normal = 0.0;
    double normal_on_input = 0.0;
  };

  /// G ← X with its pinned entries put right.
  Sums pin_entries() {
    const arma::uword n = input_.n_rows;
    Sums sums;
    for (arma::uword j = 0; j < n; ++j) {
      const ColumnBounds bounds = bounds_.column(j);
      for (arma::uword i = j; i < n; ++i) {
        const double count = i == j ? 1.0 : 2.0;
        const double w = input_.at(i, j);
        const double x = newton_->projection().at(i, j);
        const double g = bounds.clamp(x, i - j);
        const double move = g - std::exchange(graph_.at(i, j), g);
        sums.step += count * move * move;
        sums.graph += count * g * g;
        sums.objective += count * (g - w) * (g - w);
        sums.normal += 4 * count * (w - x) * (w - x);
        sums.normal_on_input += 2 * count * (w - x) * w;
      }
    }
    return sums;
  }

  /// The sets' normals are Y₁ = 2(W + Y − X) and Y₂ = −2Y.
  [[nodiscard]] Normals normals_of(const Sums& sums) const {
    const arma::vec& shift = newton_->shift();
    const arma::vec& kept = newton_->spectrum().values;
    return {std::sqrt(sums.normal), sums.normal_on_input,
            2 * (arma::dot(newton_->values() - kept, kept) - arma::dot(shift, pins_.wanted)),
            2 * (std::sqrt(sums.objective) + arma::norm(shift) + monitor_.scale())};
  }

  /// The multiplier at which ADMM would rest here: L = G − W − 2Y.
  [[nodiscard]] arma::mat multiplier_at(const arma::vec& shift) const {
    arma::mat multiplier = graph_ - input_;
    pins_.add(-2 * shift, multiplier);
    return multiplier;
  }

  void complete_graph() {
    mirror_lower(graph_, graph_);
    separate(components_, graph_);
  }

  const Task& task_;
  const Problem& problem_;
  const arma::mat& input_;
  EntryBounds bounds_;
  Pins pins_;
  Members members_;
  std::vector<const AnySet*> sets_;
  /// Freed before the last decomposition.
  std::unique_ptr<DualNewton> newton_;
  Monitor monitor_;
  arma::vec first_shift_;
  arma::mat graph_;
  ComponentMap components_;
  double block_seconds_ = 0.0;
  double graph_seconds_ = 0.0;
};

}  // namespace

std::unique_ptr<Iteration> make_newton(const Task& task) {
  const arma::uword n = task.input.matrix().size();
  std::optional<Pins> pins = find_pins(task.problem, n);
  // Newton's method needs whole decompositions. Under a pin or so for each row ADMM is short, and
  // partial ones can make it the cheaper.
  const bool may_be_partial =
      n >= least_partial_size && std::ranges::any_of(task.problem.sets, &AnySet::implies_psd);
  if (!pins || pins->entries.size() < (may_be_partial ? n : 1)) {
    return nullptr;
  }
  return std::make_unique<Newton>(task, std::move(*pins));
}

}  // namespace gramsmith::detail
