#pragma once

#include <string>
#include <vector>

#include <gramsmith/experiments/pipeline/settings.hpp>
#include <gramsmith/learners/classification/classifier.hpp>

namespace gramsmith::detail {

std::vector<std::string> learner_names();

/// Refuses flags that the learner cannot use, and fills in its defaults.
void resolve_learner(Settings& settings);

Classifier make_classifier(WeightedGraph graph, const Settings& settings);

}  // namespace gramsmith::detail
