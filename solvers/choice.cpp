#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/solvers/admm/admm.hpp>
#include <gramsmith/solvers/choice.hpp>
#include <gramsmith/solvers/directed/directed.hpp>
#include <gramsmith/solvers/factored/primal_dual.hpp>
#include <gramsmith/solvers/log_det/dual_gradient.hpp>
#include <gramsmith/solvers/low_rank/low_rank.hpp>
#include <gramsmith/solvers/newton/newton.hpp>
#include <gramsmith/solvers/solve.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>

namespace gramsmith::detail {
namespace {

/// The multipliers are in single precision, and the factored iteration gains digits slowly.
constexpr double least_factored_tolerance = 1e-4;
constexpr arma::uword least_factored_size = 200;

double matrices_needed(const Problem& problem, const CheckedInput& input) {
  return solver_matrices(problem) + (input.matrix().given_sparse() ? 1.0 : 0.0);
}

bool dense_fits(const Problem& problem, const CheckedInput& input, const Options& options) {
  const arma::uword n = input.matrix().size();
  return n <= max_points &&
         fits_in_memory(n, matrices_needed(problem, input), options.memory_limit);
}

bool is_sparse_enough(const CheckedInput& input) {
  const arma::uword n = input.matrix().size();
  return n >= least_factored_size && input.matrix().count_nonzeros() <= n * n / 10;
}

/// Refuses to go on with n × n matrices if they were ruled out or do not fit.
void require_dense_storage(const Problem& problem, const CheckedInput& input,
                           const Options& options) {
  constexpr std::string_view causes =
      "it needs bounds that let most entries be zero, and sets that do not conflict";
  const arma::uword n = input.matrix().size();
  if (options.storage == Storage::factored) {
    reject("factored storage cannot solve this problem: ", causes, "; dense storage can");
  }
  if (n > max_points) {
    reject(n, " points are more than the ", max_points, " that dense storage takes, and factored ",
           "storage is ruled out here",
           may_factor(problem, options) ? concat(": beside a sparse input ", causes) : "");
  }
  require_memory(n, matrices_needed(problem, input), options.memory_limit);
}

/// The rank up to which the factored iteration is wanted, or nothing if it is not.
std::optional<arma::uword> factored_rank_limit(const Task& task) {
  const auto& [problem, policies, input, options] = task;
  const bool asked = options.storage == Storage::factored;
  if (!suits_factors(task) || !problem.objective.squared_distance()) {
    return std::nullopt;
  }
  const arma::uword n = input.matrix().size();
  if (asked || !dense_fits(problem, input, options)) {
    return n;
  }
  const bool pays = options.eigensolver == Eigensolver::automatic &&
                    options.tolerance >= least_factored_tolerance;
  return pays ? std::optional(2 * n / 3) : std::nullopt;
}

}  // namespace

double solver_matrices(const Problem& problem) {
  return problem.directed ? directed_matrices(problem) : dense_matrices(problem);
}

void require_room(const Problem& problem, const CheckedInput& input, const Options& options) {
  // The factor's solve checks its memory itself, once its width is known.
  if (problem.plan.on_factor) {
    return;
  }
  if (options.storage == Storage::automatic && problem.plan.on_list) {
    return;
  }
  if (options.storage == Storage::factored && !may_factor(problem, options)) {
    reject(
        "factored storage needs the fused plan, the Frobenius objective, and convex spectral and "
        "entrywise sets that imply PSD, with at most constant row sums beside them");
  }
  if (options.storage != Storage::factored && !dense_fits(problem, input, options) &&
      !(may_factor(problem, options) && is_sparse_enough(input))) {
    require_dense_storage(problem, input, options);
  }
}

bool suits_factors(const Task& task) {
  return may_factor(task.problem, task.options) &&
         (task.options.storage == Storage::factored || is_sparse_enough(task.input));
}

std::unique_ptr<Iteration> choose_factored(const Task& task, const ResultData* /*start*/) {
  return choose_shifted_factored(task, 0.0);
}

std::unique_ptr<Iteration> choose_shifted_factored(const Task& task, double shift) {
  const auto most_rank = factored_rank_limit(task);
  return most_rank ? make_primal_dual(task, *most_rank, shift) : nullptr;
}

std::vector<Candidate> choose_dense_algorithms(const Task& task) {
  require_dense_storage(task.problem, task.input, task.options);
  std::vector<Candidate> candidates;
  // Only ADMM has an eigensolver to choose.
  const bool automatic = task.options.eigensolver == Eigensolver::automatic;
  if (task.problem.plan.allows_newton && automatic) {
    candidates.push_back(
        [](const Task& given, const ResultData* /*start*/) { return make_newton(given); });
  }
  if (task.problem.plan.allows_low_rank && automatic) {
    candidates.push_back(make_low_rank);
  }
  if (task.problem.plan.allows_dual_gradient && automatic) {
    candidates.push_back(make_dual_gradient);
  }
  candidates.push_back(make_admm);
  return candidates;
}

std::vector<Candidate> choose_directed_algorithms(const Task& task) {
  require_room(task.problem, task.input, task.options);
  if (task.problem.plan.independent_rows) {
    return {make_independent_rows};
  }
  if (task.problem.plan.allows_closed_form) {
    return {make_closed_form, make_directed_admm};
  }
  return {make_directed_admm};
}

}  // namespace gramsmith::detail
