#include <boost/algorithm/string/replace.hpp>

#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/experiments/frontend/term.hpp>
#include <gramsmith/experiments/study/recipes.hpp>
#include <gramsmith/projections/label_zero.hpp>
#include <gramsmith/solvers/admm/admm.hpp>

namespace gramsmith::detail {
namespace {

void make_plain(Recipe& recipe) {
  recipe.own.reset();
  recipe.parameters.clear();
  recipe.dropped.clear();
  Settings& settings = recipe.settings;
  settings.method = "none";
  settings.objective.reset();
  settings.alpha = settings.beta = settings.gamma = std::nullopt;
}

/// A method of the user's own has no `solve` here.
Method method_of_recipe(const Recipe& recipe) {
  const OwnMethod* own = recipe.own.get();
  if (own == nullptr) {
    return method_of(recipe.settings);
  }
  return {{.radius = own->takes_radius, .labels = own->labels, .kernels = own->kernels},
          own->outline};
}

/// Builds the sets once, without a graph or real labels, so that a bad value or file shows at the
/// start.
void check_parameters(Settings settings, const DataSpec& data) {
  const arma::mat graph(1, 1, arma::fill::ones);
  const std::optional<Labels> known = Labels(Texts(data.points(), "?"));
  settings.trace_norm = 1.0;
  std::ostringstream unseen;
  solver_of(listed_parts(settings),
            {{GraphMatrix::borrow(graph), KernelList(), data.points(), data.point_names, known},
             settings,
             {unseen, unseen}});
}

SolveRequest request_for(const Recipe& recipe, const MethodInput& input) {
  const Settings& settings = recipe.settings;
  return {{input.graph.dense(), input.kernels, settings.clusters.value_or(0),
           settings.trace_norm.value_or(NAN), recipe.parameters},
          input.known,
          settings.solver,
          settings.seed,
          nullptr};
}

}  // namespace

Needs needs_of(const Recipe& recipe) { return method_of_recipe(recipe).needs; }

bool uses_labels(const Recipe& recipe, const Design& design) {
  const Needs needs = needs_of(recipe);
  return needs.labels || (needs.kernels && !recipe.own && !design.clusters());
}

Recipe resolve_recipe(const MethodSpec& method, const Design& design, const DataSpec& data) {
  const arma::uword classes = data.classes();
  Recipe recipe = method.recipe;
  Settings& settings = recipe.settings;
  Method chosen = method_of_recipe(recipe);
  Needs& needs = chosen.needs;
  if (needs.labels && design.clusters()) {
    reject(method.name(),
           " uses known labels, so it needs a learner that classifies, such as gfhf");
  }
  if (recipe.own && needs.labels && method.warm_start) {
    reject("warm-start does not apply to a method of your own that takes labels");
  }
  if (recipe.own) {
    settings.method = recipe.own->name;
  }
  if (method.radius_per_class) {
    settings.trace_norm = *method.radius_per_class * static_cast<double>(classes);
  }
  needs.radius = needs.radius || std::ranges::count(recipe.dropped, TraceNormBall::name) > 0;
  settings.command = design.clusters() ? "cluster" : "classify";
  settings.clusters = design.clusters() || needs.k ? std::optional(classes) : std::nullopt;
  settings.labels = design.clusters() ? std::nullopt : std::optional<std::string>("the split");
  resolve_method(settings, chosen);
  if (method.from_factor && !chosen.has_factor()) {
    reject("from-factor needs a graph that is kept PSD, and that of ", method.name(), " is not");
  }
  if (recipe.own) {
    settings.alpha = settings.beta = settings.gamma = std::nullopt;
  }
  settings.labels.reset();
  settings.clusters = classes;
  settings.seed = design.protocol.seed;
  settings.keep_strays = std::ranges::all_of(
      design.learners, [](const NamedSettings& learner) { return learner.settings.keep_strays; });
  check_parameters(settings, data);
  return recipe;
}

Recipe without_labels(Recipe recipe) {
  Settings& settings = recipe.settings;
  std::erase_if(settings.constraints,
                [](const std::string& text) { return Term::parse(text).name == LabelZero::name; });
  if (recipe.own && recipe.own->without_labels) {
    recipe.own = std::shared_ptr(recipe.own->without_labels);
    settings.method = recipe.own->name;
  } else if (recipe.own || settings.method == "smkl-clipped" ||
             (settings.objective && settings.constraints.empty())) {
    // The published steps need not converge, so where they start is part of the method.
    make_plain(recipe);
  } else if (settings.method == "nlk-semi") {
    settings.method = "nlk";
  } else if (settings.alpha) {
    settings.alpha = 0.0;
  }
  return recipe;
}

double recipe_matrices(const Recipe& recipe) {
  if (!recipe.own) {
    return method_of(recipe.settings).matrices();
  }
  const auto& outline = recipe.own->outline;
  return outline ? dense_matrices(*outline) : alternation_matrices;
}

Learned solve_recipe(const Recipe& recipe, const MethodInput& input, const Observer& observer,
                     const Learned* start) {
  if (!recipe.own) {
    std::ostringstream unseen;
    return method_of(recipe.settings)
        .run(input, recipe.settings, observer, {unseen, unseen}, start);
  }
  SolveRequest request = request_for(recipe, input);
  request.options.observer = observer;
  request.options.warm_start = std::get_if<Result>(start);
  request.start = start;
  return recipe.own->solve(request);
}

std::map<std::string, double> dropped_violations(const Recipe& recipe, const MethodInput& input,
                                                 const arma::mat& graph) {
  std::map<std::string, double> violations;
  const auto measure = [&](const std::string& name, const Result& nearest) {
    const double distance = arma::norm(nearest.graph() - graph, "fro");
    violations[name] = std::max(
        violations[name],
        distance / (graph.is_zero() ? std::max(distance, 1e-300) : arma::norm(graph, "fro")));
  };
  for (const std::string& term : recipe.dropped) {
    Settings alone = recipe.settings;
    alone.constraints = {term};
    alone.objective.reset();
    alone.algorithm = "fused";
    std::ostringstream unseen;
    measure(Term::parse(term).name,
            solver_of(listed_parts(alone), {input, alone, {unseen, unseen}}).solve(graph));
  }
  if (recipe.own) {
    for (const DroppedSet& set : recipe.own->dropped) {
      measure(set.name, set.project(graph, request_for(recipe, input)));
    }
  }
  return violations;
}

std::string as_keys(std::string message, const std::string& place) {
  if (!place.empty()) {
    message = boost::algorithm::replace_all_copy(concat(' ', message), " --", " ").substr(1);
  }
  return message;
}

}  // namespace gramsmith::detail
