#include <algorithm>

#include <gramsmith/experiments/pipeline/combination.hpp>

namespace gramsmith::detail {

ChosenPart catalogue_part(const CatalogueItem& item, bool has_value, ParameterSource parameters) {
  const auto takes = [&](StandIn stand_in) {
    return std::ranges::count(item.parameters, stand_in, &PartParameter::stand_in) > 0;
  };
  const Needs without_value{.radius = takes(StandIn::radius),
                            .labels = takes(StandIn::known_labels),
                            .k = takes(StandIn::clusters)};
  return {has_value ? Needs{} : without_value, item.outline,
          [&item, source = std::move(parameters)](const PartContext& context, RuntimeALM& solver) {
            try {
              item.add(*source(context), solver);
            } catch (const InputError& error) {
              reject(item.name, ": ", error);
            }
          }};
}

std::string name_of(const ChosenPart& part) {
  Problem outline;
  part.outline(outline);
  return outline.sets.empty() ? "" : outline.sets.front().name;
}

RuntimeALM solver_of(const std::vector<ChosenPart>& parts, const PartContext& context) {
  RuntimeALM solver;
  for (const ChosenPart& part : parts) {
    part.add(context, solver);
  }
  if (context.settings.algorithm == SolverPath::paper) {
    solver.use(Unfused{}, GeometricPenalty{}, SmallStepStop{});
  }
  return solver;
}

Method combine(std::vector<ChosenPart> parts, const Settings& settings) {
  Needs needs;
  Problem outline;
  for (const ChosenPart& part : parts) {
    needs.radius |= part.needs.radius;
    needs.labels |= part.needs.labels;
    needs.k |= part.needs.k;
    part.outline(outline);
  }
  if (outline.objective.terms.empty()) {
    add_outline<Frobenius>(outline);
  }
  outline.replan(settings.algorithm == SolverPath::fused);
  return {needs, std::move(outline), [all = std::move(parts)](const MethodCall& call) {
            return solver_of(all, call).solve(call.input.graph, call.options);
          }};
}

}  // namespace gramsmith::detail
