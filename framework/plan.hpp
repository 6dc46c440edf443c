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

#include <gramsmith/framework/concepts.hpp>

namespace gramsmith {

/// The default plan: sets of one kind share a block.
struct Fused {};

/// Every set but the entrywise ones is a block of its own, with a full eigendecomposition each.
struct Unfused {};

namespace detail {

namespace hana = boost::hana;

template <class P>
concept PlanPolicy = std::same_as<P, Fused> || std::same_as<P, Unfused>;

enum class Place : unsigned char { graph_step, spectral_block, own_block };

/// Groups the positions of `Sets` at compile time.
template <PlanPolicy Policy, class F, class... Sets>
class Plan {
  static constexpr bool fuses = std::same_as<Policy, Fused>;

  template <class S>
  static constexpr bool shares_spectrum = fuses && SpectralSet<S> && !Nonconvex<S>;

  template <class S>
  static constexpr Place place_of() {
    if (shares_spectrum<S> || (ConstantRowSums<S> && (shares_spectrum<Sets> || ...))) {
      return Place::spectral_block;
    }
    // Newton's method on the row multipliers needs the graph step to be a projection.
    const bool step_projects = SquaredDistance<F> || !EntrywiseObjective<F>;
    if (EntrywiseSet<S> || (RowSumSet<S> && fuses && step_projects)) {
      return Place::graph_step;
    }
    return Place::own_block;
  }

  template <Place Where>
  static constexpr auto positions() {
    return hana::filter(
        hana::to_tuple(hana::range_c<std::size_t, 0, sizeof...(Sets)>), [](auto position) {
          using Set = std::tuple_element_t<decltype(position)::value, std::tuple<Sets...>>;
          return hana::bool_c < place_of<Set>() == Where > ;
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
