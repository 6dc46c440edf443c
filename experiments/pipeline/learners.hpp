#pragma once

#include <gramsmith/experiments/pipeline/settings.hpp>
#include <gramsmith/learners/classification/classifier.hpp>

namespace gramsmith::detail {

/// Refuses options that the learner cannot use, and fills in its defaults.
void resolve_learner(Settings& settings);

Classifier make_classifier(WeightedGraph graph, const Settings& settings);

}  // namespace gramsmith::detail
