#pragma once

#include <functional>
#include <optional>

#include <armadillo>

#include <gramsmith/solvers/alternation.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/self_expression.hpp>

// The two blocks for the graph S. Their term of J is γ‖S‖².
namespace gramsmith {

/// The published step: S = (K + γI)⁻¹(K − αE/4), clipped at 0 and symmetrised. That is not the
/// constrained minimiser, so J may rise.
class ClippedGraph {
 public:
  template <class Part>
  static constexpr bool takes = std::same_as<Part, SelfExpression>;

  explicit ClippedGraph(const SelfExpression& objective = SelfExpression{})
      : gamma_(objective.gamma()) {}

  BlockStep update(AlternatingState& state, const Turn& turn) const;

 private:
  double gamma_;
};

namespace detail {

/// Solves each round's problem from the rounds before it.
class GraphBlockCore {
 public:
  void start(AlternatingState& state, const Turn& turn);
  BlockStep update(AlternatingState& state, const Turn& turn);
  void finish(AlternatingState& state, const Turn& turn);

 protected:
  using Solve = std::function<Result(const SelfExpression&, const arma::mat&, const Options&)>;

  GraphBlockCore(double gamma, Solve solve) : gamma_(gamma), solve_(std::move(solve)) {}

 private:
  double gamma_;
  Solve solve_;
  /// Where the next solve starts.
  ResultData warm_;
  /// Single precision is enough for a guess, and halves the memory.
  arma::fmat last_multiplier_;
  double last_move_ = 0.0;
  bool first_ = true;
  bool warned_ = false;
};

/// Makes a block of a SplittingALM, which is built anew around each round's objective.
template <class... Parts>
class GraphBlock : public GraphBlockCore {
 public:
  template <class Part>
  static constexpr bool takes = count_of<Part, SelfExpression, Parts...> > 0;

  template <class... Given>
    requires(takes<Given> && ...)
  explicit GraphBlock(const Given&... given)
      : GraphBlockCore(
            std::get<0>(std::tuple_cat(kept_if<std::same_as<Given, SelfExpression>>(given)...,
                                       std::tuple(SelfExpression{})))
                .gamma(),
            [others = std::tuple_cat(kept_if<!std::same_as<Given, SelfExpression>>(given)...)](
                const SelfExpression& objective, const arma::mat& kernel, const Options& options) {
              return std::make_from_tuple<SplittingALM<SelfExpression, Parts...>>(
                         std::tuple_cat(std::tuple(objective), others))
                  .solve(kernel, options);
            }) {}
};

}  // namespace detail
}  // namespace gramsmith
