#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>
#include <gramsmith/solvers/storage.hpp>

namespace gramsmith::detail {
namespace {

/// The multipliers are in single precision, and the factored iteration gains digits slowly.
constexpr double least_factored_tolerance = 1e-4;

double matrices_needed(const Problem& problem, const CheckedInput& input) {
  return dense_matrices(problem) + (input.matrix().given_sparse() ? 1.0 : 0.0);
}

bool dense_fits(const Problem& problem, const CheckedInput& input, const Options& options) {
  const arma::uword n = input.matrix().size();
  return n <= max_points &&
         fits_in_memory(n, matrices_needed(problem, input), options.memory_limit);
}

bool is_sparse_enough(const CheckedInput& input) {
  const arma::uword n = input.matrix().size();
  return n >= least_partial_size && input.matrix().count_nonzeros() <= n * n / 10;
}

}  // namespace

bool may_factor(const Problem& problem, const Options& options) {
  return options.storage != Storage::dense && problem.block_share() == 0.5 && problem.convex() &&
         std::ranges::any_of(problem.sets, &AnySet::implies_psd) &&
         problem.of_kind(problem.graph_step, SetKind::row_sums).empty();
}

void require_room(const Problem& problem, const CheckedInput& input, const Options& options) {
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

std::unique_ptr<Backend> factored_backend_for(const Problem& problem, const Policies& policies,
                                              const CheckedInput& input, const Options& options) {
  if (!may_factor(problem, options)) {
    return nullptr;
  }
  arma::uword most_rank = input.matrix().size();
  if (options.storage == Storage::automatic) {
    if (!is_sparse_enough(input)) {
      return nullptr;
    }
    if (dense_fits(problem, input, options)) {
      if (!policies.usual_schedule || options.eigensolver != Eigensolver::automatic ||
          options.tolerance < least_factored_tolerance) {
        return nullptr;
      }
      most_rank = 2 * most_rank / 3;
    }
  }
  return make_factored_backend(problem, input.matrix().sparse(), options, most_rank);
}

Policies factored_policies(Policies policies) {
  if (policies.usual_schedule) {
    // The slope follows the balance of the residuals, within the range where it is safe.
    policies.next_penalty = [](double penalty, const Progress& last) {
      const double balance = last.primal_residual / std::max(last.dual_residual, 1e-300);
      return (balance > 1.0 ? 1.3 * penalty : penalty) + std::clamp(6 * balance, 0.4, 2.4);
    };
  }
  return policies;
}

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

}  // namespace gramsmith::detail
