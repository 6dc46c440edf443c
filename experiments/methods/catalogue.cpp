#include <algorithm>
#include <array>

#include <boost/algorithm/string/case_conv.hpp>

#include <gramsmith/experiments/methods/catalogue.hpp>
#include <gramsmith/experiments/pipeline/lists.hpp>
#include <gramsmith/gramsmith.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::array<std::string_view, 7> kind_names{"entrywise", "spectral", "row sums", "general",
                                                     "row sums",  "mapped",   "factor"};

/// `Make` builds the part from its parameters, and its return type says which part that is.
/// Without a `doc`, the formula is the docstring.
template <auto Make>
CatalogueItem item(const char* class_name, std::vector<PartParameter> parameters = {},
                   const char* doc = nullptr) {
  using Part = decltype(Make(std::declval<const Parameters&>()));
  CatalogueItem made{Part::name,
                     "objective",
                     Part::formula,
                     class_name,
                     doc != nullptr ? doc : concat(Part::formula, '.'),
                     std::move(parameters)};
  made.outline = add_outline<Part>;
  made.add = [](const Parameters& given, RuntimeALM& solver) { solver.add(Make(given)); };
  if constexpr (ConstraintSet<Part>) {
    made.kind = kind_names.at(static_cast<std::size_t>(set_traits<Part>().kind));
  } else if constexpr (std::same_as<Part, Directed>) {
    made.kind = "variable";
  }
  return made;
}

template <class Part>
Part plain(const Parameters& /*given*/) {
  return Part();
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

InputEdges make_input_edges(const Parameters& given) {
  return given.context().input.graph.visit_matrix(
      [](const auto& graph) { return InputEdges::default_for(graph); });
}

Nearest make_nearest(const Parameters& given) {
  Nearest set{given.has_value() ? given.whole_k() : neighbor_count(given.context().settings)};
  given.context().input.graph.visit_matrix([&](const auto& distances) { set.prepare(distances); });
  return set;
}

MustLink make_must_link(const Parameters& given) {
  const auto bound = given.bound();
  return bound ? MustLink{given.pairs(), *bound} : MustLink{given.entries(true)};
}

Norm1 make_norm1(const Parameters& given) {
  return given.has_value() ? Norm1{given.matrix()} : Norm1{};
}

HalfSpace make_half_space(const Parameters& given) {
  const auto bound = given.bound();
  if (!bound) {
    reject("give it a file and a bound, as in half-space=normal.csv:1");
  }
  return {given.matrix(), *bound};
}

}  // namespace

std::string CatalogueItem::usage() const {
  std::string text;
  for (const PartParameter& parameter : parameters) {
    const std::string piece =
        concat(text.empty() ? '=' : ':',
               parameter.is_file() ? "FILE" : boost::algorithm::to_upper_copy(parameter.name));
    text += parameter.must_be_written() ? piece : concat('[', piece, ']');
  }
  return takes_value() ? text : "";
}

// An entry here gives a set or an objective to the command line, to studies and to Python.

std::span<const CatalogueItem> catalogue_sets() {
  using enum ParameterType;
  using enum StandIn;
  static const std::vector<PartParameter> ends{{"lower", lower, own_default},
                                               {"upper", upper, own_default}};
  static const std::array sets{
      item<plain<Directed>>("Directed", {},
                            "Lets the graph be any square matrix, and not only a symmetric one."),
      item<plain<Nonnegative>>("Nonnegative"),
      item<from_interval<Box>>("Box", ends),
      item<plain<ZeroDiagonal>>("ZeroDiagonal"),
      item<plain<UnitDiagonal>>("UnitDiagonal"),
      item<make_fixed_entries>("FixedEntries", {{"entries", rows}},
                               "G_ij = value for each row (i, j, value)."),
      item<make_support>("Support", {{"pattern", matrix, own_default}},
                         "G_ij = 0 where the pattern, by default the input, is zero."),
      item<make_input_edges>(
          "InputEdges", {},
          "No loops, and no edges but the input's. A directed graph then stays sparse."),
      item<make_nearest>(
          "Nearest", {{"k", count, own_default}},
          "Each point links only to its k nearest, by default 10. The input holds distances."),
      item<make_must_link>(
          "MustLink", {{"pairs", rows}, {"bound", number, own_default}},
          "G_ij ≥ bound for each row (i, j) or, without a bound, each row (i, j, bound)."),
      item<from<CannotLink, &Parameters::pairs>>("CannotLink", {{"pairs", rows}},
                                                 "G_ij = 0 for each row (i, j)."),
      item<from<LabelZero, &Parameters::labels>>(
          "LabelZero", {{"labels", labels, known_labels}},
          "G_ij = 0 where known labels differ; -1 is unknown. In an estimator they default to y."),
      item<plain<PSD>>("PSD", {}, "No negative eigenvalue."),
      item<from<TraceNormBall, &Parameters::radius>>(
          "TraceNormBall", {{"radius", number, radius}},
          "‖G‖_* ≤ radius: by default an estimator's n_clusters, else about half of the input's."),
      item<from<Trace, &Parameters::k>>("Trace", {{"k", number, clusters}},
                                        "tr G = k. In an estimator k defaults to n_clusters."),
      item<from_interval<TraceBounds>>("TraceBounds", ends, "The trace lies between the two."),
      item<from_interval<EigenvalueBounds>>("EigenvalueBounds", ends,
                                            "Every eigenvalue lies between the two."),
      item<from<FrobeniusBall, &Parameters::number>>("FrobeniusBall", {{"radius", number}}),
      item<from<SpectralNormBall, &Parameters::number>>("SpectralNormBall", {{"radius", number}}),
      item<from<Fantope, &Parameters::k>>(
          "Fantope", {{"k", number, clusters}},
          "0 ⪯ G ⪯ I and tr G = k. In an estimator k defaults to n_clusters."),
      item<from<Rank, &Parameters::whole_k>>(
          "Rank", {{"k", count, clusters}},
          "rank G ≤ k, which is not convex. In an estimator k defaults to n_clusters."),
      item<from<NonnegativeFactor, &Parameters::width>>(
          "NonnegativeFactor", {{"rank", count, width}},
          "G = BBᵀ, where B ≥ 0 has `rank` columns: by default four for each cluster."),
      item<plain<Bistochastic>>("Bistochastic", {},
                                "Every row and column sums to 1. It does not imply Nonnegative."),
      item<plain<RowStochastic>>(
          "RowStochastic", {}, "Every row sums to 1. With Nonnegative, each lies in the simplex."),
      item<from<RowSums, &Parameters::vector>>(
          "RowSums", {{"sums", vector}}, "The rows have these sums: one for all, or one for each."),
      item<plain<Centered>>("Centered", {}, "Every row sums to 0."),
      item<from_interval<RowSumBounds>>("RowSumBounds", ends,
                                        "Every row's sum lies between the two."),
      item<from_interval<TotalWeight>>("TotalWeight", ends,
                                       "The sum of all entries lies between the two."),
      item<from<L1Ball, &Parameters::number>>("L1Ball", {{"radius", number}}),
      item<make_half_space>("HalfSpace", {{"normal", matrix}, {"bound", number}}),
  };
  return sets;
}

std::span<const CatalogueItem> catalogue_objectives() {
  static const std::array objectives{
      item<plain<Frobenius>>("Frobenius", {}, "Σ (G_ij - W_ij)², the default."),
      item<from<WeightedFrobenius, &Parameters::matrix>>(
          "WeightedFrobenius", {{"weights", ParameterType::matrix}},
          "Σ weights_ij (G_ij - W_ij)². A weight of zero marks a missing entry."),
      item<plain<Linear>>("Linear", {}, "-Σ W_ij G_ij. The sets must keep it bounded."),
      item<plain<KLDivergence>>("KLDivergence", {},
                                "Σ G_ij log(G_ij / W_ij) - G_ij + W_ij, for a nonnegative W."),
      item<plain<L1Distance>>("L1Distance", {}, "Σ abs(G_ij - W_ij)."),
      item<from<HuberLoss, &Parameters::number>>(
          "HuberLoss", {{"width", ParameterType::number}},
          "Σ huber(G_ij - W_ij), which is the square up to the width and linear beyond it."),
      item<plain<Cost>>("Cost"),
      item<from<Inner, &Parameters::matrix>>("Inner", {{"costs", ParameterType::matrix}}),
      item<plain<SquaredNorm>>("SquaredNorm"),
      item<make_norm1>("Norm1", {{"weights", ParameterType::matrix, StandIn::own_default}}),
      item<plain<OffDiagonalNorm1>>("OffDiagonalNorm1"),
      item<plain<LogBarrier>>("LogBarrier", {}, "-Σ log G_ij."),
      item<plain<FrobeniusNorm>>("FrobeniusNorm"),
      item<plain<Norm21>>("Norm21", {}, "The sum of the rows' lengths."),
      item<plain<TraceNorm>>("TraceNorm"),
      item<plain<SpectralNorm>>("SpectralNorm"),
      item<plain<MaxEigenvalue>>("MaxEigenvalue"),
      item<plain<NegLogDet>>("NegLogDet", {}, "-log det G."),
      item<plain<DegreeBarrier>>("DegreeBarrier", {}, "-Σ log of each row's sum."),
      item<plain<SquaredDegrees>>("SquaredDegrees"),
      item<plain<ExpressionError>>("ExpressionError", {}, "‖X - ZX‖², where the input is X @ X.T."),
      item<plain<OutlierError>>(
          "OutlierError", {},
          "The sum of the lengths of the rows of X - ZX, where the input is X @ X.T."),
  };
  return objectives;
}

std::span<const CatalogueMap> catalogue_maps() {
  static const std::array maps{CatalogueMap{erase_map(LaplacianMap{}), "Diag(G1) − G"},
                               CatalogueMap{erase_map(RowSumMap{}), "The column G1"},
                               CatalogueMap{erase_map(DiagonalMap{}), "The column of the G_ii"},
                               CatalogueMap{erase_map(TotalMap{}), "The one number Σ G_ij"}};
  return maps;
}

const CatalogueItem& catalogue_item(std::string_view name) {
  for (const auto items : {catalogue_sets(), catalogue_objectives()}) {
    if (const auto found = std::ranges::find(items, name, &CatalogueItem::name);
        found != items.end()) {
      return *found;
    }
  }
  reject("the catalogue has no ", name);
}

}  // namespace gramsmith::detail
