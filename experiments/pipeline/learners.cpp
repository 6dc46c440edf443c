#include <gramsmith/experiments/pipeline/learners.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/classification/propagation.hpp>

namespace gramsmith::detail {

std::vector<std::string> learner_names() {
  return {"gfhf", "lgc", "green", "poisson", "centered", "adaptive"};
}

void resolve_learner(Settings& settings) {
  settings.learner = settings.learner.value_or(settings.class_mass ? "gfhf" : "adaptive");
  if (settings.class_mass && settings.learner != "gfhf") {
    reject("--class-mass needs --learner gfhf");
  }
  if (settings.learner == "lgc") {
    settings.spread = LGC{settings.spread.value_or(LGC{}.spread())}.spread();
  } else if (settings.spread) {
    reject("--spread needs --learner lgc");
  }
}

Classifier make_classifier(WeightedGraph graph, const Settings& settings) {
  if (settings.spread) {
    return {std::move(graph), LGC{*settings.spread}};
  }
  if (settings.learner == "gfhf") {
    return {std::move(graph), GFHF{settings.class_mass}};
  }
  if (settings.learner == "adaptive") {
    return {std::move(graph), AdaptiveHarmonic{}};
  }
  if (settings.learner == "centered") {
    return {std::move(graph), CenteredHarmonic{}};
  }
  return settings.learner == "green" ? Classifier(std::move(graph), Green{})
                                     : Classifier(std::move(graph), Poisson{});
}

}  // namespace gramsmith::detail
