#pragma once

#include <array>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>

#include <armadillo>

#include <gramsmith/framework/base/options.hpp>
#include <gramsmith/framework/model/erase.hpp>
#include <gramsmith/framework/model/result.hpp>
#include <gramsmith/solvers/parts.hpp>
#include <gramsmith/solvers/solve.hpp>

namespace gramsmith {

namespace detail {

/// The objective and sets of a solver, apart from its policies.
template <bool Fuse, class F, class SetList>
class Model;

template <bool Fuse, class F, class... Sets>
class Model<Fuse, F, std::tuple<Sets...>> {
 public:
  static constexpr std::size_t blocks =
      make_plan(objective_traits<F>(),
                std::array<SetTraits, sizeof...(Sets)>{set_traits<Sets>()...}, Fuse)
          .blocks.size();

  template <class... Given>
  static constexpr bool complete =
      require_given<F, 1, count_of<F, Given...>>() &&
      (require_given<Sets, count_of<Sets, Sets...>, count_of<Sets, Given...>>() && ...);

  /// The problem's names, kinds and plan, with nothing bound yet.
  static Problem outline() {
    Problem problem{outline_objective<F>(), {outline_set<Sets>()...}};
    problem.replan(Fuse);
    return problem;
  }

  template <class Given>
  void take(Given& given) {
    store(given, slots_);
  }

  /// Shows `visit` the problem for this input, which lives as long as the call.
  template <class Visitor>
  [[nodiscard]] auto bind(const InputMatrix& input, const Visitor& visit) const {
    const auto run = [&](const F& objective, const Sets&... sets) {
      Problem problem = outline();
      bind_objective(problem.objective, objective, input);
      [[maybe_unused]] auto erased = problem.sets.begin();
      (bind_set(*erased++, sets), ...);
      add_domain(problem, objective, input);
      problem.replan(Fuse);
      return visit(problem);
    };
    return std::apply([&](const auto&... slot) { return run(resolve(slot, input)...); }, slots_);
  }

 private:
  std::tuple<std::optional<F>, std::optional<Sets>...> slots_;
};

/// For solvers that are built on a SplittingALM.
struct SolverAccess {
  template <class Solver>
  static Problem outline() {
    return Solver::Model::outline();
  }

  template <class Solver, class Visitor>
  static auto bind(const Solver& solver, const arma::mat& input, const Visitor& visit) {
    return solver.model_.bind(
        input, [&](const Problem& problem) { return visit(problem, solver.policies_); });
  }
};

}  // namespace detail

/// Minimises the objective `F` over the symmetric matrices in an intersection of sets, by an
/// augmented Lagrangian method that splits the sets into blocks. `Parts` are the sets and, if the
/// defaults will not do, a plan, a penalty schedule and a stop rule.
template <class F, class... Parts>
class SplittingALM {
  static_assert(detail::require_objective<F>());
  static_assert((detail::require_part<Parts, Parts...>() && ...));

  using PartRole = detail::PartRole;
  using Model = detail::Model<detail::count_of<Unfused, Parts...> == 0, F,
                              detail::WithRole<PartRole::set, Parts...>>;

  template <class... Lists>
  using Rebuilt = detail::Rebuilt<gramsmith::SplittingALM, detail::KeptIf<true, F>, Lists...>;

  template <class... Sets>
  struct Removal {
    static_assert(((detail::count_of<Sets, Parts...> > 0) && ...),
                  "`Without` names a set that this solver does not have.");
    using Type = Rebuilt<detail::KeptIf<detail::count_of<Parts, Sets...> == 0, Parts>...>;
  };

  template <class... Policies>
  struct Replacement {
    static_assert(detail::count_role<PartRole::set, Policies...> == 0,
                  "`Using` takes plans, penalty schedules and stop rules; add sets by `With`.");
    using Type = Rebuilt<
        detail::KeptIf<detail::count_role<detail::role_of<Parts>(), Policies...> == 0, Parts>...,
        detail::KeptIf<true, Policies>...>;
  };

 public:
  template <class... Sets>
  using With = SplittingALM<F, Parts..., Sets...>;
  template <class... Sets>
  using Without = typename Removal<Sets...>::Type;
  template <class... Policies>
  using Using = typename Replacement<Policies...>::Type;

  /// How many blocks of sets the plan splits off from the graph step.
  static constexpr std::size_t blocks = Model::blocks;

  /// Takes the objective, sets and policies that have parameters, in any order. Sets of one type
  /// are matched in the order given.
  template <class... Given>
    requires(detail::count_of<SplittingALM, Given...> == 0)
  explicit(sizeof...(Given) > 0) SplittingALM(Given... given) {
    static_assert((accepts<Given, Given...> && ...),
                  "The constructor was passed something that is not among this solver's parts.");
    static_assert(Model::template complete<Given...>);
    (choose_listed<Parts>(), ...);
    (policies_.choose(given), ...);
    (model_.take(given), ...);
  }

  /// Takes `input` as given, without normalising it. Of an asymmetric one it takes the symmetric
  /// part. Throws `InputError` for bad input.
  [[nodiscard]] Result solve(const arma::mat& input, const Options& options = {}) const {
    return solve_checked({input, options}, options);
  }

  /// The same. With factored storage it makes no n × n array, unless a part's `check`, `prepare` or
  /// `default_for` takes only a dense matrix.
  template <std::same_as<arma::sp_mat> Sparse>
  [[nodiscard]] Result solve(const Sparse& input, const Options& options = {}) const {
    return solve_checked({input, options}, options);
  }

  /// The plan in words, a line for each step.
  [[nodiscard]] static std::string describe_plan() { return Model::outline().describe(); }

 private:
  friend struct detail::SolverAccess;

  [[nodiscard]] Result solve_checked(const detail::CheckedInput& input,
                                     const Options& options) const;

  /// A penalty schedule or a stop rule may be passed without being listed, if none of its kind is.
  template <class Part, class... Given>
  static constexpr bool accepts =
      detail::count_of<Part, Given...> <= detail::count_of<Part, F, Parts...> ||
      ((PenaltySchedule<Part> || StopRule<Part>) &&
       detail::count_role<detail::role_of<Part>(), Parts..., Given...> == 1);

  template <class Part>
  void choose_listed() {
    if constexpr (detail::role_of<Part>() != PartRole::set) {
      policies_.choose(Part{});
    }
  }

  Model model_;
  detail::Policies policies_;
};

// Defined outside the class, so that `extern template` keeps it out of users' programs.
template <class F, class... Parts>
Result SplittingALM<F, Parts...>::solve_checked(const detail::CheckedInput& input,
                                                const Options& options) const {
  detail::require_room(Model::outline(), input, options);
  return model_.bind(input.matrix(), [&](const detail::Problem& problem) {
    return detail::solve_problem({problem, policies_, input, options});
  });
}

}  // namespace gramsmith
