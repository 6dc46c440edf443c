#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include <boost/hana/flatten.hpp>
#include <boost/hana/tuple.hpp>
#include <boost/hana/type.hpp>

#include <gramsmith/framework/model/combinations.hpp>
#include <gramsmith/framework/model/plan.hpp>
#include <gramsmith/solvers/policies/penalties.hpp>
#include <gramsmith/solvers/policies/stopping.hpp>

// The bookkeeping behind a solver's template arguments and constructor.
namespace gramsmith::detail {

namespace hana = boost::hana;

/// Anything else counts as a set, so that a faulty set gets a set's error message.
enum class PartRole : unsigned char { set, term, variable, defaults, plan, penalty, stop };

/// It gives a solver the parts that its constructor was not passed, as a tuple made from the input.
template <class Part>
concept GivesDefaults = requires(const arma::mat& input) { Part::defaults_for(input); };

template <class Part>
constexpr PartRole role_of() {
  if (std::same_as<Part, Fused> || std::same_as<Part, Unfused>) {
    return PartRole::plan;
  }
  if (std::same_as<Part, Directed>) {
    return PartRole::variable;
  }
  if (GivesDefaults<Part>) {
    return PartRole::defaults;
  }
  if (PenaltySchedule<Part>) {
    return PartRole::penalty;
  }
  if (MeantAsObjective<Part>) {
    return PartRole::term;
  }
  return StopRule<Part> ? PartRole::stop : PartRole::set;
}

template <class T, class... Others>
inline constexpr std::size_t count_of = (std::size_t{std::same_as<T, Others>} + ... + 0);

template <PartRole Wanted, class... Parts>
inline constexpr std::size_t count_role = (std::size_t{role_of<Parts>() == Wanted} + ... + 0);

/// A list of one type or none. Joined, such lists are a filter over a pack.
template <bool Keep, class T>
using KeptIf = std::conditional_t<Keep, hana::tuple<hana::type<T>>, hana::tuple<>>;

template <class... Lists>
using Joined = decltype(hana::flatten(hana::tuple<Lists...>{}));

/// `Template` of all the types in `Lists`.
template <template <class...> class Template, class... Lists>
using Rebuilt =
    typename decltype(hana::unpack(Joined<Lists...>{}, hana::template_<Template>))::type;

template <PartRole Wanted, class... Parts>
using WithRole = Rebuilt<std::tuple, KeptIf<role_of<Parts>() == Wanted, Parts>...>;

/// One term stands for itself, so that adding a term and removing it gives the same solver.
template <class... Terms>
struct ObjectiveOfTerms {
  using Type = Sum<Terms...>;
};

template <class F>
struct ObjectiveOfTerms<F> {
  using Type = F;
};

/// The objective with the terms in `Lists`.
template <class... Lists>
using ObjectiveOf = typename Rebuilt<ObjectiveOfTerms, Lists...>::Type;

template <class F>
struct TermList {
  using Type = std::tuple<F>;
};

template <class... Terms>
struct TermList<Sum<Terms...>> {
  using Type = std::tuple<Terms...>;
};

/// A `std::tuple` of an objective's terms.
template <class F>
using TermsOf = typename TermList<F>::Type;

/// The same filter over values, for `std::tuple_cat`.
template <bool Keep, class T>
auto kept_if(const T& value) {
  if constexpr (Keep) {
    return std::tuple<T>{value};
  } else {
    return std::tuple{};
  }
}

template <PartRole Wanted, class... Parts>
constexpr bool require_one() {
  static_assert(count_role<Wanted, Parts...> == 1,
                "A solver takes one plan, one penalty schedule and one stop rule at most.");
  return true;
}

template <class Part, class... Parts>
constexpr bool require_part() {
  if constexpr (role_of<Part>() == PartRole::set) {
    static_assert(!std::is_empty_v<Part> || count_of<Part, Parts...> == 1,
                  "A set without parameters is listed twice.");
    return require_set<Part>();
  } else if constexpr (role_of<Part>() == PartRole::term) {
    static_assert(count_of<Part, Parts...> == 0,
                  "A term stands among the sets; put it in the objective, as in `Sum<Frobenius, "
                  "Norm1>`, or add it by `With`.");
    return true;
  } else {
    return require_one<role_of<Part>(), Parts...>();
  }
}

template <bool NeedsSymmetry>
constexpr bool require_no_symmetry() {
  static_assert(
      !NeedsSymmetry,
      "A part needs a symmetric graph, but this one is `Directed`: of the spectral parts, "
      "only those that declare `singular_values`, as the norms do, apply to it.");
  return true;
}

/// The parts that `Part` gives by default, if it is meant for that.
template <class Part>
auto defaults_of([[maybe_unused]] const InputMatrix& input) {
  if constexpr (GivesDefaults<Part>) {
    return input.show([](const auto& matrix) -> decltype(Part::defaults_for(matrix)) {
      return Part::defaults_for(matrix);
    });
  } else {
    return std::tuple();
  }
}

/// `Listed` is how often the solver has this part, and `Given` how often it was passed.
template <class Part, std::size_t Listed, std::size_t Given>
constexpr bool require_given() {
  static_assert(std::is_empty_v<Part> || HasDefault<Part> || Given >= Listed,
                "A set or objective with parameters must be passed to the constructor, unless it "
                "declares `static S default_for(const arma::mat&)`.");
  return true;
}

/// Puts a constructor argument in the first empty slot of its type.
template <class Given, class Slot>
bool offer(Given& given, std::optional<Slot>& slot) {
  if constexpr (std::same_as<Given, Slot>) {
    if (!slot) {
      slot.emplace(std::move(given));
      return true;
    }
  }
  return false;
}

template <class Given, class... Slots>
void store(Given& given, std::tuple<std::optional<Slots>...>& slots) {
  std::apply([&given](auto&... slot) { (offer(given, slot) || ...); }, slots);
}

/// The part as it was passed, or its default for this input; checked against the input either way.
template <class Part>
Part resolve(const std::optional<Part>& slot, const InputMatrix& input) {
  if constexpr (HasDefault<Part>) {
    const auto make = [](const auto& matrix) -> decltype(Part::default_for(matrix)) {
      return Part::default_for(matrix);
    };
    return prepared(slot ? *slot : input.show(make), input);
  } else if constexpr (std::is_empty_v<Part>) {
    return prepared(Part{}, input);
  } else {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): see require_given.
    return prepared(slot.value(), input);
  }
}

}  // namespace gramsmith::detail
