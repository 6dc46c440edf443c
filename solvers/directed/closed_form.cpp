#include <algorithm>
#include <optional>

#include <gramsmith/solvers/directed/directed.hpp>
#include <gramsmith/solvers/directed/exact_solve.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>

namespace gramsmith::detail {
namespace {

class ClosedForm final : public ExactSolve {
 public:
  ClosedForm(const Task& given, arma::vec diagonal)
      : ExactSolve(given), diagonal_(std::move(diagonal)) {}

  [[nodiscard]] Algorithm algorithm() const override { return Algorithm::closed_form; }

  void finish(bool /*vanished*/, const Repair& /*repair*/, ResultData& result) override {
    result.graph = std::move(graph_);
    result.constraints = named_reports(task().problem);
    for (SetReport& report : result.constraints) {
      report.multiplier_norm = multiplier_norm_;
    }
    warn_of_unused_penalty(task(), "a closed form", result);
  }

 private:
  // With D = cS² / (q + cS²), the inverse of q + cXXᵀ is (I − UDUᵀ) / q.
  Solved solve() override {
    const AnyObjective& objective = task().problem.objective;
    const arma::mat& input = task().input.matrix().dense();
    const AnyTerm& fit = *std::ranges::find_if(objective.terms, &AnyTerm::on_product);
    const RightFactor& x = *fit.map.factor;
    const double q = objective.curvature().least;
    const double c = fit.image_curvature;

    graph_ = slopes_at_zero(objective, input, -1.0 / q);
    const arma::rowvec s = x.values.t();
    const arma::rowvec stiffness = q + (c * arma::square(s));
    const arma::rowvec shrunk = c * arma::square(s) / stiffness;
    // The prox at zero with the step 1/c is −B / 2c.
    arma::mat left =
        fit.prox_of(arma::mat(arma::size(x.matrix)), c > 0.0 ? 1.0 / c : 1.0, input) * x.v;
    left.each_row() %= 2 * c * s / stiffness;
    left -= (graph_ * x.u).eval().each_row() % shrunk;

    if (!diagonal_.is_empty()) {
      const arma::vec excess = graph_.diag() + arma::sum(left % x.u, 1) - diagonal_;
      const arma::vec outside =
          x.u.is_square() ? arma::vec(x.u.n_rows)
                          : arma::vec(arma::clamp(1.0 - arma::sum(arma::square(x.u), 1), 0.0, 1.0));
      const arma::vec moves = excess / (outside + (arma::square(x.u) * (q / stiffness).t()));
      left += (x.u.each_row() % shrunk).eval().each_col() % moves;
      multiplier_norm_ = q * arma::norm(moves);
    }
    graph_ += left * x.u.t();
    if (!diagonal_.is_empty()) {
      graph_.diag() = diagonal_;
    }
    return {arma::norm(graph_, "fro"), objective.value(graph_, input)};
  }

  arma::vec diagonal_;
  arma::mat graph_;
  double multiplier_norm_ = 0.0;
};

}  // namespace

std::unique_ptr<Iteration> make_closed_form(const Task& task, const ResultData* /*start*/) {
  const Problem& problem = task.problem;
  auto diagonal = problem.sets.empty()
                      ? std::optional(arma::vec())
                      : fixed_diagonal(problem, problem.all(), task.input.matrix().size());
  return diagonal ? std::make_unique<ClosedForm>(task, std::move(*diagonal)) : nullptr;
}

}  // namespace gramsmith::detail
