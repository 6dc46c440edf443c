#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include <boost/hana/at.hpp>
#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/concat.hpp>
#include <boost/hana/flatten.hpp>
#include <boost/hana/unpack.hpp>

#include <gramsmith/framework/expressions/composition.hpp>
#include <gramsmith/solvers/expressions/data_rewrites.hpp>
#include <gramsmith/solvers/expressions/formula_value.hpp>
#include <gramsmith/solvers/expressions/joint_rewrites.hpp>
#include <gramsmith/solvers/expressions/set_rewrites.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>

namespace gramsmith {
namespace detail::expr {

template <class T>
struct TagOf {
  using Type = NoVariable;
};

template <ConstraintNode T>
struct TagOf<T> {
  using Type = typename T::Tag;
};

template <class T>
Variable variable_of(const T& constraint) {
  if constexpr (ConstraintNode<T>) {
    return constraint.node.variable;
  } else {
    return {};
  }
}

/// A constraint or a set as a list of one, and an intersection as the list of its sets.
template <class T>
auto listed(const T& constraint) {
  if constexpr (is_intersection<T>) {
    return std::apply(hana::make_basic_tuple, constraint.sets);
  } else {
    return hana::basic_tuple<T>{constraint};
  }
}

template <bool IsData, class S>
auto lower_summand(const S& summand) {
  if constexpr (IsData) {
    return lower_data_term(summand);
  } else {
    return lower_term(summand);
  }
}

template <bool IsData, class S>
using TermFor = decltype(lower_summand<IsData>(std::declval<const S&>()));

template <bool IsPsd, class T>
using SetFor = decltype(lower_constraint(center_rows<IsPsd>(std::declval<const T&>())));

/// The summands that are left after the joint rewrites.
template <class... Constraints, class... Summands>
auto summands_beside(const hana::basic_tuple<Summands...>& summands) {
  constexpr bool zero_diagonal =
      ((Vanishes<Constraints, DiagonalMap> || std::same_as<Constraints, ZeroDiagonal>) || ...);
  if constexpr (zero_diagonal && (SummandOn<Summands, SumSquaresOf, LaplacianMap> || ...)) {
    return hana::unpack(summands, [](const Summands&... each) {
      return hana::flatten(hana::make_basic_tuple(split_laplacian<true>(each)...));
    });
  } else {
    return summands;
  }
}

/// The solver and the input for some summands and constraints.
template <class Tag, class SummandList, class Positions, class... Constraints>
struct Lowering;

template <class Tag, class... Summands, std::size_t... At, class... Constraints>
struct Lowering<Tag, hana::basic_tuple<Summands...>, std::index_sequence<At...>, Constraints...> {
  static constexpr std::size_t data = data_position<Summands...>;
  static constexpr bool is_psd = (SaysPsd<Constraints> || ...);
  static constexpr bool sparse = ((At == data && SparseData<Summands>) || ...);

  using Goal = typename ObjectiveOfTerms<TermFor<At == data, Summands>...>::Type;
  template <class... Direction>
  using SolverWith = SplittingALM<Goal, Direction..., SetFor<is_psd, Constraints>...>;
  using Solver = std::conditional_t<is_directed_tag<Tag>, SolverWith<Directed>, SolverWith<>>;

  static Solver solver(const hana::basic_tuple<Summands...>& summands,
                       const Constraints&... constraints) {
    return Solver{lower_summand < At == data > (hana::at_c<At>(summands))...,
                  lower_constraint(center_rows<is_psd>(constraints))...};
  }

  static Constant input([[maybe_unused]] const hana::basic_tuple<Summands...>& summands,
                        [[maybe_unused]] arma::uword n) {
    if constexpr (sparse) {
      const Constant matrix = data_of(hana::at_c<data>(summands)).made_sparse();
      check_data(hana::at_c<data>(summands), matrix.sparse());
      return matrix;
    } else if constexpr (data < sizeof...(Summands)) {
      const Constant matrix = data_of(hana::at_c<data>(summands)).made_dense({n, n});
      check_data(hana::at_c<data>(summands), matrix.dense());
      return matrix;
    } else {
      return Constant().made_dense({n, n});
    }
  }

  /// What the summands exceed the solver's objective by, for this input.
  template <class Matrix>
  static double constant([[maybe_unused]] const hana::basic_tuple<Summands...>& summands,
                         [[maybe_unused]] const Matrix& matrix) {
    const double own = (constant_of(hana::at_c<At>(summands)) + ... + 0.0);
    if constexpr (data < sizeof...(Summands)) {
      return own + skew_constant(hana::at_c<data>(summands), matrix);
    } else {
      return own;
    }
  }
};

/// A convex formula to minimise, and constraints. For `maximize` the formula is the negated one.
template <bool Maximizes, class Goal, class... Constraints>
class Statement {
  using Tag = CommonTag<typename Goal::Tag, typename TagOf<Constraints>::Type...>;
  using Summands = decltype(summands_beside<Constraints...>(std::declval<Goal>().summands));
  using Lowered =
      Lowering<Tag, Summands,
               std::make_index_sequence<decltype(hana::length(std::declval<Summands>()))::value>,
               Constraints...>;

 public:
  using Solver = typename Lowered::Solver;

  explicit Statement(Goal goal, const Constraints&... constraints)
      : goal_(std::move(goal)), constraints_(constraints...) {
    ((goal_.variable = common_variable(goal_.variable, variable_of(constraints))), ...);
    input_ = Lowered::input(summands(), goal_.variable.points);
  }

  /// The model with these constraints too. Each is an expression, a set or an intersection.
  template <class... More>
  [[nodiscard]] auto subject_to(const More&... more) const {
    if constexpr ((is_intersection<More> || ...)) {
      return hana::unpack(hana::flatten(hana::make_basic_tuple(listed(more)...)),
                          [this](const auto&... each) { return this->with(each...); });
    } else {
      return with(more...);
    }
  }

  /// The terms and sets with their parameters. Its objective lacks the formula's constant, and is
  /// always minimised.
  [[nodiscard]] Solver solver() const {
    return hana::unpack(constraints_, [this](const Constraints&... constraints) {
      return Lowered::solver(summands(), constraints...);
    });
  }

  /// What `solver()` is to solve for: the matrix of the data term, dense or sparse, or else zeros.
  [[nodiscard]] const auto& input() const {
    static_assert(!std::same_as<Tag, NoVariable>,
                  "A model needs a variable in its objective or in one of its constraints.");
    if constexpr (Lowered::sparse) {
      return input_.sparse();
    } else {
      return input_.dense();
    }
  }

  [[nodiscard]] std::conditional_t<Maximizes, MaximizationResult, Result> solve(
      const Options& options = {}) const {
    const double constant = goal_.constant + Lowered::constant(summands(), input());
    return std::conditional_t<Maximizes, MaximizationResult, Result>(with_constant(
        solver().solve(input(), observing_formula(options, constant, Maximizes)), constant));
  }

 private:
  [[nodiscard]] Summands summands() const {
    return summands_beside<Constraints...>(goal_.summands);
  }

  template <class... More>
  [[nodiscard]] Statement<Maximizes, Goal, Constraints..., More...> with(
      const More&... more) const {
    return hana::unpack(constraints_, [&](const Constraints&... constraints) {
      return Statement<Maximizes, Goal, Constraints..., More...>(goal_, constraints..., more...);
    });
  }

  Goal goal_;
  hana::basic_tuple<Constraints...> constraints_;
  Constant input_;
};

template <bool Maximizes, FormulaNode Goal>
Statement<Maximizes, Goal> stated(const Goal& goal) {
  static_assert(Goal::convex,
                "The objective is not convex: `minimize` must add each norm or loss and subtract "
                "each `log_det` or `sum_log`, as in `f - a * log_det(G)` or `-(a * log_det(G))`, "
                "and `maximize` must do the opposite.");
  return Statement<Maximizes, Goal>(goal);
}

}  // namespace detail::expr

/// The model with this objective. It has `subject_to`, `solve`, `solver`, `input` and the type
/// `Solver`: see docs/models.md. It refers to the named matrices in its expressions.
template <detail::expr::Operand T>
[[nodiscard]] auto minimize(const T& objective) {
  return detail::expr::stated<false>(detail::expr::as_formula(objective));
}

template <detail::expr::Operand T>
[[nodiscard]] auto maximize(const T& objective) {
  return detail::expr::stated<true>(detail::expr::negated(detail::expr::as_formula(objective)));
}

}  // namespace gramsmith
