#include <algorithm>
#include <cmath>

#include <gramsmith/solvers/admm/gap_test.hpp>
#include <gramsmith/solvers/bounds/dual_bound.hpp>

namespace gramsmith::detail {
namespace {

/// The distance from the sets, over the primal residual.
constexpr double infeasibility_per_residual = 2.0;
/// No gap was seen to be within the tolerance at a dual residual of this many times that.
constexpr double hopeless_residual = 30.0;
/// A graph whose residuals are this far within the tolerance needs no bound to vouch for it.
constexpr double trusted_margin = 10.0;
/// The multipliers are taken to be within this share of the optimal ones.
constexpr double multiplier_error = 0.05;
/// An objective below this share of the work that its gradient does over the graph counts as zero.
constexpr double least_objective_share = 1e-3;
/// How long a solve whose gap is small may wait for its distance to be small too, or the other way.
constexpr double overtime_factor = 1.5;
constexpr double overtime_steps = 20.0;

double overtime_left(std::size_t since, const Progress& progress) {
  return (overtime_factor * static_cast<double>(since)) + overtime_steps -
         static_cast<double>(progress.iteration);
}

}  // namespace

void GapTest::judge(bool flat, const Forces& forces, Progress& progress) {
  forces_ = forces;
  const double tolerance = task_.options.tolerance;
  const double distance = progress.error_estimate;
  const double infeasibility = infeasibility_per_residual * progress.primal_residual;
  const bool ready =
      distance <= tolerance || (flat && infeasibility <= tolerance &&
                                progress.dual_residual <= hopeless_residual * tolerance);
  if (!ready) {
    return;
  }
  if (progress.iteration >= next_measure_ || objective_error_ <= 2 * tolerance) {
    measure(progress);
  }
  const double error = std::max(infeasibility, objective_error_);
  if (error <= tolerance && !first_pass_) {
    first_pass_ = progress.iteration;
  }
  const bool waives = flat && error <= tolerance && !distance_is_near(progress);
  progress.error_estimate = waives ? error : std::max(distance, error);
}

// Where the optimum is sharp the distance soon follows the gap. Elsewhere the graph drifts among
// nearly optimal ones for many times as long.
bool GapTest::distance_is_near(const Progress& progress) const {
  const double left = overtime_left(first_pass_.value_or(0), progress);
  const double folds = std::log(progress.error_estimate / task_.options.tolerance);
  return folds <= 0.0 || folds * monitor_.remaining_steps() < left;
}

void GapTest::measure(Progress& progress) {
  const double tolerance = task_.options.tolerance;
  progress.objective =
      task_.problem.objective.value(iterates_.graph(), task_.input.matrix().dense());
  next_measure_ = progress.iteration + (progress.iteration / 32) + 2;
  if (!std::isfinite(progress.objective)) {
    // The optimum may lie very near the edge of the domain. If it is on it, the driver says so.
    first_infinite_ = first_infinite_.value_or(progress.iteration);
    const bool gives_up =
        progress.primal_residual == 0.0 || progress.iteration > (10 * *first_infinite_) + 200;
    objective_error_ = gives_up ? progress.error_estimate : arma::datum::inf;
    return;
  }
  // A graph just outside the sets can beat the optimum by what their multipliers gain.
  const double most_gain = forces_.present * progress.primal_residual * monitor_.scale();
  const double gain = (2 * iterates_.gain_from_residuals()) + (multiplier_error * most_gain);
  objective_error_ = gain / size_of(progress);
  // A repair of the graph needs room below the tolerance.
  if (progress.iteration >= next_bound_ && objective_error_ <= 2 * tolerance &&
      gap(progress) > tolerance / 2) {
    next_bound_ = progress.iteration + (progress.iteration / 6) + 3;
    find_bound(progress, false);
  }
  const double most_loss = progress.dual_residual * forces_.largest * monitor_.scale();
  const double unproven =
      std::max(progress.error_estimate,
               trusted_margin *
                   std::max(progress.primal_residual, (most_gain + most_loss) / size_of(progress)));
  if (unproven <= tolerance && !first_trusted_) {
    first_trusted_ = progress.iteration;
  }
  const bool trusts = first_trusted_ && overtime_left(*first_trusted_, progress) <= 0.0;
  objective_error_ =
      std::max(objective_error_,
               std::min(gap(progress), trusts ? unproven : std::max(unproven, 2 * tolerance)));
}

// A constant can make the objective zero, or far larger than anything that the graph changes.
double GapTest::size_of(const Progress& last) const {
  const double least = std::max(least_objective_share * forces_.present, 1e-9 * forces_.natural);
  const double most = std::max({forces_.present, forces_.largest, least});
  return std::max(
      std::clamp(std::abs(last.objective), least * monitor_.scale(), most * monitor_.scale()),
      std::numeric_limits<double>::min());
}

double GapTest::gap(const Progress& last) const {
  return (last.objective - last.lower_bound.value_or(-arma::datum::inf)) / size_of(last);
}

double GapTest::error_after(double change, const Progress& last) const {
  const double share = change / size_of(last);
  return std::max(std::min(gap(last), objective_error_) + share, -share);
}

void GapTest::find_bound(Progress& progress, bool thorough) {
  if (!reach_) {
    const arma::uword n = task_.input.matrix().size();
    reach_.emplace(reach_of_entries(task_.problem, n)).frobenius =
        feasible_norm_limit(task_.problem, n, monitor_.scale());
  }
  Reach reach = *reach_;
  reach.force = std::max(forces_.present, 1e-2 * forces_.natural);
  reach.length = monitor_.scale();
  const double tolerance = task_.options.tolerance;
  const double enough = progress.objective - (tolerance / 2 * size_of(progress));
  record_bound(
      dual_bound(iterates_.dual_parts(reach), enough, tolerance / 16, thorough ? 1.0 : tolerance),
      true, progress);
}

void GapTest::finish(Progress& last) {
  last.objective = task_.problem.objective.value(iterates_.graph(), task_.input.matrix().dense());
  if (!(gap(last) <= task_.options.tolerance)) {
    find_bound(last, true);
  }
}

}  // namespace gramsmith::detail
