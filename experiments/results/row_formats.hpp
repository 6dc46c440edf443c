#pragma once

#include <functional>
#include <ostream>
#include <vector>

#include <gramsmith/experiments/files/json.hpp>
#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/record.hpp>

// A study's rows as tables, and as JSON for the journal and for other ranks.
namespace gramsmith::detail {

/// It makes a row when asked, from the objects that it refers to. A row has its cells by name.
struct RowTable {
  Texts columns;
  std::size_t rows;
  std::function<Json(std::size_t)> row;
};

RowTable trials_table(const std::vector<Trial>& trials);
RowTable effects_table(const std::vector<Effect>& effects);
RowTable ranks_table(const std::vector<RankComparison>& ranks);

/// The points that each trial kept and labelled. It has no rows if no trial leaves any out.
RowTable splits_table(const StudyPlan& plan);

/// `columns`, and then one for each amount of the variation.
Texts with_variation_columns(Texts columns, const Variation& variation);
Json with_variation(Json row, const Variation& variation);

void write_csv(std::ostream& stream, const RowTable& table);

Json record_to_json(const Record& record);
Record record_from_json(const Json& json);

}  // namespace gramsmith::detail
