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
constexpr std::size_t most_dual_steps = 3'000;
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

/// The sum of `entry(k)` over the places k of a symmetric matrix, from its lower triangle.
template <class Entry>
double symmetric_sum(arma::uword n, const Entry& entry) {
  double sum = 0.0;
  for (arma::uword j = 0; j < n; ++j) {
    double below = 0.0;
#pragma omp simd reduction(+ : below)
    for (arma::uword k = (j * n) + j + 1; k < (j + 1) * n; ++k) {
      below += entry(k);
    }
    sum += entry((j * n) + j) + (2 * below);
  }
  return sum;
}

double symmetric_dot(const arma::mat& one, const arma::mat& other) {
  return symmetric_sum(one.n_rows, [&](arma::uword k) { return one[k] * other[k]; });
}

double symmetric_squared_distance(const arma::mat& one, const arma::mat& other) {
  return symmetric_sum(one.n_rows,
                       [&](arma::uword k) { return (one[k] - other[k]) * (one[k] - other[k]); });
}

/// A Y, and what comes with it. Only the graph has its upper triangle.
struct DualPoint {
  arma::mat slope;
  /// The G at which Y is a subgradient of g, and that before its clamp.
  arma::mat graph;
  arma::mat unclamped;
  /// Y's Cholesky factor and, once the point is accepted, X.
  arma::mat inverse;
  double step = 0.0;
  double cost = 0.0;
  /// Of X⁻¹.
  double log_det = 0.0;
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
    first_squares_ = symmetric_dot(point_.slope, point_.slope);
    return true;
  }

  StepOutcome step(Progress& progress, bool /*certify*/) override {
    if (!climb() || monitor_.steps().size() >= most_dual_steps ||
        symmetric_dot(trial_.slope, trial_.slope) > most_growth * most_growth * first_squares_) {
      return {.gave_up = true};
    }
    accept(trial_);
    const double change = symmetric_squared_distance(trial_.slope, point_.slope);
    const double reply = symmetric_squared_distance(trial_.inverse, point_.inverse);
    const double bend = symmetric_sum(n_, [&](arma::uword k) {
      return (trial_.slope[k] - point_.slope[k]) * (point_.inverse[k] - trial_.inverse[k]);
    });
    // The long and the short step of Barzilai and Borwein, in turns.
    if (bend > 0.0) {
      step_ = monitor_.steps().size() % 2 == 1 ? change / bend : bend / reply;
    }
    std::swap(point_, trial_);

    // ‖X − G‖ after the step can be small by chance, but hardly before it as well.
    const double residual =
        std::max(std::sqrt(symmetric_squared_distance(point_.inverse, point_.graph)),
                 std::sqrt(change) / point_.step);
    monitor_.set_graph_norm(std::sqrt(symmetric_dot(point_.graph, point_.graph)));
    monitor_.record({.primal = residual, .step = std::sqrt(reply)}, 1.0, progress);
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
    for (arma::mat* matrix : {&trial_.slope, &trial_.graph, &trial_.unclamped, &trial_.inverse}) {
      matrix->set_size(n_, n_);
    }
    for (arma::uword j = 0; j < n_; ++j) {
      const arma::span rows(j, n_ - 1);
      trial_.unclamped(rows, j) = gradient(rows, j) + slope(rows, j) * (1.0 / step_);
      terms_.prox(j, 1.0 / step_, {&trial_.unclamped.at(j, j), n_ - j});
      const ColumnBounds bounds = bounds_.column(j);
      for (arma::uword i = j; i < n_; ++i) {
        trial_.graph.at(i, j) = bounds.clamp(trial_.unclamped.at(i, j), i - j);
      }
      trial_.slope(rows, j) = slope(rows, j) + step_ * (gradient(rows, j) - trial_.graph(rows, j));
      trial_.inverse(rows, j) = trial_.slope(rows, j);
    }
    mirror_lower(trial_.graph, trial_.graph);
    trial_.cost = terms_.value(trial_.graph);
    trial_.log_det =
        log_det_in_place(trial_.inverse) - (static_cast<double>(n_) * std::log(weight_));
    trial_.value = constant_ + (weight_ * trial_.log_det) + work() + trial_.cost -
                   symmetric_dot(trial_.slope, trial_.graph);
  }

  bool climb() {
    const double to_beat = std::ranges::min(values_) - rounding();
    for (int halving = 0; halving < most_halvings; ++halving) {
      move(point_.slope, point_.inverse);
      const double promise = symmetric_squared_distance(trial_.slope, point_.slope) / step_;
      if (std::isfinite(trial_.value) && trial_.value >= to_beat + (sufficient_rise * promise)) {
        return true;
      }
      step_ /= 2;
    }
    return false;
  }

  void accept(DualPoint& point) {
    invert_from_cholesky(lower(point.inverse));
    for (arma::uword j = 0; j < n_; ++j) {
      point.inverse(arma::span(j, n_ - 1), j) *= weight_;
    }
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
    // The barrier at G takes another factorisation, so until the end it is taken at X.
    progress.objective = constant_ + (weight_ * point_.log_det) + point_.cost;
    if (progress.error_estimate <= task_.options.tolerance || task_.policies.stop) {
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
  double first_squares_ = 0.0;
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
