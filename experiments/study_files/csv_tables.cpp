#include <set>

#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/experiments/study/record.hpp>
#include <gramsmith/experiments/study/splits.hpp>
#include <gramsmith/experiments/study_files/csv_tables.hpp>

namespace gramsmith::detail {
namespace {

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

}  // namespace

void write_trials(std::ostream& stream, const std::vector<Trial>& trials) {
  std::string_view separator;
  const Trial blank;
  for_each_column(blank, [&](const char* name, const auto& /*value*/) {
    stream << std::exchange(separator, ",") << name;
  });
  for (const Trial& row : trials) {
    separator = "\n";
    for_each_column(row, [&](const char* /*name*/, const auto& value) {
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

}  // namespace gramsmith::detail
