#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <gramsmith/solvers/alternation/variable_solver.hpp>

// The blocks that are solvers: one for the graph, and one for a variable beside each input.
namespace gramsmith {
namespace detail {

/// Solves for the graph, with the views' weighted mean as its input and α tr(PᵀLP) added.
class SolvedGraph {
 public:
  explicit SolvedGraph(AnySolver solver) : solver_(std::move(solver)) {}

  void start(AlternatingState& state, const Turn& turn) const;
  BlockStep update(AlternatingState& state, const Turn& turn);
  /// The graph's distances from the views.
  [[nodiscard]] double value(const AlternatingState& state) const;

 private:
  AnySolver solver_;
  GraphMatrix input_;
  std::optional<VariableSolver> variable_;
};

/// Solves for each view from its own input, and draws it to the graph.
class SolvedViews {
 public:
  explicit SolvedViews(AnySolver solver) : solver_(std::move(solver)) {}

  void start(AlternatingState& state, const Turn& turn);
  BlockStep update(AlternatingState& state, const Turn& turn);

 private:
  AnySolver solver_;
  std::vector<VariableSolver> variables_;
  std::optional<Status> failure_;
};

template <class Solver>
struct SolverTakes;

template <class F, class... Parts>
struct SolverTakes<SplittingALM<F, Parts...>> {
  template <class Part, class... Terms>
  static constexpr bool among(std::type_identity<std::tuple<Terms...>> /*terms*/) {
    return count_of<Part, SplittingALM<F, Parts...>, F, Parts..., Terms...> > 0;
  }
  template <class Part>
  static constexpr bool takes = among<Part>(std::type_identity<TermsOf<F>>{});
};

/// A block of the kind `Core` around a `SplittingALM`. It takes that solver, or its parts.
template <class Core, class Solver>
struct SolverBlock : Core {
  template <class Part>
  static constexpr bool takes = SolverTakes<Solver>::template takes<Part>;

  template <class... Given>
    requires(takes<Given> && ...)
  explicit SolverBlock(const Given&... given) : Core(AnySolver(Solver{given...})) {}
};

}  // namespace detail

/// The block for a variable Z_v beside each input, which takes that input's place among the views.
/// `Solver` is a `SplittingALM`, to whose objective the graph's distance from Z_v is added.
template <class Solver>
struct EachView : detail::SolverBlock<detail::SolvedViews, Solver> {
  using detail::SolverBlock<detail::SolvedViews, Solver>::SolverBlock;

  template <class... Parts>
  using With = EachView<typename Solver::template With<Parts...>>;
  template <class... Parts>
  using Without = EachView<typename Solver::template Without<Parts...>>;
};

}  // namespace gramsmith
