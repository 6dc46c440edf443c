#pragma once

#include <ostream>
#include <vector>

#include <gramsmith/experiments/study/plan.hpp>

namespace gramsmith::detail {

void write_trials(std::ostream& stream, const std::vector<Trial>& trials);
void write_effects(std::ostream& stream, const std::vector<Effect>& effects);

/// A row for each split, with the positions of its labelled points.
void write_splits(std::ostream& stream, const StudyPlan& plan);

}  // namespace gramsmith::detail
