#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>

#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/solvers/low_rank/low_rank.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>
#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {
namespace {

constexpr double sweep_momentum = 0.8;
constexpr int sweeps_per_step = 10;
/// By then it is stuck near a saddle point, and ADMM takes over.
constexpr std::size_t most_steps = 2'000;
/// Directions of the factor that are this small beside the largest do not count as rank.
constexpr double negligible_share = 1e-9;

/// g = Σ C_ij v_j
GRAMSMITH_VECTORIZED
void gather_neighbors(const arma::sp_mat& costs, arma::uword i, const arma::mat& vectors,
                      double* sum) {
  const arma::uword rank = vectors.n_rows;
  std::fill_n(sum, rank, 0.0);
  for (arma::uword entry = costs.col_ptrs[i]; entry < costs.col_ptrs[i + 1]; ++entry) {
    const double cost = costs.values[entry];
    const double* other = vectors.colptr(costs.row_indices[entry]);
#pragma omp simd
    for (arma::uword k = 0; k < rank; ++k) {
      sum[k] += cost * other[k];
    }
  }
}

class LowRank final : public Iteration {
 public:
  LowRank(const Task& task, arma::vec diagonal, const ResultData* warm)
      : task_(task),
        input_(task.input.matrix().dense()),
        n_(input_.n_rows),
        diagonal_(std::move(diagonal)),
        lengths_(arma::sqrt(diagonal_)),
        monitor_(0.0, 0.0, nullptr) {
    const Problem& problem = task.problem;
    arma::mat costs(n_, n_);
    for (const AnyTerm& term : problem.objective.terms) {
      costs += slopes_of(term, input_);
    }
    diagonal_costs_ = costs.diag();
    costs.diag().zeros();
    costs_ = arma::sp_mat(costs % (lengths_ * lengths_.t()));
    constant_ = problem.objective.value(arma::diagmat(diagonal_), input_);
    start(warm);
  }

  StepOutcome step(Progress& progress, bool /*certify*/) override {
    const arma::mat before = vectors_;
    for (int count = 0; count < sweeps_per_step; ++count) {
      sweep();
    }
    const arma::mat factor = vectors_.each_row() % lengths_.t();
    const arma::mat move = (vectors_ - before).eval().each_row() % lengths_.t();
    const arma::mat gram = factor * factor.t();
    const arma::mat mixed = move * factor.t();
    // The norm of BᵀD + DᵀB, from products of the width's size.
    const double step = std::sqrt(
        std::max(2 * (arma::dot(gram, move * move.t()) + arma::dot(mixed, mixed.t())), 0.0));
    monitor_.set_graph_norm(arma::norm(gram, "fro"));
    monitor_.record({.step = step},
                    std::max(arma::norm(costs_, "fro") / arma::mean(diagonal_), 1e-300), progress);

    multipliers_ = arma::sum(vectors_ % (vectors_ * costs_), 0).t();
    progress.objective = constant_ + arma::accu(multipliers_);
    const arma::vec spectrum = eigenvalues(gram);
    progress.rank = arma::accu(spectrum > negligible_share * spectrum.max());
    estimate_error(progress);
    return {.gave_up = monitor_.steps().size() > most_steps};
  }

  [[nodiscard]] Algorithm algorithm() const override { return Algorithm::low_rank; }
  [[nodiscard]] const Monitor& monitor() const override { return monitor_; }

  Draft draft(std::size_t /*member*/) override {
    form_graph();
    return {&graph_, &graph_};
  }

  void finish(bool /*vanished*/, const Repair& repair, ResultData& result) override {
    form_graph();
    result.graph = std::move(graph_);
    repair.apply(result.graph);
    result.last.objective = task_.problem.objective.value(result.graph, input_);
    if (!result.last.lower_bound) {
      record_bound(bound(), true, result.last);
    }

    const arma::mat factor = (vectors_.each_row() % lengths_.t()).t();
    arma::mat directions = factor.t() * factor;
    std::ignore = decompose_in_place(directions);
    result.factor = factor * arma::fliplr(directions.tail_cols(result.last.rank.value_or(0)));

    // The first set of each kind gets its multiplier.
    double of_diagonal = arma::norm(diagonal_costs_ + multipliers_ / diagonal_);
    double of_cone = arma::norm(slack() / (lengths_ * lengths_.t()), "fro");
    for (const AnySet& set : task_.problem.sets) {
      double& multiplier = set.kind == SetKind::entrywise ? of_diagonal : of_cone;
      result.constraints.push_back(
          {set.name, 0.0, std::exchange(multiplier, 0.0), result.last.seconds});
    }
    warn_of_unused_penalty(task_, "the low-rank algorithm", result);
  }

 private:
  void start(const ResultData* warm) {
    const auto width = static_cast<arma::uword>(std::sqrt(2 * static_cast<double>(n_))) + 2;
    boost::random::mt19937 engine;
    boost::random::normal_distribution<double> normal;
    vectors_.set_size(width, n_);
    vectors_.imbue([&] { return normal(engine); });
    if (warm != nullptr && !warm->factor.is_empty()) {
      // Without the noise the rank could never grow.
      const arma::uword kept = std::min(width, warm->factor.n_cols);
      vectors_ *= 1e-3;
      vectors_.head_rows(kept) += arma::normalise(warm->factor.head_cols(kept).t());
    }
    vectors_ = arma::normalise(vectors_);
  }

  void sweep() {
    arma::vec sum(vectors_.n_rows);
    for (arma::uword i = 0; i < n_; ++i) {
      gather_neighbors(costs_, i, vectors_, sum.memptr());
      if (const double length = arma::norm(sum); length > 0.0) {
        sum = (-(1 + sweep_momentum) / length) * sum - sweep_momentum * vectors_.col(i);
        vectors_.col(i) = sum / arma::norm(sum);
      }
    }
  }

  [[nodiscard]] arma::mat slack() const { return costs_ - arma::diagmat(multipliers_).eval(); }

  [[nodiscard]] double bound() const {
    const double least = std::min(eigenvalues(slack()).front(), 0.0);
    return constant_ + arma::accu(multipliers_) + (static_cast<double>(n_) * least);
  }

  /// The bound costs an eigendecomposition, so it is found ever more rarely.
  void estimate_error(Progress& progress) {
    const double still_to_move = progress.step * monitor_.remaining_steps();
    const double tolerance = task_.options.tolerance;
    const bool settled = still_to_move <= tolerance || progress.step <= tolerance / 10;
    if (settled && progress.iteration >= next_bound_) {
      record_bound(bound(), true, progress);
      next_bound_ = progress.iteration + (progress.iteration / 4) + 1;
    }
    const double size =
        std::max({std::abs(progress.objective), 0.01 * std::abs(arma::accu(multipliers_)), 1e-300});
    const double gap =
        (progress.objective - progress.lower_bound.value_or(-arma::datum::inf)) / size;
    // Among many optima the steps can drift for long, at no gain.
    progress.error_estimate = std::max(gap, std::min(still_to_move, std::sqrt(std::max(gap, 0.0))));
  }

  void form_graph() {
    const arma::mat factor = vectors_.each_row() % lengths_.t();
    graph_ = factor.t() * factor;
    graph_.diag() = diagonal_;
  }

  const Task& task_;
  const arma::mat& input_;
  arma::uword n_;
  arma::vec diagonal_;
  arma::vec lengths_;
  arma::vec diagonal_costs_;
  /// Off the diagonal, and scaled by the lengths.
  arma::sp_mat costs_;
  double constant_ = 0.0;
  arma::mat vectors_;
  arma::vec multipliers_;
  arma::mat graph_;
  Monitor monitor_;
  std::size_t next_bound_ = 0;
};

}  // namespace

std::unique_ptr<Iteration> make_low_rank(const Task& task, const ResultData* warm) {
  const Problem& problem = task.problem;
  const arma::uword n = task.input.matrix().size();
  auto diagonal = fixed_diagonal(problem, problem.plan.graph_step.sets, n);
  if (!diagonal || !diagonal->is_finite() || arma::any(*diagonal <= 0.0)) {
    return nullptr;
  }
  const auto only_psd = [&, trace = arma::accu(*diagonal)](std::size_t member) {
    return holds_psd_cone(problem.sets[member], n, trace);
  };
  if (!std::ranges::all_of(problem.plan.blocks.front().sets, only_psd)) {
    return nullptr;
  }
  return std::make_unique<LowRank>(task, std::move(*diagonal), warm);
}

}  // namespace gramsmith::detail
