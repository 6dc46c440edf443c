#pragma once

#include <tuple>
#include <utility>

#include <gramsmith/framework/model/concepts.hpp>

namespace gramsmith {

/// The matrices that lie in all of `Sets`. Built by `&` and `all_of`, solved by `forge`.
template <class... Sets>
struct Intersection {
  static_assert((detail::require_set<Sets>() && ...));
  std::tuple<Sets...> sets;
};

namespace detail {

template <class T>
inline constexpr bool is_intersection = false;
template <class... Sets>
inline constexpr bool is_intersection<Intersection<Sets...>> = true;

template <class T>
concept Constraints = ConstraintSet<T> || is_intersection<T>;

template <class... Sets>
std::tuple<Sets...> members_of(Intersection<Sets...> intersection) {
  return std::move(intersection.sets);
}

/// Anything else counts as a set, so that a faulty one reaches the assertion that explains why.
template <class T>
std::tuple<T> members_of(T set) {
  return std::tuple<T>{std::move(set)};
}

template <class... Sets>
Intersection<Sets...> intersect(std::tuple<Sets...> sets) {
  return {std::move(sets)};
}

}  // namespace detail

/// The intersection of sets and of other intersections, for sets from any namespace.
template <class... Parts>
auto all_of(Parts... parts) {
  return detail::intersect(std::tuple_cat(detail::members_of(std::move(parts))...));
}

template <class Left, class Right>
  requires detail::Constraints<Left> || detail::Constraints<Right>
auto operator&(Left left, Right right) {
  return gramsmith::all_of(std::move(left), std::move(right));
}

}  // namespace gramsmith
