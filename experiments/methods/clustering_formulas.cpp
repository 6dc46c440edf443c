#include <gramsmith/built_ins.hpp>
#include <gramsmith/experiments/methods/formulas.hpp>
#include <gramsmith/experiments/pipeline/lists.hpp>

namespace gramsmith::detail {
namespace {

/// `make` gives the block for a context.
template <class Make>
ChosenBlock block_made_by(std::string_view name, const Make& make,
                          std::vector<NamedWeight> weights = {}, bool is_optional = true) {
  return {name, [make](const PartContext& context) { return erase_block(make(context)); },
          std::move(weights), is_optional};
}

arma::uword clusters_in(const PartContext& context) {
  return context.settings.clusters.value_or(0);
}

ChosenBlock components_block() {
  return block_made_by(Components::name,
                       [](const PartContext& context) { return Components{clusters_in(context)}; });
}

ChosenBlock self_weighted_block() {
  return block_made_by(SelfWeighted::name,
                       [](const PartContext& /*context*/) { return SelfWeighted{}; });
}

double default_can_gamma(const PartContext& context) {
  return context.input.graph.visit_matrix(
      [&](const auto& squares) { return can_gamma(squares, neighbor_count(context.settings)); });
}

ChosenPart view_deviation_part() {
  const NamedWeight lambda{
      "lambda", [](const PartContext& context) { return rmsc_lambda(context.input.all_views()); }};
  return {{},
          add_outline<ViewDeviation>,
          [lambda](const PartContext& context, RuntimeALM& solver) {
            solver.add(ViewDeviation{context.input.all_views(), lambda.value_in(context)});
          },
          {lambda}};
}

/// GMC's graph has the edges of the views that its other block learns.
ChosenPart edges_of_views() {
  return {{}, add_outline<InputEdges>, [](const PartContext& /*context*/, RuntimeALM& solver) {
            solver.add_default<InputEdges>();
          }};
}

ChosenBlock adaptive_views_block() {
  const NamedWeight beta{"beta", [](const PartContext& /*context*/) { return 1.0; }};
  return block_made_by(
      "adaptive-neighbors",
      [beta](const PartContext& context) {
        return EachView<AdaptiveNeighbors>{SquaredNorm{beta.value_in(context)},
                                           Nearest{neighbor_count(context.settings)}};
      },
      {beta}, false);
}

const NamedWeight& bdr_lambda() {
  static const NamedWeight lambda{"lambda", of_matrix<Coupling::default_for>};
  return lambda;
}

std::vector<ChosenBlock> bdr_blocks() {
  const NamedWeight gamma{"gamma", [](const PartContext& context) {
                            return BlockDiagonal::share * 2 * bdr_lambda().value_in(context);
                          }};
  return {block_made_by(
              "coupling",
              [](const PartContext& context) { return Coupling{bdr_lambda().value_in(context)}; },
              {bdr_lambda()}, false),
          block_made_by(
              ExpressionError::name,
              [](const PartContext& /*context*/) {
                return EachView<SplittingALM<ExpressionError, Directed>>{};
              },
              {}, false),
          block_made_by("block-diagonal",
                        [gamma](const PartContext& context) {
                          return BlockDiagonal{clusters_in(context), gamma.value_in(context)};
                        },
                        {gamma})};
}

template <class Alias>
Formula alternating_formula(std::string_view name, std::vector<ChosenPart> parts, InputForm takes,
                            std::vector<ChosenBlock> blocks) {
  return {name,
          SolverAccess::outline<typename Alias::GraphSolver>,
          std::move(parts),
          takes,
          {},
          {},
          std::move(blocks)};
}

}  // namespace

std::vector<Formula> clustering_formulas() {
  using enum InputForm;
  return {
      {"ssc",
       SolverAccess::outline<SSC>,
       {weighted_term(ExpressionError::name, {"lambda", of_matrix<ssc_lambda>})},
       gram},
      {"lsr",
       SolverAccess::outline<LSR>,
       {weighted_term(SquaredNorm::name, {"lambda", of_matrix<lsr_lambda>})},
       gram},
      {"lrr",
       SolverAccess::outline<LRR>,
       {weighted_term(OutlierError::name, {"lambda", of_matrix<lrr_lambda>})},
       gram},
      {"rmsc", SolverAccess::outline<RMSC>, {view_deviation_part()}, view_walks},
      alternating_formula<CAN>("can",
                               {weighted_term(SquaredNorm::name, {"gamma", default_can_gamma})},
                               neighbors, {components_block()}),
      alternating_formula<CLR>("clr", {}, walk, {components_block()}),
      alternating_formula<SwMC>("swmc", {}, view_walks,
                                {self_weighted_block(), components_block()}),
      alternating_formula<SDS>("sds", {weighted_term(SquaredNorm::name, {"r", of_matrix<sds_r>})},
                               dense_graph, {components_block()}),
      alternating_formula<GMC>("gmc", {edges_of_views()}, view_neighbors,
                               {self_weighted_block(), adaptive_views_block(), components_block()}),
      alternating_formula<BDR>("bdr", {}, gram, bdr_blocks()),
  };
}

}  // namespace gramsmith::detail
