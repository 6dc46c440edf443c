#include <gramsmith/solvers/directed/directed.hpp>
#include <gramsmith/solvers/directed/exact_solve.hpp>
#include <gramsmith/solvers/directed/row_step.hpp>

namespace gramsmith::detail {
namespace {

class IndependentRows final : public ExactSolve {
 public:
  explicit IndependentRows(const Task& given)
      : ExactSolve(given),
        step_(given.problem, given.problem.plan.graph_step, given.input.matrix(),
              given.problem.plan.on_list && given.options.storage == Storage::automatic),
        entries_(step_.table().size()) {}

  [[nodiscard]] Algorithm algorithm() const override { return Algorithm::rows; }

  std::optional<Conflict> contradiction() override { return step_.contradiction(); }

  void finish(bool /*vanished*/, const Repair& /*repair*/, ResultData& result) override {
    result.constraints = named_reports(task().problem);
    if (result.status != Status::infeasible) {
      step_.report(arma::vec(entries_.n_elem), arma::datum::inf, result.constraints);
    }
    if (const arma::sp_mat* list = step_.table().list()) {
      const arma::sp_mat rows(arma::uvec(list->row_indices, list->n_nonzero),
                              arma::uvec(list->col_ptrs, list->n_cols + 1), entries_, list->n_rows,
                              list->n_cols);
      arma::sp_mat graph = rows.t();
      graph.remove_zeros();
      result.sparse.emplace(std::move(graph));
    } else {
      result.graph = dense();
    }
    warn_of_unused_penalty(task(), "a solve of independent rows", result);
  }

 private:
  Solved solve() override {
    step_.prox(std::span(entries_.memptr(), entries_.n_elem), arma::datum::inf);
    return {arma::norm(entries_),
            step_.table().list() != nullptr
                ? value_on_list()
                : task().problem.objective.value(dense(), task().input.matrix().dense())};
  }

  [[nodiscard]] arma::mat dense() const {
    const arma::mat lines = arma::reshape(entries_, step_.table().lines(), step_.table().lines());
    return step_.table().by_rows() ? arma::mat(lines.t()) : lines;
  }

  [[nodiscard]] double value_on_list() const {
    const EntryTable& table = step_.table();
    return task().problem.objective.value_at_zero(task().input.norm()) +
           arma::dot(entries_, table.slopes + (table.curvature / 2 * entries_));
  }

  RowStep step_;
  arma::vec entries_;
};

}  // namespace

std::unique_ptr<Iteration> make_independent_rows(const Task& task, const ResultData* /*start*/) {
  return std::make_unique<IndependentRows>(task);
}

}  // namespace gramsmith::detail
