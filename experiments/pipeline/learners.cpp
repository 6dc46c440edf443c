#include <gramsmith/experiments/pipeline/learners.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/classification/propagation.hpp>

namespace gramsmith::detail {

void resolve_learner(Settings& settings) {
  settings.learner =
      settings.learner.value_or(settings.class_mass ? LearnerKind::gfhf : LearnerKind::adaptive);
  if (settings.class_mass && settings.learner != LearnerKind::gfhf) {
    reject(OptionName{"class-mass"}, " needs ", OptionName{"learner", "gfhf"});
  }
  if (settings.learner == LearnerKind::lgc) {
    settings.spread = LGC{settings.spread.value_or(LGC{}.spread())}.spread();
  } else if (settings.spread) {
    reject(OptionName{"spread"}, " needs ", OptionName{"learner", "lgc"});
  }
}

Classifier make_classifier(WeightedGraph graph, const Settings& settings) {
  switch (settings.learner.value_or(LearnerKind::ncut)) {
    case LearnerKind::gfhf:
      return {std::move(graph), GFHF{settings.class_mass}};
    case LearnerKind::lgc:
      return {std::move(graph), LGC{settings.spread.value_or(LGC{}.spread())}};
    case LearnerKind::green:
      return {std::move(graph), Green{}};
    case LearnerKind::poisson:
      return {std::move(graph), Poisson{}};
    case LearnerKind::centered:
      return {std::move(graph), CenteredHarmonic{}};
    case LearnerKind::adaptive:
      return {std::move(graph), AdaptiveHarmonic{}};
    case LearnerKind::ncut:
      break;
  }
  reject(OptionName{"learner"}, " names no classifier");
}

}  // namespace gramsmith::detail
