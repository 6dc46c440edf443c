#pragma once

#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <armadillo>

#include <gramsmith/framework/model/concepts.hpp>

namespace gramsmith {

/// A term times a weight of zero or more.
template <class F>
struct Scaled {
  static_assert(detail::require_objective<F>());
  static_assert(!detail::Summed<F>, "`Scaled` takes one term; write `weight * sum` to scale each.");
  using WeightedTerm = F;
  static constexpr std::string_view name = F::name;

  Scaled(double factor, F given) : weight(factor), term(std::move(given)) {}
  explicit Scaled(double factor)
    requires std::is_empty_v<F>
      : weight(factor) {}

  double weight;
  F term;
};

/// The sum of terms. With none it is zero, and any feasible graph is optimal.
template <class... Terms>
struct Sum {
  static_assert((detail::require_objective<Terms>() && ...));
  static_assert(!(detail::Summed<Terms> || ...), "A `Sum` takes terms, and no other `Sum`.");
  using SummedTerms = std::tuple<Terms...>;
  static constexpr std::string_view name = "sum";

  SummedTerms terms;
};

/// A term or a set, applied to `scale`·map(G) − `offset` in place of G. The part sees zero as its
/// input W. A spectral part takes the entries of a column as the eigenvalues.
template <class Map, class Part>
struct On {
  static_assert(detail::require_map<Map>());
  static_assert(detail::PlainSet<Part> || Term<Part>, "`On` takes a map, and one term or one set.");
  static_assert(!detail::Mapped<Part>, "`On` takes one map; write a map that does both steps.");
  using MappedPart = Part;
  static constexpr std::string_view name = Part::name;

  Map map;
  Part part;
  /// Empty for zero, one number for every entry, or of the map's shape.
  arma::mat offset{};
  double scale = 1.0;
};

template <class Map, class Part>
On(Map, Part, arma::mat = {}, double = 1.0) -> On<Map, Part>;

namespace detail {

template <class F>
auto terms_of(F objective) {
  if constexpr (Summed<F>) {
    return std::move(objective.terms);
  } else {
    return std::tuple<F>{std::move(objective)};
  }
}

template <class... Terms>
Sum<Terms...> sum_of(std::tuple<Terms...> terms) {
  return {std::move(terms)};
}

}  // namespace detail

template <Objective Left, Objective Right>
auto operator+(Left left, Right right) {
  return detail::sum_of(
      std::tuple_cat(detail::terms_of(std::move(left)), detail::terms_of(std::move(right))));
}

template <Term F>
Scaled<F> operator*(double weight, F term) {
  return {weight, std::move(term)};
}

template <class... Terms>
Sum<Scaled<Terms>...> operator*(double weight, Sum<Terms...> sum) {
  return std::apply(
      [weight](Terms&... terms) {
        return Sum<Scaled<Terms>...>{{Scaled<Terms>{weight, std::move(terms)}...}};
      },
      sum.terms);
}

}  // namespace gramsmith
