#pragma once

#include <concepts>

#include <gramsmith/framework/base/progress.hpp>

// Schedules for ρ, the weight of (ρ/2)‖X − G‖² beside the objective.
namespace gramsmith {

/// The multiplier moves by `before`·ρ(X − G) before the graph step and by `after`·ρ(X − G) after
/// it. ADMM relaxed by α is {α − 1, 1}.
struct MultiplierSteps {
  double before = 0.7;
  double after = 1.0;
};

/// `next_penalty` sees the last finished iteration. A member `multiplier_steps` is optional.
template <class P>
concept PenaltySchedule = std::copy_constructible<P> &&
                          requires(const P& schedule, double penalty, const Progress& last) {
                            { schedule.initial } -> std::convertible_to<double>;
                            { schedule.next_penalty(penalty, last) } -> std::convertible_to<double>;
                          };

/// Grows by a constant, and faster while feasibility lags far behind, as it does when the optimum
/// is much smaller than the input. The default where the Frobenius objective is shared between
/// one block and the graph step; with more blocks it stalls.
struct LinearPenalty {
  double initial = 1.0;
  double slope = 1.2;

  [[nodiscard]] double next_penalty(double penalty, const Progress& last) const;
};

/// Keeps the primal and dual residuals near each other. The default for other convex problems.
struct BalancedPenalty {
  double initial = 1.0;

  [[nodiscard]] static double next_penalty(double penalty, const Progress& last);
};

/// The default for nonconvex problems, whose iterates swing to and fro under relaxation or a small
/// penalty, and crawl under a large one. It grows while they swing.
struct RisingPenalty {
  static constexpr MultiplierSteps multiplier_steps{.before = 0.0, .after = 1.0};
  double initial = 2.0;

  [[nodiscard]] static double next_penalty(double penalty, const Progress& last);
};

/// The schedule of the NLK paper: no relaxation, and the multiplier step before the graph step. Its
/// steps have a finite sum, so it stalls short of the optimum.
struct GeometricPenalty {
  static constexpr MultiplierSteps multiplier_steps{.before = 1.0, .after = 0.0};
  double initial = 1.0;
  double growth = 1.1;

  [[nodiscard]] double next_penalty(double penalty, const Progress& /*last*/) const {
    return growth * penalty;
  }
};

}  // namespace gramsmith
