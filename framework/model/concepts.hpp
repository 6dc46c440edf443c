#pragma once

#include <concepts>
#include <optional>
#include <string_view>
#include <type_traits>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/graphs/input_matrix.hpp>
#include <gramsmith/framework/model/curvature.hpp>
#include <gramsmith/framework/model/factor_limits.hpp>

namespace gramsmith {

namespace detail {
template <class T>
concept Named = std::copy_constructible<T> && requires {
  { T::name } -> std::convertible_to<std::string_view>;
};
}  // namespace detail

/// Entry (i, j) lies in `bounds(i, j)` and, in a symmetric graph, in `bounds(j, i)`.
template <class S>
concept EntrywiseSet = detail::Named<S> && requires(const S& set, arma::uword index) {
  { set.bounds(index, index) } -> std::same_as<Interval>;
};

/// The eigenvalues lie in a set that ignores their order. All n arrive in ascending order.
template <class S>
concept SpectralSet = detail::Named<S> && requires(const S& set, arma::vec& eigenvalues) {
  { set.project_spectrum(eigenvalues) } -> std::same_as<void>;
};

/// Row i sums to `row_sum(i)`.
template <class S>
concept RowSumSet = detail::Named<S> && requires(const S& set, arma::uword row) {
  { set.row_sum(row) } -> std::convertible_to<double>;
};

/// The sum of row i lies in `row_bounds(i)`.
template <class S>
concept RowBoundSet = detail::Named<S> && requires(const S& set, arma::uword row) {
  { set.row_bounds(row) } -> std::same_as<Interval>;
};

/// Any other set, given by its Euclidean projection, which need not return a symmetric matrix.
template <class S>
concept GeneralSet = detail::Named<S> && requires(const S& set, arma::mat& matrix) {
  { set.project(matrix) } -> std::same_as<void>;
};

/// `apply(G)` is a matrix or a column that is linear in G, and `adjoint(Y, n)` an n × n matrix with
/// ⟨apply(G), Y⟩ = ⟨G, adjoint(Y, n)⟩. For a symmetric G only its symmetric part matters.
template <class M>
concept LinearMap =
    detail::Named<M> && requires(const M& map, const arma::mat& matrix, arma::uword n) {
      { map.apply(matrix) } -> std::convertible_to<arma::mat>;
      { map.adjoint(matrix, n) } -> std::convertible_to<arma::mat>;
    };

namespace detail {

// The types of combinations.hpp, and those derived from them.

template <class T>
concept Mapped = requires { typename T::MappedPart; };

template <class T>
concept Weighted = requires { typename T::WeightedTerm; };

template <class T>
concept Summed = requires { typename T::SummedTerms; };

template <class S>
inline constexpr int kinds_of_set = int{EntrywiseSet<S>} + int{SpectralSet<S>} + int{RowSumSet<S>} +
                                    int{RowBoundSet<S>} + int{GeneralSet<S>};

template <class S>
concept PlainSet = (kinds_of_set<S> == 1);

/// The member must be its own, since a derived set may ask for more than its base.
template <class S>
concept LimitsFactor = requires {
  { &S::on_factor } -> std::same_as<FactorLimits (S::*)() const>;
};

template <class S>
concept FactorSet = Named<S> && LimitsFactor<S> && (kinds_of_set<S> == 0);

}  // namespace detail

/// A set of exactly one kind, on the graph or on a map of it.
template <class S>
concept ConstraintSet = detail::PlainSet<S> || detail::FactorSet<S> ||
                        (detail::Mapped<S> && detail::PlainSet<typename S::MappedPart>);

namespace detail {
template <class F>
concept Valued = Named<F> && requires(const F& objective, const arma::mat& matrix) {
  { objective.value(matrix, matrix) } -> std::convertible_to<double>;
};
}  // namespace detail

/// f(G) = Σ f_ij(G_ij). `prox(v, step, w, i, j)` minimises f_ij(g) + (g − v)² / (2 step), where w
/// is W_ij. For a symmetric graph it is called for i ≥ j only.
template <class F>
concept EntrywiseObjective =
    detail::Valued<F> && requires(const F& objective, double number, arma::uword index) {
      { objective.prox(number, number, number, index, index) } -> std::convertible_to<double>;
    };

/// `prox(V, step, W)` replaces V by the minimiser of f(G) + ‖G − V‖² / (2 step).
template <class F>
concept MatrixObjective = detail::Valued<F> && requires(const F& objective, arma::mat& point,
                                                        double step, const arma::mat& input) {
  { objective.prox(point, step, input) } -> std::same_as<void>;
};

/// f(G) = Σ `coefficient(w, i, j)` G_ij, where w is W_ij. For a symmetric graph it is called for i
/// ≥ j only.
template <class F>
concept LinearTerm = detail::Named<F> && requires(const F& term, double number, arma::uword index) {
  { term.coefficient(number, index, index) } -> std::convertible_to<double>;
};

/// f(G) = `value(eigenvalues)`, whatever their order. All n arrive in ascending order, and
/// `prox_spectrum(d, step)` replaces d by the minimiser of value(s) + ‖s − d‖² / (2 step).
template <class F>
concept SpectralTerm = detail::Named<F> && requires(const F& term, arma::vec& values, double step) {
  { term.value(values) } -> std::convertible_to<double>;
  { term.prox_spectrum(values, step) } -> std::same_as<void>;
};

/// f(G) = `value(G1)` = Σ f_i((G1)_i). `prox_row_sum(v, step, i)` minimises
/// f_i(r) + (r − v)² / (2 step).
template <class F>
concept RowSumTerm = detail::Named<F> && requires(const F& term, const arma::vec& sums,
                                                  double number, arma::uword row) {
  { term.value(sums) } -> std::convertible_to<double>;
  { term.prox_row_sum(number, number, row) } -> std::convertible_to<double>;
};

/// One term of an objective.
template <class F>
concept Term = EntrywiseObjective<F> || MatrixObjective<F> || LinearTerm<F> || SpectralTerm<F> ||
               RowSumTerm<F> || detail::Weighted<F> || (detail::Mapped<F> && !ConstraintSet<F>);

/// A term, or a `Sum` of them.
template <class F>
concept Objective = Term<F> || detail::Summed<F>;

namespace detail {

/// Whether a part that may fit no concept is to hear what an objective lacks, or what a set does.
template <class T>
concept MeantAsObjective =
    !ConstraintSet<T> && (Objective<T> || requires { &T::value; } || requires { &T::prox; } ||
                          requires { &T::prox_spectrum; } || requires { &T::prox_row_sum; });

// The optional members, which docs/extending.md describes.
template <class T>
concept Nonconvex = requires { typename std::bool_constant<T::convex>; } && !T::convex;

template <class S>
concept ImpliesPsd = requires { typename std::bool_constant<S::implies_psd>; } && S::implies_psd;

template <class S>
concept ConstantRowSums = RowSumSet<S> && requires {
  typename std::bool_constant<S::constant_row_sums>;
} && S::constant_row_sums;

template <class F>
concept SquaredDistance = EntrywiseObjective<F> && requires { requires F::squared_distance; };

/// Its second derivative is the same in every direction and at every graph, and is declared as the
/// least `curvature`.
template <class F>
concept Isotropic =
    SquaredDistance<F> || (EntrywiseObjective<F> && requires { requires F::isotropic; });

/// It is Σ `positive_slope(i, j)` G_ij wherever G ≥ 0.
template <class F>
concept LinearIfNonnegative = EntrywiseObjective<F> && requires(const F& term, arma::uword index) {
  { term.positive_slope(index, index) } -> std::same_as<double>;
  { term.uniform_slope() } -> std::same_as<std::optional<double>>;
};

template <class S>
concept ImpliesNonnegative = EntrywiseSet<S> && requires { requires S::implies_nonnegative; };

/// It is a spectral part that ignores signs.
template <class T>
concept TakesSingularValues = requires { requires T::singular_values; };

template <class S>
concept SumsColumns = RowSumSet<S> && requires { requires S::sums_columns; };

template <class S>
concept ListsEntries = EntrywiseSet<S> && requires(const S& set) {
  { set.listed() } -> std::same_as<const arma::sp_mat&>;
};

template <class F>
concept SymmetricProx = requires { requires F::needs_symmetry; };

template <class F>
concept BreaksSymmetry = MatrixObjective<F> && requires { requires F::breaks_symmetry; };

template <class F>
concept ZeroAtZero =
    LinearTerm<F> || LinearIfNonnegative<F> || requires { requires F::zero_at_zero; };

/// It holds a matrix, of which a symmetric graph sees only the symmetric part.
template <class T>
concept HasDirection = requires(T& part) { part.make_directed(); };

template <class T>
concept ChecksInput = requires(const T& part, const arma::mat& input) { part.check(input); };

template <class T>
concept Prepares = requires(T& part, const arma::mat& input) { part.prepare(input); };

template <class F>
concept HasCurvature = requires(const F& objective, const arma::mat& input) {
  { objective.curvature(input) } -> std::same_as<Curvature>;
};

template <class F>
concept HasDomain = requires(const F& objective, double input, arma::uword index) {
  { objective.domain(input, index, index) } -> std::same_as<Interval>;
};

template <class T>
concept HasDefault = requires(const arma::mat& input) {
  { T::default_for(input) } -> std::same_as<T>;
};

/// Whether an optional member is there in a form that would be ignored.
template <class T>
concept Misdeclared =
    requires { requires std::is_member_pointer_v<decltype(&T::convex)>; } ||
    requires { requires std::is_member_pointer_v<decltype(&T::implies_psd)>; } ||
    requires { requires std::is_member_pointer_v<decltype(&T::constant_row_sums)>; } ||
    requires { requires std::is_member_pointer_v<decltype(&T::singular_values)>; } ||
    (requires { &T::check; } && !ChecksInput<T>) || (requires { &T::prepare; } && !Prepares<T>) ||
    (requires { &T::default_for; } && !requires(const arma::mat& input) { T::default_for(input); }) ||
    (Objective<T> && requires { &T::curvature; } && !HasCurvature<T>) ||
    (Objective<T> && requires { &T::domain; } && !HasDomain<T>);

template <class T>
constexpr bool require_well_declared() {
  static_assert(!Misdeclared<T>,
                "An optional member has the wrong form: traits are `static constexpr bool`, and "
                "the functions are `void check(W) const`, `void prepare(W)`, `static S "
                "default_for(W)`, `Curvature curvature(W) const` and `Interval domain(w, i, j) "
                "const`.");
  return true;
}

template <class S>
constexpr bool require_set() {
  static_assert(ConstraintSet<S>,
                "A set needs a static `name` and exactly one of these const members: "
                "`Interval bounds(arma::uword, arma::uword)`, `void project_spectrum(arma::vec&)`, "
                "`double row_sum(arma::uword)`, `Interval row_bounds(arma::uword)` or "
                "`void project(arma::mat&)`.");
  return require_well_declared<S>();
}

template <class F>
constexpr bool require_objective() {
  static_assert(Objective<F>,
                "An objective needs a static `name`, and const members of one kind: "
                "`double value(G, W)` with `double prox(v, step, w, i, j)` or `void prox(V, step, "
                "W)`, `double value(vector)` with `void prox_spectrum(vector&, step)` or `double "
                "prox_row_sum(v, step, i)`, or `double coefficient(w, i, j)` alone.");
  return require_well_declared<F>();
}

template <class M>
constexpr bool require_map() {
  static_assert(LinearMap<M>,
                "A linear map needs a static `name`, `arma::mat apply(G) const` and `arma::mat "
                "adjoint(Y, n) const`.");
  return true;
}

/// A part that is checked against the input and ready for it.
template <class Part>
Part prepared(Part part, const InputMatrix& input) {
  if constexpr (HasDirection<Part>) {
    if (input.directed()) {
      part.make_directed();
    }
  }
  if constexpr (ChecksInput<Part>) {
    input.show(
        [&](const auto& matrix) -> decltype(part.check(matrix)) { return part.check(matrix); });
  }
  if constexpr (Prepares<Part>) {
    input.show(
        [&](const auto& matrix) -> decltype(part.prepare(matrix)) { return part.prepare(matrix); });
  }
  return part;
}

}  // namespace detail
}  // namespace gramsmith
