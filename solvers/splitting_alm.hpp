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

/// The terms and sets of a solver, apart from its policies.
template <bool Fuse, bool IsDirected, class TermList, class SetList>
class Model;

template <bool Fuse, bool IsDirected, class... Terms, class... Sets>
class Model<Fuse, IsDirected, std::tuple<Terms...>, std::tuple<Sets...>> {
  static_assert(
      require_no_symmetry<IsDirected && ((term_traits<Terms>().needs_symmetry() || ...) ||
                                         (set_traits<Sets>().needs_symmetry() || ...))>());

 public:
  /// Those that hold a set.
  static constexpr std::size_t blocks = [] {
    const Plan plan =
        make_plan(std::array<TermTraits, sizeof...(Terms)>{term_traits<Terms>()...},
                  std::array<SetTraits, sizeof...(Sets)>{set_traits<Sets>()...}, Fuse, IsDirected);
    return static_cast<std::size_t>(
        std::ranges::count_if(plan.blocks, [](const Group& block) { return !block.sets.empty(); }));
  }();

  template <class Part>
  static constexpr std::size_t count = count_of<Part, Terms..., Sets...>;

  template <class... Given>
  static constexpr bool complete =
      (require_given<Terms, count<Terms>, count_of<Terms, Given...>>() && ...) &&
      (require_given<Sets, count<Sets>, count_of<Sets, Given...>>() && ...);

  template <class... Added>
  using ObjectiveWith =
      ObjectiveOf<KeptIf<true, Terms>..., KeptIf<role_of<Added>() == PartRole::term, Added>...>;

  template <class... Removed>
  using ObjectiveWithout = ObjectiveOf<KeptIf<count_of<Terms, Removed...> == 0, Terms>...>;

  /// The problem's names, kinds and plan, with nothing bound yet.
  static Problem outline() {
    Problem problem{{{outline_term<Terms>()...}}, {outline_set<Sets>()...}, {}, IsDirected};
    problem.replan(Fuse);
    return problem;
  }

  template <class Given>
  void take(Given& given) {
    if constexpr (Summed<Given>) {
      std::apply([this](auto&... terms) { (store(terms, slots_), ...); }, given.terms);
    } else {
      store(given, slots_);
    }
  }

  /// The problem for this input, which must outlive it. `defaults` fill the slots that are empty.
  template <class... Defaults>
  [[nodiscard]] Problem bind(const InputMatrix& input, std::tuple<Defaults...> defaults) const {
    if constexpr (sizeof...(Defaults) > 0) {
      Model filled = *this;
      std::apply([&filled](auto&... part) { (filled.take(part), ...); }, defaults);
      return filled.bind(input, std::tuple());
    }
    Problem problem;
    std::apply([&](const auto&... slot) { (add_part(problem, resolve(slot, input), input), ...); },
               slots_);
    problem.complete(input, Fuse);
    return problem;
  }

 private:
  std::tuple<std::optional<Terms>..., std::optional<Sets>...> slots_;
};

/// For solvers that are built on a SplittingALM.
struct SolverAccess {
  template <class Solver>
  static Problem outline() {
    return Solver::Model::outline();
  }

  /// `input` must outlive the problem, and be directed if the solver is.
  template <class Solver>
  static Problem bind(const Solver& solver, const InputMatrix& input) {
    return solver.bind(input);
  }

  template <class Solver>
  static const Policies& policies(const Solver& solver) {
    return solver.policies_;
  }
};

}  // namespace detail

/// Minimises the objective `F`, a term or a `Sum`, over the symmetric matrices in an intersection
/// of sets, by an augmented Lagrangian method that splits the sets into blocks. `Parts` are the
/// sets, `Directed` for matrices that need not be symmetric and, if the defaults will not do, a
/// plan, a penalty schedule and a stop rule.
template <class F, class... Parts>
class SplittingALM {
  static_assert(detail::require_objective<F>());
  static_assert((detail::require_part<Parts, Parts...>() && ...));

  using PartRole = detail::PartRole;
  using Model = detail::Model<detail::count_of<Unfused, Parts...> == 0,
                              (detail::count_of<Directed, Parts...> > 0), detail::TermsOf<F>,
                              detail::WithRole<PartRole::set, Parts...>>;
  using Defaults =
      decltype(std::tuple_cat(detail::defaults_of<Parts>(std::declval<detail::InputMatrix>())...));

  template <class Goal, class... Lists>
  using Rebuilt = detail::Rebuilt<gramsmith::SplittingALM, detail::KeptIf<true, Goal>, Lists...>;

  template <class... Sets>
  struct Removal {
    static_assert(((Model::template count<Sets> + detail::count_of<Sets, Parts...> > 0) && ...),
                  "`Without` names a set or a term that this solver does not have.");
    using Type = Rebuilt<typename Model::template ObjectiveWithout<Sets...>,
                         detail::KeptIf<detail::count_of<Parts, Sets...> == 0, Parts>...>;
  };

  template <class... Policies>
  struct Replacement {
    static_assert(detail::count_role<PartRole::set, Policies...> +
                          detail::count_role<PartRole::term, Policies...> ==
                      0,
                  "`Using` takes plans, penalty schedules and stop rules; add sets by `With`.");
    using Type = Rebuilt<
        F, detail::KeptIf<detail::count_role<detail::role_of<Parts>(), Policies...> == 0, Parts>...,
        detail::KeptIf<true, Policies>...>;
  };

 public:
  /// `With` and `Without` take sets and terms.
  template <class... Added>
  using With =
      Rebuilt<typename Model::template ObjectiveWith<Added...>, detail::KeptIf<true, Parts>...,
              detail::KeptIf<detail::role_of<Added>() != PartRole::term, Added>...>;
  template <class... Sets>
  using Without = typename Removal<Sets...>::Type;
  template <class... Policies>
  using Using = typename Replacement<Policies...>::Type;

  /// How many blocks of sets the plan splits off from the graph step.
  static constexpr std::size_t blocks = Model::blocks;
  static constexpr bool directed = detail::count_of<Directed, Parts...> > 0;

  /// Takes the terms, sets and policies that have parameters, in any order. Parts of one type
  /// are matched in the order given.
  template <class... Given>
    requires(detail::count_of<SplittingALM, Given...> == 0)
  explicit(sizeof...(Given) > 0) SplittingALM(Given... given) {
    static_assert((accepts<Given, Given...> && ...),
                  "The constructor was passed something that is not among this solver's parts.");
    static_assert(complete<Given...>(std::type_identity<detail::TermsOf<F>>{},
                                     std::type_identity<Defaults>{}));
    (choose_listed<Parts>(), ...);
    (policies_.choose(given), ...);
    (model_.take(given), ...);
  }

  /// Takes `input` as given, without normalising it. Of an asymmetric one it takes the symmetric
  /// part, unless it is directed. Throws `InputError` for bad input.
  [[nodiscard]] Result solve(const arma::mat& input, const Options& options = {}) const {
    return solve_checked({{detail::GraphMatrix::borrow(input), directed}, options}, options);
  }

  /// The same. With factored storage or on a list of entries it makes no n × n array, unless a
  /// part's `check`, `prepare` or `default_for` takes only a dense matrix.
  template <std::same_as<arma::sp_mat> Sparse>
  [[nodiscard]] Result solve(const Sparse& input, const Options& options = {}) const {
    return solve_checked({{detail::GraphMatrix::borrow(input), directed}, options}, options);
  }

  /// The plan in words, a line for each step.
  [[nodiscard]] static std::string describe_plan() { return Model::outline().describe(); }

 private:
  friend struct detail::SolverAccess;

  [[nodiscard]] Result solve_checked(const detail::CheckedInput& input,
                                     const Options& options) const;

  [[nodiscard]] detail::Problem bind(const detail::InputMatrix& input) const {
    return model_.bind(input, std::tuple_cat(detail::defaults_of<Parts>(input)...));
  }

  /// A penalty schedule or a stop rule may be passed without being listed, if none of its kind is.
  template <class Part, class... Given>
  static constexpr bool accepts =
      detail::count_of<Part, Given...> <=
          std::max(Model::template count<Part>, detail::count_of<Part, F, Parts...>) ||
      ((PenaltySchedule<Part> || StopRule<Part>) &&
       detail::count_role<detail::role_of<Part>(), Parts..., Given...> == 1);

  /// A whole `Sum` may be passed in place of its terms.
  template <class... Given, class... Terms, class... Supplied>
  static constexpr bool complete(std::type_identity<std::tuple<Terms...>> /*terms*/,
                                 std::type_identity<std::tuple<Supplied...>> /*defaults*/) {
    if constexpr (detail::count_of<Sum<Terms...>, Given...> > 0) {
      return Model::template complete<Terms..., Given..., Supplied...>;
    } else {
      return Model::template complete<Given..., Supplied...>;
    }
  }

  template <class Part>
  void choose_listed() {
    if constexpr (PenaltySchedule<Part> || StopRule<Part>) {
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
  return detail::solve_problem({bind(input.matrix()), policies_, input, options});
}

}  // namespace gramsmith
