#include <set>

#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/experiments/study/splits.hpp>
#include <gramsmith/experiments/study_files/row_formats.hpp>

namespace gramsmith::detail {
namespace {

/// The columns of trials.csv, in order.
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

void write_cell(std::ostream& stream, const std::string& text) { write_text(stream, text); }
void write_cell(std::ostream& stream, double number) { stream << format_number(number); }
void write_cell(std::ostream& stream, std::integral auto number) { stream << number; }

void write_cell(std::ostream& stream, const std::map<std::string, double>& violations) {
  std::string text;
  for (const auto& [set, violation] : violations) {
    text += concat(text.empty() ? "" : " ", set, '=', violation);
  }
  write_text(stream, text);
}

template <class T>
void write_cell(std::ostream& stream, const std::optional<T>& value) {
  if (value) {
    write_cell(stream, *value);
  }
}

template <class First, class... Rest>
void write_cells(std::ostream& stream, const First& first, const Rest&... rest) {
  write_cell(stream, first);
  (write_cell(stream << ',', rest), ...);
  stream << '\n';
}

template <class T>
void read_field(const Json& json, T& value) {
  json.get_to(value);
}

template <class T>
void read_field(const Json& json, std::optional<T>& value) {
  value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

}  // namespace

void write_trials(std::ostream& stream, const std::vector<Trial>& trials) {
  std::string_view separator;
  const Trial blank;
  for_each_field(blank, [&](const char* name, const auto& /*value*/) {
    stream << std::exchange(separator, ",") << name;
  });
  for (const Trial& row : trials) {
    separator = "\n";
    for_each_field(row, [&](const char* /*name*/, const auto& value) {
      write_cell(stream << std::exchange(separator, ","), value);
    });
  }
  stream << '\n';
}

void write_effects(std::ostream& stream, const std::vector<Effect>& effects) {
  stream << "dataset,graph,effect,learner,labels,difference,low,high,trials\n";
  for (const Effect& effect : effects) {
    const auto end = [&](double sign) {
      return effect.margin ? std::optional(effect.difference + (sign * *effect.margin))
                           : std::nullopt;
    };
    write_cells(stream, effect.dataset, effect.graph, effect.name, effect.learner, effect.labels,
                effect.difference, end(-1.0), end(1.0), effect.trials);
  }
}

void write_splits(std::ostream& stream, const StudyPlan& plan) {
  stream << "dataset,labels,trial,labelled\n";
  std::set<const DataSpec*> written;
  for (const Cell& cell : plan.cells) {
    const DataSpec& data = plan.data_of(cell);
    if (!written.insert(&data).second) {
      continue;
    }
    for (const double amount : plan.design.protocol.labels) {
      for (std::size_t trial = 0; trial < cell.trials; ++trial) {
        const Labels known =
            stratified_split(data.truth, amount, trial_seed(plan.design.protocol.seed, trial));
        std::string points;
        for (std::size_t point = 0; point < known.size(); ++point) {
          points += known[point] ? std::to_string(point) + ' ' : "";
        }
        points.pop_back();
        write_cells(stream, data.name, amount, trial, points);
      }
    }
  }
}

Json record_to_json(const Record& record) {
  Json json{{"rows", Json::array()}, {"curve", record.curve}, {"picture", record.picture}};
  for (const Trial& row : record.rows) {
    Json& fields = json["rows"].emplace_back();
    for_each_field(row, [&](const char* name, const auto& value) {
      // An optional value is not wrapped again.
      fields[name] = or_null(std::optional(value));
    });
  }
  return json;
}

Record record_from_json(const Json& json) {
  Record record;
  for (const Json& row : json.at("rows")) {
    for_each_field(record.rows.emplace_back(),
                   [&](const char* name, auto& value) { read_field(row.at(name), value); });
  }
  json.at("curve").get_to(record.curve);
  json.at("picture").get_to(record.picture);
  return record;
}

}  // namespace gramsmith::detail
