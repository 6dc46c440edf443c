#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <optional>
#include <utility>

#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/shrinkage.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/solvers/feasibility/entry_multipliers.hpp>
#include <gramsmith/solvers/log_det/dual_gradient.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>

namespace gramsmith::detail {
namespace {

/// The distance to the optimum over ‖X − G‖. Up to 2.5 was seen on correlation matrices.
constexpr double error_per_residual = 3.0;
/// A step must beat the least of this many last values, by this share of what its length promises.
constexpr std::size_t remembered_values = 10;
constexpr double sufficient_rise = 1e-4;
constexpr int most_halvings = 60;
/// After this many steps, or this much growth of Y, ADMM takes over. It can prove a conflict.
constexpr std::size_t most_steps = 3'000;
constexpr double most_growth = 1e8;
/// The first Y is tried near the cost matrix, with its entries off the diagonal shrunk by these
/// shares.
constexpr std::array first_shrinkages{0.0, 0.05, 1.0};

/// The w of a term that is −w log det G plus a constant, as its prox shows.
std::optional<double> log_det_weight(const AnyTerm& term, arma::uword n) {
  const double root = term.prox_of(arma::mat(n, 1), 1.0, {}).front();
  const double weight = root * root;
  arma::vec values = root * arma::linspace(-3.0, 5.0, n);
  const arma::vec found = term.prox_of(values, 0.3, {});
  values.transform([=](double value) { return prox_of_log_barrier(value, 0.3 * weight); });
  return root > 0.0 && arma::approx_equal(found, values, "reldiff", 1e-10) ? std::optional(weight)
                                                                           : std::nullopt;
}

/// Overwrites the lower triangle with the Cholesky factor. It is −∞ unless the matrix is definite.
double log_det_in_place(arma::mat& matrix) {
  return is_positive_definite(lower(matrix)) ? 2 * arma::accu(arma::log(matrix.diag()))
                                             : -arma::datum::inf;
}

/// A Y, and what comes with it.
struct DualPoint {
  arma::mat slope;
  /// The G at which Y is a subgradient of g, and that before its clamp.
  arma::mat graph;
  arma::mat unclamped;
  /// Y's Cholesky factor and, once the point is accepted, X.
  arma::mat inverse;
  double step = 0.0;
  double cost = 0.0;
  double value = -arma::datum::inf;
};

class DualGradient final : public Iteration {
 public:
  DualGradient(const Task& task, const AnyTerm& barrier, double weight)
      : task_(task),
        problem_(task.problem),
        input_(task.input.matrix().dense()),
        n_(input_.n_rows),
        weight_(weight),
        constant_(barrier.value(arma::ones(n_), {})),
        terms_(problem_, problem_.plan.graph_step.terms, input_),
        bounds_(problem_, problem_.plan.graph_step.sets, n_),
        monitor_(0.0, 0.0, nullptr) {}

  /// Returns false if no guess leads to a definite Y.
  bool start(const ResultData* warm) {
    const arma::mat& costs = terms_.slopes();
    if (costs.is_empty() || costs.diag().min() <= 0.0 ||
        find_contradiction(problem_, bounds_, n_)) {
      return false;
    }
    const arma::mat pull = arma::diagmat(weight_ / costs.diag());
    step_ = std::pow(arma::mean(costs.diag()), 2) / weight_;
    const auto try_from = [&](const arma::mat& slope, const arma::mat& gradient) {
      move(slope, gradient);
      if (trial_.value > point_.value) {
        std::swap(point_, trial_);
      }
    };
    for (const double share : first_shrinkages) {
      try_from((1 - share) * costs + share * arma::diagmat(costs), pull);
    }
    if (arma::mat slope; warm != nullptr && arma::inv_sympd(slope, warm->dense_graph())) {
      try_from(weight_ * slope, warm->dense_graph());
    }
    if (!std::isfinite(point_.value)) {
      return false;
    }
    accept(point_);
    first_norm_ = arma::norm(point_.slope, "fro");
    return true;
  }

  StepOutcome step(Progress& progress, bool /*certify*/) override {
    if (!climb() || monitor_.steps().size() >= most_steps ||
        arma::norm(trial_.slope, "fro") > most_growth * first_norm_) {
      return {.gave_up = true};
    }
    accept(trial_);
    const arma::mat change = trial_.slope - point_.slope;
    const arma::mat reply = point_.inverse - trial_.inverse;
    // The long and the short step of Barzilai and Borwein, in turns.
    if (const double bend = arma::dot(change, reply); bend > 0.0) {
      step_ = monitor_.steps().size() % 2 == 1 ? arma::dot(change, change) / bend
                                               : bend / arma::dot(reply, reply);
    }
    std::swap(point_, trial_);

    // ‖X − G‖ after the step can be small by chance, but hardly before it as well.
    const double residual = std::max(arma::norm(point_.inverse - point_.graph, "fro"),
                                     arma::norm(change, "fro") / point_.step);
    monitor_.set_graph_norm(arma::norm(point_.graph, "fro"));
    monitor_.record({.primal = residual, .step = arma::norm(reply, "fro")}, 1.0, progress);
    record_bound(point_.value - rounding(), true, progress);
    estimate_error(progress);
    return {};
  }

  [[nodiscard]] Algorithm algorithm() const override { return Algorithm::dual_gradient; }
  [[nodiscard]] const Monitor& monitor() const override { return monitor_; }
  /// There is no spectral set to ask for one.
  Draft draft(std::size_t /*member*/) override { return {}; }

  void finish(bool /*vanished*/, const Repair& /*repair*/, ResultData& result) override {
    result.last.objective = objective();
    result.last.rank = n_;
    const arma::vec cuts = entry_multiplier_norms(
        problem_, bounds_, n_, [&](arma::uword j) { return point_.unclamped.colptr(j) + j; });
    for (const std::size_t member : problem_.all()) {
      result.constraints.push_back(
          {problem_.sets[member].name, 0.0, point_.step * cuts[member], result.last.seconds});
    }
    result.graph = std::move(point_.graph);
    warn_of_unused_penalty(task_, "the dual gradient method", result);
  }

 private:
  /// Sets the trial point, one step from `slope` along `gradient`.
  void move(const arma::mat& slope, const arma::mat& gradient) {
    trial_.step = step_;
    trial_.unclamped = gradient + slope / step_;
    terms_.prox(trial_.unclamped, 1.0 / step_);
    trial_.graph = trial_.unclamped;
    bounds_.clamp(trial_.graph);
    mirror_lower(trial_.graph, trial_.graph);
    trial_.slope = slope + step_ * (gradient - trial_.graph);
    trial_.cost = terms_.value(trial_.graph);
    trial_.inverse = trial_.slope;
    const double of_barrier =
        log_det_in_place(trial_.inverse) + (static_cast<double>(n_) * (1 - std::log(weight_)));
    trial_.value =
        constant_ + (weight_ * of_barrier) + trial_.cost - arma::dot(trial_.slope, trial_.graph);
  }

  bool climb() {
    const double to_beat = std::ranges::min(values_) - rounding();
    for (int halving = 0; halving < most_halvings; ++halving) {
      move(point_.slope, point_.inverse);
      const double promise = arma::accu(arma::square(trial_.slope - point_.slope)) / step_;
      if (std::isfinite(trial_.value) && trial_.value >= to_beat + (sufficient_rise * promise)) {
        return true;
      }
      step_ /= 2;
    }
    return false;
  }

  void accept(DualPoint& point) {
    invert_from_cholesky(lower(point.inverse));
    mirror_lower(point.inverse, point.inverse);
    point.inverse *= weight_;
    values_.push_back(point.value);
    if (values_.size() > remembered_values) {
      values_.pop_front();
    }
  }

  /// The work that the barrier does over the graph.
  [[nodiscard]] double work() const { return weight_ * static_cast<double>(n_); }
  [[nodiscard]] double rounding() const { return 1e-12 * (work() + std::abs(point_.value)); }

  [[nodiscard]] double objective() const {
    arma::mat factor = point_.graph;
    return constant_ - (weight_ * log_det_in_place(factor)) + point_.cost;
  }

  void estimate_error(Progress& progress) const {
    progress.error_estimate = error_per_residual * progress.primal_residual;
    if (progress.error_estimate <= task_.options.tolerance || task_.options.observer ||
        task_.policies.stop) {
      progress.objective = objective();
      const double size = std::clamp(std::abs(progress.objective), 1e-3 * work(), work());
      progress.error_estimate =
          std::max(progress.error_estimate, (progress.objective - point_.value) / size);
    }
  }

  const Task& task_;
  const Problem& problem_;
  const arma::mat& input_;
  arma::uword n_;
  double weight_;
  double constant_;
  EntryTerms terms_;
  EntryBounds bounds_;
  Monitor monitor_;
  DualPoint point_;
  DualPoint trial_;
  double step_ = 0.0;
  double first_norm_ = 0.0;
  std::deque<double> values_;
};

}  // namespace

std::unique_ptr<Iteration> make_dual_gradient(const Task& task, const ResultData* warm) {
  const Problem& problem = task.problem;
  const AnyTerm& barrier = problem.objective.terms[problem.plan.blocks.front().terms.front()];
  const std::optional<double> weight = log_det_weight(barrier, task.input.matrix().size());
  if (!weight) {
    return nullptr;
  }
  auto iteration = std::make_unique<DualGradient>(task, barrier, *weight);
  return iteration->start(warm) ? std::move(iteration) : nullptr;
}

}  // namespace gramsmith::detail
