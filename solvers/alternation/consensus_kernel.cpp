#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/alternation/consensus_kernel.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>
#include <gramsmith/solvers/terms/self_expression.hpp>

// Passes over the given kernels read lower triangles only, since memory sets their pace.
namespace gramsmith::detail {
namespace {

/// Σ weights_i H_i + pull·M, over Σ weights_i.
arma::mat blend(const KernelList& kernels, const arma::vec& weights, double pull,
                const arma::mat& other) {
  const arma::uword n = kernels.points();
  const double total = arma::accu(weights);
  arma::mat sum(n, n, arma::fill::none);
  for (arma::uword j = 0; j < n; ++j) {
    arma::vec column(sum.colptr(j) + j, n - j, false, true);
    column = pull / total * other.col(j).tail(n - j);
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      column += weights[i] / total * kernels[i].col(j).tail(n - j);
    }
  }
  mirror_lower(sum, sum);
  return sum;
}

double squared_gap(const arma::mat& left, const arma::mat& right, arma::uword j) {
  const double* a = left.colptr(j);
  const double* b = right.colptr(j);
  double sum = 0.0;
#pragma omp simd reduction(+ : sum)
  for (arma::uword i = j + 1; i < left.n_rows; ++i) {
    sum += (a[i] - b[i]) * (a[i] - b[i]);
  }
  return (2 * sum) + ((a[j] - b[j]) * (a[j] - b[j]));
}

double distance(const arma::mat& left, const arma::mat& right) {
  double sum = 0.0;
  for (arma::uword j = 0; j < left.n_cols; ++j) {
    sum += squared_gap(left, right, j);
  }
  return std::sqrt(sum);
}

arma::vec distances_to(const KernelList& kernels, const arma::mat& kernel) {
  arma::vec squares(kernels.size());
  for (arma::uword j = 0; j < kernel.n_cols; ++j) {
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      squares[i] += squared_gap(kernels[i], kernel, j);
    }
  }
  return arma::sqrt(squares);
}

/// Projects in place if the sets are all entrywise or share one spectrum, which takes half the
/// memory of a solve. Returns whether it did.
bool project_directly(const Problem& problem, arma::mat& matrix, arma::mat& factor) {
  const std::size_t count = problem.sets.size();
  if (problem.of_kind(problem.plan.graph_step.sets, SetKind::entrywise).size() == count) {
    EntryBounds bounds(problem, problem.plan.graph_step.sets, matrix.n_rows);
    if (find_contradiction(problem, bounds, matrix.n_rows)) {
      return false;
    }
    bounds.clamp(matrix);
    mirror_lower(matrix, matrix);
    return true;
  }
  if (problem.plan.blocks.size() != 1 ||
      problem.of_kind(problem.plan.blocks.front().sets, SetKind::spectral).size() != count) {
    return false;
  }
  const std::vector<const AnySet*> sets =
      sets_at(problem, spectral_members(problem, problem.all()));
  SpectralProjector projector(sets, std::nullopt, matrix.n_rows, Eigensolver::automatic);

  if (projector.project_fully(lower(matrix), lower(matrix)).failed) {
    return false;
  }
  mirror_lower(matrix, matrix);
  if (sets.front()->implies_psd) {
    factor = std::move(projector).positive_factor();
  }
  return true;
}

}  // namespace

struct ConsensusCore::Candidate {
  /// Empty if K stays.
  arma::mat kernel;
  arma::mat factor;
  arma::vec distances;
  std::optional<Result> solved;
};

ConsensusCore::ConsensusCore(Consensus consensus, Bind bind)
    : beta_(consensus.beta), bind_(std::move(bind)) {
  require_positive(beta_, "beta");
}

ConsensusCore::Candidate ConsensusCore::project(arma::mat target, const Turn& turn) const {
  Candidate candidate;
  bind_(target, [&](const Problem& problem, const Policies& policies) {
    if (project_directly(problem, target, candidate.factor)) {
      candidate.kernel = std::move(target);
      return;
    }
    // K's norm lies mostly in a few directions, and the graph feels errors in all the others.
    const Options options{.tolerance = turn.accuracy / 10,
                          .time_limit = turn.time_limit,
                          .warm_start = warm_ ? &*warm_ : nullptr};
    candidate.solved = solve_problem({problem, policies, CheckedInput(target, options), options});
    candidate.kernel = candidate.solved->graph();
  });
  candidate.distances = distances_to(turn.kernels, candidate.kernel);
  return candidate;
}

ConsensusCore::Candidate ConsensusCore::reweighted(const arma::vec& distances,
                                                   const arma::mat& residual,
                                                   const Turn& turn) const {
  return project(blend(turn.kernels, 1.0 / distances, -1.0 / beta_, residual), turn);
}

bool ConsensusCore::improves(const Candidate& trial, const AlternatingState& state,
                             const arma::mat& residual) const {
  return symmetric_dot(trial.kernel, residual) + (beta_ * arma::accu(trial.distances)) <
         symmetric_dot(state.kernel, residual) + (beta_ * arma::accu(distances_));
}

ConsensusCore::Candidate ConsensusCore::advance(const AlternatingState& state,
                                                const arma::mat& residual, const Turn& turn) {
  if (const auto factors = leaps_ ? drift_.leap(turn.accuracy) : std::nullopt) {
    if (Candidate trial = reweighted(distances_ % *factors, residual, turn);
        improves(trial, state, residual)) {
      return trial;
    }
    drift_.shorten();
  }
  Candidate next = reweighted(distances_, residual, turn);
  drift_.record(distances_ + touching_, next.distances + touching_);
  return next;
}

// Where K equals a given kernel, that one's weight is infinite and would hold K for ever.
// Pretending that it is some way off gives a step, which is shortened until it lowers J.
ConsensusCore::Candidate ConsensusCore::step_away(const AlternatingState& state,
                                                  const arma::mat& residual,
                                                  const Turn& turn) const {
  const arma::uvec equal = arma::find(distances_ <= touching_);
  arma::vec pretended = distances_;
  double offset = arma::norm(state.kernel, "fro") / 8;
  pretended(equal).fill(offset);
  const arma::vec weights = 1.0 / pretended;
  const double slope = arma::accu(weights) *
                       distance(blend(turn.kernels, weights, -1.0 / beta_, residual), state.kernel);
  if (slope <= static_cast<double>(equal.n_elem)) {
    return {};
  }

  while (offset > 100 * touching_) {
    pretended(equal).fill(offset);
    Candidate trial = reweighted(pretended, residual, turn);
    if (improves(trial, state, residual)) {
      return trial;
    }
    offset /= 8;
  }
  return {};
}

ConsensusCore::Candidate ConsensusCore::next_kernel(const AlternatingState& state,
                                                    const arma::mat& residual, const Turn& turn) {
  if (equal_weights_) {
    return reweighted(arma::vec(distances_.n_elem, arma::fill::value(common_distance_)), residual,
                      turn);
  }
  return distances_.min() > touching_ ? advance(state, residual, turn)
                                      : step_away(state, residual, turn);
}

void ConsensusCore::adopt(Candidate candidate, AlternatingState& state) {
  state.kernel = std::move(candidate.kernel);
  state.kernel_factor = std::move(candidate.factor);
  distances_ = candidate.distances;
  warm_ = std::move(candidate.solved);
  state.weights = 0.5 / arma::clamp(distances_, touching_, arma::datum::inf);
  if (equal_weights_) {
    state.weights.fill(0.5 / common_distance_);
  }
}

void ConsensusCore::start(AlternatingState& state, const Turn& turn) {
  const KernelList& kernels = turn.kernels;
  if (kernels.size() == 0) {
    reject("a consensus kernel needs kernels, and the graph's objective to be self-expression");
  }
  touching_ = arma::datum::inf;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    touching_ = std::min(touching_, 1e-10 * arma::norm(kernels[i], "fro"));
  }
  arma::mat mean = blend(kernels, arma::ones(kernels.size()), 0.0, kernels[0]);
  if (equal_weights_) {
    common_distance_ = std::max(arma::mean(distances_to(kernels, mean)), touching_);
  }
  adopt(project(std::move(state.kernel.is_empty() ? mean : state.kernel), turn), state);
  // The graph step needs a PSD kernel, even in the one round that reports the conflict.
  if (warm_ && warm_->status() == Status::infeasible) {
    state.kernel.zeros();
    state.kernel_factor.reset();
  }
}

BlockStep ConsensusCore::update(AlternatingState& state, const Turn& turn) {
  const arma::mat residual = squared_residual(state.graph);
  BlockStep step;
  if (!warm_ || warm_->status() != Status::infeasible) {
    Candidate next = next_kernel(state, residual, turn);
    if (!next.kernel.is_empty()) {
      // K leaves a given kernel by steps that are tiny at first, but grow.
      const double leaving =
          arma::max((next.distances - distances_) / (next.distances + touching_));
      const double size = std::max(std::sqrt(symmetric_dot(next.kernel, next.kernel)), touching_);
      step.step = std::max(distance(next.kernel, state.kernel) / size, leaving);
      step.inner_iterations = next.solved ? next.solved->iterations() : 0;
      adopt(std::move(next), state);
    }
  }
  if (warm_ && warm_->status() != Status::optimal && warm_->status() != Status::stationary) {
    step.failure = warm_->status();
    for (const std::string& warning : warm_->warnings()) {
      state.warnings.push_back("in the kernel step, " + warning);
    }
  }
  const double error = symmetric_dot(state.kernel, residual);
  state.expression_error = error;
  step.settled = equal_weights_ || drift_.settled() || distances_.min() <= touching_;
  step.term = error + (beta_ * (equal_weights_ ? arma::dot(state.weights, arma::square(distances_))
                                               : arma::accu(distances_)));
  return step;
}

}  // namespace gramsmith::detail
