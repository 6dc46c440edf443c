#include <set>

#include <boost/algorithm/string/replace.hpp>

#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/experiments/results/row_formats.hpp>
#include <gramsmith/experiments/trials/splits.hpp>
#include <gramsmith/experiments/trials/subsample.hpp>

namespace gramsmith::detail {
namespace {

/// The columns that every trials.csv has, in order.
template <class Row, class Visitor>
void for_each_field(Row& row, const Visitor& visit) {
  visit("dataset", row.dataset);
  visit("graph", row.graph);
  visit("variant", row.variant);
  visit("learner", row.learner);
  visit("labels", row.labels);
  visit("trial", row.trial);
  visit("seed", row.seed);
  visit("status", row.status);
  visit("accuracy", row.accuracy);
  visit("nmi", row.nmi);
  visit("purity", row.purity);
  visit("ari", row.ari);
  visit("unreached", row.unreached);
  visit("solver_status", row.solver_status);
  visit("rank", row.rank);
  visit("iterations", row.iterations);
  visit("objective", row.objective);
  visit("violations", row.violations);
  visit("solve_seconds", row.solve_seconds);
  visit("learn_seconds", row.learn_seconds);
  visit("message", row.message);
}

/// Those that it has only if a row has a value for them, and that a journal may lack.
template <class Row, class Visitor>
void for_each_further_field(Row& row, const Visitor& visit) {
  visit("total_seconds", row.total_seconds);
  visit("validation", row.validation);
}

Json fields_of(const Trial& row) {
  Json fields;
  // An optional value is not wrapped again.
  const auto put = [&](const char* name, const auto& value) {
    fields[name] = or_null(std::optional(value));
  };
  for_each_field(row, put);
  for_each_further_field(row, put);
  return fields;
}

std::string column_of_key(std::string_view key) {
  return boost::algorithm::replace_all_copy(std::string(key), "-", "_");
}

template <class Row>
Variation first_variation(const std::vector<Row>& rows) {
  return rows.empty() ? Variation() : rows.front().variation;
}

template <class T>
void read_field(const Json& json, T& value) {
  json.get_to(value);
}

template <class T>
void read_field(const Json& json, std::optional<T>& value) {
  value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

struct SplitKey {
  const DataSpec* data;
  double subsample;
  std::optional<double> labels;
  std::size_t trial;
};

Json split_row(const SplitKey& split, std::uint32_t seed) {
  const Labels& truth = split.data->truth;
  const arma::uvec kept = stratified_sample(truth, split.subsample, seed);
  const Labels sampled = subsample_of({.name = "", .truth = truth}, kept).truth;
  const Labels known =
      split.labels ? stratified_split(sampled, *split.labels, seed) : Labels(Texts());
  std::string labelled;
  std::string points;
  for (std::size_t place = 0; place < kept.n_elem; ++place) {
    points.append(points.empty() ? "" : " ") += std::to_string(kept[place]);
    if (split.labels && known[place]) {
      labelled.append(labelled.empty() ? "" : " ") += std::to_string(kept[place]);
    }
  }
  return {{"dataset", split.data->name}, {"labels", or_null(split.labels)}, {"trial", split.trial},
          {"labelled", labelled},        {"subsample", split.subsample},    {"points", points}};
}

}  // namespace

Texts with_variation_columns(Texts columns, const Variation& variation) {
  for (const VariationKind& kind : variation_kinds) {
    if (variation.contains(std::string(kind.key))) {
      columns.push_back(column_of_key(kind.key));
    }
  }
  return columns;
}

Json with_variation(Json row, const Variation& variation) {
  for (const auto& [key, amount] : variation) {
    row[column_of_key(key)] = amount;
  }
  return row;
}

RowTable trials_table(const std::vector<Trial>& trials) {
  const Trial blank;
  Texts columns;
  for_each_field(blank,
                 [&](const char* name, const auto& /*value*/) { columns.emplace_back(name); });
  std::set<std::string_view> filled;
  for (const Trial& row : trials) {
    for_each_further_field(row, [&](const char* name, const auto& value) {
      if (value) {
        filled.insert(name);
      }
    });
  }
  columns.insert(columns.end(), filled.begin(), filled.end());
  return {with_variation_columns(columns, first_variation(trials)), trials.size(),
          [&trials](std::size_t place) {
            std::string violations;
            for (const auto& [set, violation] : trials[place].violations) {
              violations += concat(violations.empty() ? "" : " ", set, '=', violation);
            }
            Json row = fields_of(trials[place]);
            row["violations"] = violations;
            return with_variation(std::move(row), trials[place].variation);
          }};
}

RowTable effects_table(const std::vector<Effect>& effects) {
  return {with_variation_columns({"dataset", "graph", "effect", "learner", "labels", "difference",
                                  "low", "high", "trials", "p"},
                                 first_variation(effects)),
          effects.size(), [&effects](std::size_t place) {
            const Effect& effect = effects[place];
            const auto end = [&](double sign) {
              return effect.margin ? Json(effect.difference + (sign * *effect.margin)) : Json();
            };
            return with_variation({{"dataset", effect.dataset},
                                   {"graph", effect.graph},
                                   {"effect", effect.name},
                                   {"learner", effect.learner},
                                   {"labels", or_null(effect.labels)},
                                   {"difference", effect.difference},
                                   {"low", end(-1.0)},
                                   {"high", end(1.0)},
                                   {"trials", effect.trials},
                                   {"p", or_null(effect.p)}},
                                  effect.variation);
          }};
}

RowTable ranks_table(const std::vector<RankComparison>& ranks) {
  return {with_variation_columns(
              {"variant", "other", "learner", "labels", "mean_rank", "other_mean_rank",
               "friedman_p", "wilcoxon_p", "holm_p", "significant"},
              first_variation(ranks)),
          ranks.size(), [&ranks](std::size_t place) {
            const RankComparison& pair = ranks[place];
            return with_variation({{"variant", pair.variant},
                                   {"other", pair.other},
                                   {"learner", pair.learner},
                                   {"labels", or_null(pair.labels)},
                                   {"mean_rank", pair.mean_rank},
                                   {"other_mean_rank", pair.other_mean_rank},
                                   {"friedman_p", or_null(pair.friedman_p)},
                                   {"wilcoxon_p", pair.wilcoxon_p},
                                   {"holm_p", pair.holm_p},
                                   {"significant", pair.significant}},
                                  pair.variation);
          }};
}

RowTable splits_table(const StudyPlan& plan) {
  Texts columns{"dataset", "labels", "trial", "labelled"};
  if (plan.variations.front().contains(std::string(varied::subsample.key))) {
    columns.insert(columns.end(), {"subsample", "points"});
  } else if (plan.design.clusters()) {
    return {columns, 0, {}};
  }
  std::vector<SplitKey> splits;
  std::set<std::pair<const DataSpec*, double>> listed;
  for (const Sample& sample : plan.samples) {
    const double subsample = varied::subsample.in(plan.variations[sample.variation]);
    if (!listed.emplace(sample.data, subsample).second) {
      continue;
    }
    for (const std::optional<double>& amount : plan.amounts) {
      for (std::size_t trial = 0; trial < sample.trials; ++trial) {
        splits.push_back({sample.data, subsample, amount, trial});
      }
    }
  }
  return {columns, splits.size(), [&plan, splits](std::size_t place) {
            return split_row(splits[place], plan.seed_of(splits[place].trial));
          }};
}

void write_csv(std::ostream& stream, const RowTable& table) {
  const auto separator = [&](const std::string& column) {
    return &column == &table.columns.back() ? '\n' : ',';
  };
  for (const std::string& column : table.columns) {
    stream << column << separator(column);
  }
  for (std::size_t place = 0; place < table.rows; ++place) {
    const Json row = table.row(place);
    for (const std::string& column : table.columns) {
      const Json& cell = row.at(column);
      if (cell.is_string()) {
        write_text(stream, cell.get<std::string>());
      } else if (cell.is_number_float()) {
        stream << format_number(cell.get<double>());
      } else if (!cell.is_null()) {
        stream << cell.dump();
      }
      stream << separator(column);
    }
  }
}

Json record_to_json(const Record& record) {
  Json json{{"rows", Json::array()},
            {"curve", record.curve},
            {"picture", record.picture},
            {"version", record.version}};
  for (const Trial& row : record.rows) {
    json["rows"].emplace_back(fields_of(row))["variation"] = row.variation;
  }
  return json;
}

Record record_from_json(const Json& json) {
  Record record;
  for (const Json& fields : json.at("rows")) {
    Trial& row = record.rows.emplace_back();
    for_each_field(row, [&](const char* name, auto& value) { read_field(fields.at(name), value); });
    for_each_further_field(
        row, [&](const char* name, auto& value) { read_field(fields.value(name, Json()), value); });
    row.variation = fields.value("variation", Variation());
  }
  json.at("curve").get_to(record.curve);
  json.at("picture").get_to(record.picture);
  record.version = json.value("version", "");
  return record;
}

}  // namespace gramsmith::detail
