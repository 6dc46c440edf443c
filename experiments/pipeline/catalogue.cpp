#include <array>

#include <gramsmith/experiments/pipeline/catalogue.hpp>
#include <gramsmith/gramsmith.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::array<std::string_view, 4> kind_names{"entrywise", "spectral", "row sums",
                                                     "general"};

/// `Make` builds the part from its parameters, and its return type says which part that is.
template <auto Make>
constexpr CatalogueItem item(std::string_view usage) {
  using Part = decltype(Make(std::declval<const Parameters&>()));
  if constexpr (Objective<Part>) {
    return {Part::name,
            "objective",
            Part::formula,
            usage,
            [](Problem& problem) { problem.objective = outline_objective<Part>(); },
            [](const Parameters& given, RuntimeALM& solver) { solver.minimize(Make(given)); }};
  } else {
    return {Part::name,
            kind_names.at(static_cast<std::size_t>(set_traits<Part>().kind)),
            Part::formula,
            usage,
            [](Problem& problem) { problem.sets.push_back(outline_set<Part>()); },
            [](const Parameters& given, RuntimeALM& solver) { solver.add(Make(given)); }};
  }
}

template <class Part>
Part plain(const Parameters& /*given*/) {
  return {};
}

template <class Set>
Set from_interval(const Parameters& given) {
  const Interval interval = given.interval();
  return {interval.lower, interval.upper};
}

template <class Set, auto Parameter>
Set from(const Parameters& given) {
  return Set{(given.*Parameter)()};
}

FixedEntries make_fixed_entries(const Parameters& given) {
  return FixedEntries{given.entries(true)};
}

Support make_support(const Parameters& given) {
  return given.has_value() ? Support{given.matrix()}
                           : Support::default_for(given.context().input.graph.to_dense().dense());
}

MustLink make_must_link(const Parameters& given) {
  const auto bound = given.bound();
  return bound ? MustLink{given.pairs(), *bound} : MustLink{given.entries(true)};
}

HalfSpace make_half_space(const Parameters& given) {
  const auto bound = given.bound();
  if (!bound) {
    reject("give it a file and a bound, as in half-space=normal.csv:1");
  }
  return {given.matrix(), *bound};
}

constexpr std::array named_sets{
    item<plain<Nonnegative>>(""),
    item<from_interval<Box>>("=LOWER:UPPER"),
    item<plain<ZeroDiagonal>>(""),
    item<plain<UnitDiagonal>>(""),
    item<make_fixed_entries>("=FILE"),
    item<make_support>("[=FILE]"),
    item<make_must_link>("=FILE[:BOUND]"),
    item<from<CannotLink, &Parameters::pairs>>("=FILE"),
    item<from<LabelZero, &Parameters::labels>>(""),
    item<plain<PSD>>(""),
    item<from<TraceNormBall, &Parameters::radius>>("[=RADIUS]"),
    item<from<Trace, &Parameters::k>>("[=K]"),
    item<from_interval<EigenvalueBounds>>("=LOWER:UPPER"),
    item<from<FrobeniusBall, &Parameters::number>>("=RADIUS"),
    item<from<Fantope, &Parameters::k>>("[=K]"),
    item<from<Rank, &Parameters::whole_k>>("[=K]"),
    item<plain<Bistochastic>>(""),
    item<from<RowSums, &Parameters::vector>>("=SUMS"),
    item<from<L1Ball, &Parameters::number>>("=RADIUS"),
    item<make_half_space>("=FILE:BOUND"),
};

constexpr std::array named_objectives{
    item<plain<Frobenius>>(""),  item<from<WeightedFrobenius, &Parameters::matrix>>("=FILE"),
    item<plain<Linear>>(""),     item<plain<KLDivergence>>(""),
    item<plain<L1Distance>>(""),
};

}  // namespace

std::span<const CatalogueItem> catalogue_sets() { return named_sets; }
std::span<const CatalogueItem> catalogue_objectives() { return named_objectives; }

}  // namespace gramsmith::detail
