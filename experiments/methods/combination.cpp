#include <algorithm>

#include <gramsmith/experiments/methods/combination.hpp>

namespace gramsmith::detail {
namespace {

Problem outline_of(const ChosenPart& part) {
  Problem outline;
  part.outline(outline);
  return outline;
}

ChosenPart wrapped_part(ChosenPart part, std::function<double(const PartContext&)> weight,
                        std::optional<RuntimeArgument> argument = std::nullopt) {
  part.add = [add = std::move(part.add), weight = std::move(weight),
              argument = std::move(argument)](const PartContext& context, RuntimeALM& solver) {
    RuntimeALM inner;
    add(context, inner);
    solver.add_all(inner, weight(context), argument);
  };
  return part;
}

}  // namespace

ChosenPart catalogue_part(const CatalogueItem& item, bool has_value, ParameterSource parameters) {
  const auto takes = [&](StandIn stand_in) {
    return std::ranges::count(item.parameters, stand_in, &PartParameter::stand_in) > 0;
  };
  const Needs without_value{.radius = takes(StandIn::radius),
                            .labels = takes(StandIn::known_labels),
                            .k = takes(StandIn::clusters),
                            .width = takes(StandIn::width)};
  const Needs with_value{
      .all_points = std::ranges::any_of(item.parameters, [](const PartParameter& parameter) {
        return parameter.is_file() || parameter.type == ParameterType::vector ||
               parameter.type == ParameterType::labels;
      })};
  return {has_value ? with_value : without_value, item.outline,
          [&item, source = std::move(parameters)](const PartContext& context, RuntimeALM& solver) {
            try {
              item.add(*source(context), solver);
            } catch (const InputError& error) {
              reject(item.name, ": ", error);
            }
          }};
}

ChosenPart default_part(std::string_view name) {
  return catalogue_part(catalogue_item(name), false, [](const PartContext& context) {
    return std::make_unique<Parameters>(context, false);
  });
}

ChosenPart times_number(ChosenPart term, double weight) {
  return wrapped_part(std::move(term), [weight](const PartContext& /*context*/) { return weight; });
}

ChosenPart times_named_weight(ChosenPart term, const NamedWeight& weight) {
  term.weights.push_back(weight);
  return wrapped_part(std::move(term), std::bind_front(&NamedWeight::value_in, weight));
}

ChosenPart on_map(ChosenPart part, const AnyMap& map) {
  part.outline = [inner = outline_of(part), map](Problem& problem) {
    for (const AnyTerm& term : inner.objective.terms) {
      problem.objective.terms.push_back(
          {traits_through(map.kind, term), name_through(map, term.name)});
    }
    for (const AnySet& set : inner.sets) {
      problem.sets.push_back({traits_through(map.kind, set), name_through(map, set.name)});
    }
  };
  return wrapped_part(
      std::move(part), [](const PartContext& /*context*/) { return 1.0; }, RuntimeArgument{map});
}

std::string name_of(const ChosenPart& part) {
  const Problem outline = outline_of(part);
  if (outline.directed) {
    return std::string(Directed::name);
  }
  return outline.sets.empty() ? outline.objective.name() : outline.sets.front().name;
}

bool is_term(const ChosenPart& part) { return !outline_of(part).objective.terms.empty(); }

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

Method combine(const std::vector<ChosenPart>& parts, const Settings& settings) {
  Needs needs;
  Problem outline;
  std::vector<NamedWeight> weights;
  for (const ChosenPart& part : parts) {
    needs.radius |= part.needs.radius;
    needs.labels |= part.needs.labels;
    needs.k |= part.needs.k;
    needs.width |= part.needs.width;
    needs.all_points |= part.needs.all_points;
    part.outline(outline);
    for (const NamedWeight& weight : part.weights) {
      if (std::ranges::count(weights, weight.name, &NamedWeight::name) == 0) {
        weights.push_back(weight);
      }
    }
  }
  if (outline.objective.terms.empty()) {
    add_outline<Frobenius>(outline);
  }
  outline.replan(settings.algorithm == SolverPath::fused);
  return {
      .needs = needs,
      .outline = std::move(outline),
      .solve =
          [parts](const MethodCall& call) {
            return solver_of(parts, call).solve(call.input.graph, call.options);
          },
      .weights = std::move(weights),
      .inspect = [parts](const MethodCall& call, const InputMatrix& input,
                         const ProblemVisitor& see) { see(solver_of(parts, call).bind(input)); }};
}

}  // namespace gramsmith::detail
