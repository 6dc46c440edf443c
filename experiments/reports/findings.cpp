#include <set>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <gramsmith/experiments/reports/findings.hpp>

namespace gramsmith::detail {
namespace {

/// The mean of each trial's rows that have a score.
Series by_trial(const std::vector<const Trial*>& rows, const Metric& metric) {
  std::vector<Series> values(rows.empty() ? 0 : rows.back()->trial + 1);
  for (const Trial* row : rows) {
    values[row->trial].push_back(row->*metric.member);
  }
  Series means(values.size());
  std::ranges::transform(values, means.begin(), [](const Series& one) {
    const Estimate estimate = estimate_of(one);
    return estimate.count > 0 ? std::optional(estimate.mean) : std::nullopt;
  });
  return means;
}

std::string describe_amount(double amount) {
  return amount < 1.0 ? concat(100 * amount, "% labelled")
                      : concat(amount, " labelled in each class");
}

std::string title_of_panel(const StudyPlan& plan, const Panel& panel) {
  Texts parts;
  if (const auto& labels = plan.amounts[panel.amount]) {
    parts = {panel.learner_name, describe_amount(*labels)};
    std::erase(parts, "");
  }
  for (const VariationKind& kind : variation_kinds) {
    if ((plan.design.protocol.vary.*kind.amounts).size() > 1) {
      parts.push_back(concat(title_of(kind), ' ', kind.in(plan.variations[panel.variation])));
    }
  }
  return boost::algorithm::join(parts, ", ");
}

std::string_view mark_of(Pick pick) {
  constexpr std::array<std::string_view, 3> marks{", best †", ", picked on known labels",
                                                  ", picked on other data"};
  return marks.at(static_cast<std::size_t>(pick));
}

}  // namespace

double merit_of(const std::vector<const Trial*>& rows, const Metric& metric) {
  double sum = 0.0;
  for (const Trial* row : rows) {
    sum += (row->*metric.member).value_or(0.0);
  }
  return sum / static_cast<double>(std::max<std::size_t>(rows.size(), 1));
}

bool any_at_limit(const std::vector<const Trial*>& rows) {
  return std::ranges::any_of(rows, [](const Trial* row) { return row->status.ends_with("limit"); });
}

std::string title_of(const VariationKind& kind) {
  return boost::algorithm::replace_all_copy(std::string(kind.key), "-", " ");
}

std::vector<Line> lines_of(const StudyPlan& plan) {
  std::vector<Line> lines;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Cell& cell : plan.cells) {
    const MethodSpec& method = *cell.method;
    const Sample& sample = plan.sample_of(cell);
    const auto add = [&](const std::string& name, std::optional<Pick> pick, bool is_mean) {
      const std::string& graph = plan.inputs[cell.input].graph;
      const auto [place, is_new] = places.try_emplace({graph, name}, lines.size());
      if (is_new) {
        lines.push_back({graph, name, &method, pick, is_mean});
      }
      lines[place->second].cells[{sample.data, sample.variation}].push_back(&cell);
    };
    for (const Pick pick : method.picks) {
      add(concat(method.family, mark_of(pick)), pick, false);
    }
    if (method.picks_by(Pick::best)) {
      add(method.family + ", mean", std::nullopt, true);
    } else if (method.picks.empty()) {
      add(method.name(), std::nullopt, false);
    }
  }
  // With one graph, outside methods stand among the others as they were listed.
  if (plan.design.graphs.size() == 1) {
    std::ranges::stable_sort(lines, [&](const Line& one, const Line& other) {
      return std::pair(one.graph == kernels_graph, one.method) <
             std::pair(other.graph == kernels_graph, other.method);
    });
  }
  return lines;
}

Findings::Findings(const StudyPlan& plan, const std::vector<Record>& records)
    : plan_(plan), records_(records), lines_(lines_of(plan)) {
  const std::vector<MethodSpec>& methods = design().methods;
  const bool is_common =
      design().learners.size() > 1 || std::ranges::none_of(methods, [](const MethodSpec& one) {
        return one.learner || one.outside;
      });
  for (std::size_t learner = 0; learner < design().learners.size(); ++learner) {
    for (std::size_t amount = 0; amount < plan.amounts.size(); ++amount) {
      for (std::size_t variation = 0; variation < plan.variations.size(); ++variation) {
        Panel& panel = panels_.emplace_back(Panel{
            learner, amount, variation, is_common ? design().learners[learner].name : "", ""});
        panel.title = title_of_panel(plan, panel);
        add_effects(panel);
      }
    }
  }
}

bool Findings::has_several_graphs() const {
  std::set<std::string_view> graphs{""};
  for (const Line& line : lines_) {
    graphs.insert(line.graph);
  }
  return graphs.size() > 2;
}

std::string Findings::label(const std::string& graph, const std::string& name) const {
  return !graph.empty() && has_several_graphs() ? concat(graph, ": ", name) : name;
}

std::vector<Metric> Findings::metrics() const {
  const Texts& asked = design().presentation.metrics;
  if (asked.empty()) {
    return {all_metrics.begin(), all_metrics.begin() + (design().clusters() ? 2 : 1)};
  }
  std::vector<Metric> shown;
  for (const std::string& key : asked) {
    shown.push_back(*std::ranges::find(all_metrics, key, &Metric::key));
  }
  return shown;
}

const Trial& Findings::row_of(const Cell& cell, const Panel& panel, std::size_t trial) const {
  return records_[cell.first_job + (panel.amount * cell.trials) + trial].rows[panel.learner];
}

Series Findings::series(const Cell& cell, const Panel& panel, const Metric& metric) const {
  Series values(cell.trials);
  for (std::size_t trial = 0; trial < cell.trials; ++trial) {
    values[trial] = row_of(cell, panel, trial).*metric.member;
  }
  return values;
}

double Findings::merit(const Cell& cell, const Panel& panel) const {
  std::vector<const Trial*> all(cell.trials);
  for (std::size_t trial = 0; trial < cell.trials; ++trial) {
    all[trial] = &row_of(cell, panel, trial);
  }
  return merit_of(all, all_metrics[0]);
}

double Findings::merit_elsewhere(const Line& line, const Cell& cell, const Panel& panel) const {
  double sum = 0.0;
  for (const DataSpec& data : design().data) {
    const std::vector<const Cell*>& cells = line.cells.at({&data, panel.variation});
    const auto same = std::ranges::find(cells, cell.method, &Cell::method);
    if (same == cells.end()) {
      return -1.0;
    }
    sum += *same == &cell ? 0.0 : merit(**same, panel);
  }
  return sum;
}

std::vector<const Cell*> Findings::picked(const Line& line, const DataSpec& data,
                                          const Panel& panel) const {
  const std::vector<const Cell*>& all = line.cells.at({&data, panel.variation});
  std::vector<const Cell*> chosen(all.front()->trials);
  if (line.pick != Pick::known_labels) {
    std::ranges::fill(chosen, *std::ranges::max_element(all, {}, [&](const Cell* cell) {
                        return line.pick == Pick::best
                                   ? estimate_of(series(*cell, panel, all_metrics[0])).mean
                                   : merit_elsewhere(line, *cell, panel);
                      }));
    return chosen;
  }
  for (std::size_t trial = 0; trial < chosen.size(); ++trial) {
    chosen[trial] = *std::ranges::max_element(
        all, {}, [&](const Cell* cell) { return row_of(*cell, panel, trial).validation; });
  }
  return chosen;
}

std::vector<const Trial*> Findings::rows(const Line& line, const DataSpec& data,
                                         const Panel& panel) const {
  std::vector<const Trial*> rows;
  // A brief study leaves settings out on large data.
  if (!line.cells.contains({&data, panel.variation})) {
    return rows;
  }
  if (line.pick) {
    for (const Cell* cell : picked(line, data, panel)) {
      rows.push_back(&row_of(*cell, panel, rows.size()));
    }
    return rows;
  }
  for (const Cell* cell : line.cells.at({&data, panel.variation})) {
    for (std::size_t trial = 0; trial < cell->trials; ++trial) {
      rows.push_back(&row_of(*cell, panel, trial));
    }
  }
  return rows;
}

Series Findings::series(const Line& line, const DataSpec& data, const Panel& panel,
                        const Metric& metric) const {
  return by_trial(rows(line, data, panel), metric);
}

std::size_t Findings::trials_on(const DataSpec& data) const {
  return std::ranges::find(plan_.samples, &data, &Sample::data)->trials;
}

}  // namespace gramsmith::detail
