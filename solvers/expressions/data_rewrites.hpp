#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include <gramsmith/solvers/expressions/term_rewrites.hpp>
#include <gramsmith/solvers/terms/cost.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>
#include <gramsmith/solvers/terms/kl_divergence.hpp>
#include <gramsmith/solvers/terms/l1_distance.hpp>
#include <gramsmith/solvers/terms/linear.hpp>

// One summand, the data term, gives its matrix to the solver as the input W.
namespace gramsmith::detail::expr {

/// How much a summand gains from being the data term. `kl` exists in no other form.
enum class Claim : unsigned char { none, cost, distance, divergence };

template <class S>
concept MatrixShifted =
    S::ArgumentType::offset_kind == Offset::dense || S::ArgumentType::offset_kind == Offset::sparse;

template <class S>
concept UnitScaled = S::ArgumentType::scale_kind != Scale::any;

template <class S>
concept DistanceSummand =
    MatrixShifted<S> &&
    (SummandOn<S, SumSquaresOf, IdentityMap> || SummandOn<S, SumSquaresOf, Masked> ||
     SummandOn<S, Norm1Of, IdentityMap> || (SummandOn<S, HuberOf, IdentityMap> && UnitScaled<S>));

template <class S>
concept CostSummand = SummandOn<S, Itself, InnerWith> || SummandOn<S, Itself, InnerWithSparse>;

template <class S>
constexpr Claim claim_of() {
  if (SummandOf<S, DivergenceOf>) {
    return Claim::divergence;
  }
  if (DistanceSummand<S>) {
    return Claim::distance;
  }
  return CostSummand<S> ? Claim::cost : Claim::none;
}

/// The position of the first summand with the best claim or, if none has one, that after the last.
template <class... Summands>
inline constexpr std::size_t data_position = [] {
  const std::array claims{claim_of<Summands>()..., Claim::none};
  const Claim best = std::ranges::max(claims);
  return best == Claim::none
             ? sizeof...(Summands)
             : static_cast<std::size_t>(std::ranges::find(claims, best) - claims.begin());
}();

/// Whether the data term's type shows its weight to be 1 or −1.
template <class S>
concept UnitWeighted = UnitScaled<S> && !S::is_weighted;

template <class S>
auto lower_data_term(const S& summand) {
  if constexpr (CostSummand<S>) {
    constexpr bool minus = S::is_negated != (S::ArgumentType::scale_kind == Scale::minus_one);
    return std::conditional_t<UnitWeighted<S> && minus, Linear, Cost>{};
  } else if constexpr (SummandOn<S, SumSquaresOf, Masked>) {
    return weighted_if<S::is_weighted>(
        summand.weight,
        WeightedFrobenius{masked_squares(summand.argument.map, summand.argument).weights});
  } else if constexpr (SummandOf<S, SumSquaresOf>) {
    return weighted_if<!UnitWeighted<S>>(full_weight(summand), Frobenius{});
  } else if constexpr (SummandOf<S, Norm1Of>) {
    return weighted_if<!UnitWeighted<S>>(full_weight(summand), L1Distance{});
  } else if constexpr (SummandOf<S, HuberOf>) {
    return weighted_if<S::is_weighted>(summand.weight, HuberLoss{summand.function.width});
  } else {
    return weighted_if<S::is_weighted>(summand.weight, KLDivergence{});
  }
}

template <class S>
concept SparseData = SummandOn<S, Itself, InnerWithSparse> ||
                     (std::same_as<typename S::ArgumentType::MapType, IdentityMap> &&
                      S::ArgumentType::offset_kind == Offset::sparse);

void require_symmetric_data(const arma::mat& data, std::string_view function);
void require_symmetric_data(const arma::sp_mat& data, std::string_view function);

/// The solver takes the symmetric part of W, which would move the minimiser of these terms.
template <class S, class Matrix>
void check_data(const S& /*summand*/, [[maybe_unused]] const Matrix& data) {
  if constexpr (OfDirected<typename S::ArgumentType>) {
    return;
  } else if constexpr (SummandOf<S, Norm1Of>) {
    require_symmetric_data(data, "norm1(G - W)");
  } else if constexpr (SummandOf<S, HuberOf>) {
    require_symmetric_data(data, "huber(G - W, width)");
  } else if constexpr (SummandOf<S, DivergenceOf>) {
    require_symmetric_data(data, "kl(G, W)");
  }
}

/// The W of the data term.
template <class S>
Constant data_of(const S& summand) {
  const auto& argument = summand.argument;
  if constexpr (CostSummand<S>) {
    return argument.map.coefficients.times(
        UnitWeighted<S> ? 1.0 : signed_weight(summand) * argument.scale);
  } else if constexpr (SummandOn<S, SumSquaresOf, Masked>) {
    return Constant(masked_squares(argument.map, argument).target);
  } else {
    return argument.offset.over(checked_scale(argument.scale));
  }
}

/// ‖(W − Wᵀ) / 2‖²
double skew_squares(const arma::mat& data);
double skew_squares(const arma::sp_mat& data);

/// What the data term loses when the solver takes the symmetric part of W.
template <class S, class Matrix>
double skew_constant([[maybe_unused]] const S& summand, [[maybe_unused]] const Matrix& data) {
  if constexpr (SummandOn<S, SumSquaresOf, IdentityMap> && !OfDirected<typename S::ArgumentType>) {
    return full_weight(summand) * skew_squares(data);
  } else {
    return 0.0;
  }
}

}  // namespace gramsmith::detail::expr
