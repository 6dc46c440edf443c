#pragma once

#include <ostream>
#include <vector>

#include <gramsmith/experiments/files/json.hpp>
#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/record.hpp>

// A study's rows as CSV tables, and as JSON for the journal and for other ranks.
namespace gramsmith::detail {

void write_trials(std::ostream& stream, const std::vector<Trial>& trials);
void write_effects(std::ostream& stream, const std::vector<Effect>& effects);

/// A row for each split, with the positions of its labelled points.
void write_splits(std::ostream& stream, const StudyPlan& plan);

Json record_to_json(const Record& record);
Record record_from_json(const Json& json);

}  // namespace gramsmith::detail
