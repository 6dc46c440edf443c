#include <gramsmith/experiments/cli/learners.hpp>
#include <gramsmith/framework/errors.hpp>
#include <gramsmith/learners/propagation.hpp>

namespace gramsmith::detail {

std::vector<std::string> learner_names() { return {"gfhf", "lgc", "green", "poisson"}; }

void resolve_learner(Settings& settings) {
  settings.learner = settings.learner.value_or(std::string(default_learner));
  if (settings.class_mass && settings.learner != "gfhf") {
    reject("--class-mass needs --learner gfhf");
  }
  if (settings.learner == "lgc") {
    settings.spread = LGC{settings.spread.value_or(LGC{}.spread())}.spread();
  } else if (settings.spread) {
    reject("--spread needs --learner lgc");
  }
}

Classification run_learner(const arma::mat& graph, const Labels& known, const Settings& settings) {
  if (settings.spread) {
    return classify(graph, known, LGC{*settings.spread});
  }
  if (settings.learner == "gfhf") {
    return classify(graph, known, GFHF{settings.class_mass});
  }
  return settings.learner == "green" ? classify(graph, known, Green{})
                                     : classify(graph, known, Poisson{});
}

}  // namespace gramsmith::detail
