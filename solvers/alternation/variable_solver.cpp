#include <algorithm>
#include <cmath>
#include <iterator>

#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/solvers/alternation/variable_solver.hpp>
#include <gramsmith/solvers/terms/self_expression.hpp>

namespace gramsmith::detail {
namespace {

/// Enough to certify a conflict. A solve that needs more goes on in the next round.
constexpr std::size_t most_steps_in_round = 3'000;

double squares_apart(const arma::mat& columns, arma::uword i, arma::uword j) {
  double sum = 0.0;
  for (arma::uword k = 0; k < columns.n_rows; ++k) {
    sum += (columns.at(k, i) - columns.at(k, j)) * (columns.at(k, i) - columns.at(k, j));
  }
  return sum;
}

RoundTerm with_dense_value(RoundTerm made) {
  made.term.known_at_zero = true;
  made.term.value = [value = made.value](const arma::mat& graph, const arma::mat& /*input*/) {
    return value(GraphMatrix::borrow(graph));
  };
  return made;
}

}  // namespace

double roughness(const GraphMatrix& graph, const arma::mat& embedding) {
  if (embedding.is_empty()) {
    return 0.0;
  }
  if (!graph.is_sparse()) {
    return roughness(graph.dense(), embedding);
  }
  const arma::mat columns = embedding.t();
  double sum = 0.0;
  for (auto entry = graph.sparse().begin(); entry != graph.sparse().end(); ++entry) {
    sum += *entry * squares_apart(columns, entry.row(), entry.col());
  }
  return sum / 2;
}

RoundTerm roughness_term(double alpha, const arma::mat& embedding) {
  AnyTerm term{{TermKind::linear}, "roughness"};
  term.entry_prox = [alpha, columns = std::make_shared<const arma::mat>(embedding.t())](
                        EntryLine line, double step, const double* /*input*/,
                        std::span<double> entries) {
    for (arma::uword k = 0; k < entries.size(); ++k) {
      entries[k] -= step * alpha / 2 * squares_apart(*columns, line.i(k), line.j(k));
    }
  };
  return with_dense_value({term, [alpha, &embedding](const GraphMatrix& graph) {
                             return alpha * roughness(graph, embedding);
                           }});
}

RoundTerm attraction_term(double weight, const GraphMatrix& target) {
  AnyTerm term{{.isotropic = true}, "attraction", 1.0, {2 * weight, weight}};
  term.at_zero = weight * squared_norm(target);
  const auto by_rows = std::make_shared<const arma::sp_mat>(target.is_sparse() ? target.sparse().t()
                                                                               : arma::sp_mat());
  term.entry_prox = [weight, target, by_rows](EntryLine line, double step, const double* /*input*/,
                                              std::span<double> entries) {
    arma::vec own(entries.size(), arma::fill::none);
    if (target.is_sparse() && line.columns != nullptr) {
      gather_column(*by_rows, line.row, {line.columns, entries.size()}, own.memptr());
    } else {
      target.visit_matrix([&](const auto& matrix) {
        for (arma::uword k = 0; k < entries.size(); ++k) {
          own[k] = matrix.at(line.i(k), line.j(k));
        }
      });
    }
    const double kept = 1.0 / (1.0 + (2 * weight * step));
    for (arma::uword k = 0; k < entries.size(); ++k) {
      entries[k] = (kept * entries[k]) + ((1.0 - kept) * own[k]);
    }
  };
  return with_dense_value({term, [weight, target](const GraphMatrix& graph) {
                             return weight * squared_distance(graph, target);
                           }});
}

VariableSolver::VariableSolver(const AnySolver& solver, const GraphMatrix& input)
    : first_input_(
          std::make_shared<const CheckedInput>(InputMatrix(input, solver.directed), Options{})),
      problem_(solver.bind(first_input_->matrix())),
      policies_(solver.policies) {}

double VariableSolver::pull() const {
  double sum = 0.0;
  for (const AnyTerm& term : problem_.objective.terms) {
    sum += term.squared_distance ? term.weight : 0.0;
  }
  return sum;
}

double VariableSolver::curvature() const {
  return std::max(problem_.objective.curvature().least - (distance_curvature * pull()), 0.0);
}

GraphMatrix VariableSolver::graph() const {
  return result_->sparse() != nullptr ? GraphMatrix::share(result_, *result_->sparse())
                                      : GraphMatrix::share(result_, result_->graph());
}

BlockStep VariableSolver::solve(const std::vector<RoundTerm>& added, const Turn& turn,
                                std::vector<std::string>& warnings,
                                const std::optional<GraphMatrix>& input, double weight) {
  Problem round = problem_;
  for (AnyTerm& term : round.objective.terms) {
    term = term.squared_distance && weight != 1.0 ? weighted(term, weight) : term;
  }
  for (const RoundTerm& extra : added) {
    round.objective.terms.emplace_back(extra.term).directed = round.directed;
  }
  round.replan(round.plan.fused);
  const Options options{.tolerance = turn.accuracy,
                        .max_iterations = most_steps_in_round,
                        .time_limit = turn.time_limit,
                        .warm_start = result_.get(),
                        .find_bound = false};
  const CheckedInput checked = input ? CheckedInput(InputMatrix(*input, round.directed), options)
                                     : first_input_->restarted();
  require_room(round, checked, options);
  std::shared_ptr<const Result> solved =
      std::make_shared<Result>(solve_problem({round, policies_, checked, options}));

  BlockStep step{.settled = solved->status() != Status::iteration_limit,
                 .inner_iterations = solved->iterations()};
  if (solved->status() == Status::infeasible || solved->status() == Status::time_limit) {
    step.failure = solved->status();
    std::ranges::copy(solved->warnings(), std::back_inserter(warnings));
  }
  // An iteration may end a little above the last graph, which then stays, so that J never rises.
  double objective = solved->objective();
  const std::optional<GraphMatrix> before = result_ ? std::optional(graph()) : std::nullopt;
  if (before && settled_ && solved->iterations() > 1 && !step.failure) {
    const double kept = round.objective.value(result_->graph(), checked.matrix().dense());
    const bool is_feasible = std::ranges::all_of(
        result_->constraints(), [](const SetReport& set) { return set.violation < 1e-9; });
    if (is_feasible && kept < objective) {
      objective = kept;
      solved = result_;
    }
  }
  result_ = std::move(solved);
  settled_ = step.settled;

  const GraphMatrix found = graph();
  const double size = squared_norm(found);
  step.step = before && size > 0.0 ? std::sqrt(squared_distance(found, *before) / size)
                                   : static_cast<double>(!before);
  const auto is_own = [&](const AnyTerm& term) { return !input || !term.squared_distance; };
  if (std::ranges::any_of(problem_.objective.terms, is_own)) {
    step.term = objective;
    for (const RoundTerm& extra : added) {
      step.term -= extra.value(found);
    }
    if (input && pull() > 0.0) {
      step.term -= weight * pull() * squared_distance(found, checked.matrix().given());
    }
  }
  return step;
}

}  // namespace gramsmith::detail
