#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <gramsmith/solvers/alternation.hpp>
#include <gramsmith/solvers/runtime_alm.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>

namespace gramsmith::detail {

/// A solver with its type erased.
struct AnySolver {
  template <class F, class... Parts>
  explicit AnySolver(const SplittingALM<F, Parts...>& solver)
      : bind([solver](const InputMatrix& input) { return SolverAccess::bind(solver, input); }),
        policies(SolverAccess::policies(solver)),
        directed(SplittingALM<F, Parts...>::directed) {}

  explicit AnySolver(const RuntimeALM& solver)
      : bind([solver](const InputMatrix& input) { return solver.bind(input); }),
        policies(solver.policies()),
        directed(solver.directed()) {}

  std::function<Problem(const InputMatrix&)> bind;
  Policies policies;
  bool directed;
};

/// A term that other blocks add to one round's objective.
struct RoundTerm {
  AnyTerm term;
  /// Its value, at a graph in any form.
  std::function<double(const GraphMatrix&)> value;
};

/// (α/2) Σ G_ij ‖P_i − P_j‖²
RoundTerm roughness_term(double alpha, const arma::mat& embedding);

/// weight·‖G − target‖². The target must be symmetric, unless G is directed.
RoundTerm attraction_term(double weight, const GraphMatrix& target);

/// tr(PᵀLP), for the Laplacian L of the graph's symmetric part.
double roughness(const GraphMatrix& graph, const arma::mat& embedding);

/// Solves for one variable, round after round. Its parts are bound once, to the first input, so
/// that their sets and their decompositions stay.
class VariableSolver {
 public:
  VariableSolver(const AnySolver& solver, const GraphMatrix& input);

  /// The weight of its terms ‖G − W‖², and the second derivative of the others.
  [[nodiscard]] double pull() const;
  [[nodiscard]] double curvature() const;

  /// Minimises with these terms added. If there is an `input`, that is its W, and its terms
  /// ‖G − W‖² have a `weight` and are left out of the step's term.
  BlockStep solve(const std::vector<RoundTerm>& added, const Turn& turn,
                  std::vector<std::string>& warnings,
                  const std::optional<GraphMatrix>& input = std::nullopt, double weight = 1.0);

  /// The last solve.
  [[nodiscard]] const std::shared_ptr<const Result>& result() const { return result_; }
  /// It shares the result's ownership.
  [[nodiscard]] GraphMatrix graph() const;

 private:
  std::shared_ptr<const CheckedInput> first_input_;
  Problem problem_;
  Policies policies_;
  std::shared_ptr<const Result> result_;
  bool settled_ = true;
};

}  // namespace gramsmith::detail
