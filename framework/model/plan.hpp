#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>

#include <boost/hana/filter.hpp>
#include <boost/hana/integral_constant.hpp>
#include <boost/hana/is_empty.hpp>
#include <boost/hana/length.hpp>
#include <boost/hana/not.hpp>
#include <boost/hana/prepend.hpp>
#include <boost/hana/range.hpp>
#include <boost/hana/transform.hpp>
#include <boost/hana/tuple.hpp>

#include <gramsmith/framework/model/concepts.hpp>
#include <gramsmith/framework/model/placement.hpp>

namespace gramsmith {

/// The default plan: sets of one kind share a block.
struct Fused {};

/// Every set but the entrywise ones is a block of its own, with a full eigendecomposition each.
struct Unfused {};

namespace detail {

namespace hana = boost::hana;

template <class P>
concept PlanPolicy = std::same_as<P, Fused> || std::same_as<P, Unfused>;

template <class S>
constexpr SetTraits set_traits() {
  SetTraits traits{SetKind::general, !Nonconvex<S>, ImpliesPsd<S>, ConstantRowSums<S>};
  if constexpr (EntrywiseSet<S>) {
    traits.kind = SetKind::entrywise;
  } else if constexpr (SpectralSet<S>) {
    traits.kind = SetKind::spectral;
  } else if constexpr (RowSumSet<S>) {
    traits.kind = SetKind::row_sums;
  }
  return traits;
}

template <class F>
constexpr ObjectiveTraits objective_traits() {
  return {!Nonconvex<F>, SquaredDistance<F>, EntrywiseObjective<F>};
}

/// Groups the positions of `Sets` at compile time.
template <PlanPolicy Policy, class F, class... Sets>
class Plan {
  template <class S>
  static constexpr Place place =
      place_of(set_traits<S>(), objective_traits<F>(), std::same_as<Policy, Fused>,
               (set_traits<Sets>().shares_spectrum() || ...));

  template <Place Where>
  static constexpr auto positions() {
    return hana::filter(
        hana::to_tuple(hana::range_c<std::size_t, 0, sizeof...(Sets)>), [](auto position) {
          using Set = std::tuple_element_t<decltype(position)::value, std::tuple<Sets...>>;
          return hana::bool_c<(place<Set> == Where)>;
        });
  }

 public:
  /// The sets that the graph step imposes exactly.
  static constexpr auto graph_step() { return positions<Place::graph_step>(); }

  /// The sets of each block that the solver splits off.
  static constexpr auto blocks() {
    const auto alone = hana::transform(positions<Place::own_block>(), hana::make_tuple);
    return hana::filter(hana::prepend(alone, positions<Place::spectral_block>()),
                        [](auto block) { return hana::not_(hana::is_empty(block)); });
  }
};

}  // namespace detail
}  // namespace gramsmith
