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

/// A trial that either side lacks is lost, since a mean over fewer pairs would be another effect.
void add_difference(const Series& left, const Series& right, double weight, Series& sums) {
  sums.resize(std::min({sums.size(), left.size(), right.size()}));
  for (std::size_t trial = 0; trial < sums.size(); ++trial) {
    const auto [sum, a, b] = std::tuple(sums[trial], left[trial], right[trial]);
    sums[trial] = sum && a && b ? std::optional(*sum + (weight * (*a - *b))) : std::nullopt;
  }
}

std::string describe_amount(double amount) {
  return amount < 1.0 ? concat(100 * amount, "% labelled")
                      : concat(amount, " labelled in each class");
}

/// A contrast, with its lines found.
struct Comparison {
  std::string graph;
  std::string name;
  std::vector<std::pair<const Line*, const Line*>> pairs{};
};

/// With the baseline on its own graph or, if that has none, on each graph that has one.
void compare_with_baseline(const Line& line, const std::vector<const Line*>& baselines,
                           std::vector<Comparison>& comparisons) {
  const bool at_home = std::ranges::count(baselines, line.graph, &Line::graph) > 0;
  for (const Line* baseline : baselines) {
    if (baseline != &line && (!at_home || baseline->graph == line.graph)) {
      comparisons.push_back({line.graph,
                             at_home ? line.name : concat(line.name, ", from ", baseline->graph),
                             {{&line, baseline}}});
    }
  }
}

std::vector<Comparison> comparisons_of(const Presentation& presentation,
                                       const std::vector<Line>& lines) {
  std::vector<Comparison> comparisons;
  const auto named = [&](const std::string& name) {
    return &*std::ranges::find(lines, name, &Line::name);
  };
  for (const Contrast& contrast : presentation.contrasts) {
    Comparison& comparison =
        comparisons.emplace_back(Comparison{lines.front().graph, contrast.name});
    for (const auto& [with, without] : contrast.pairs) {
      comparison.pairs.emplace_back(named(with), named(without));
    }
  }
  std::vector<const Line*> baselines;
  for (const Line& line : lines) {
    if (line.name == presentation.baseline) {
      baselines.push_back(&line);
    }
  }
  for (const Line& line : lines) {
    compare_with_baseline(line, baselines, comparisons);
  }
  return comparisons;
}

}  // namespace

bool any_at_limit(const std::vector<const Trial*>& rows) {
  return std::ranges::any_of(rows, [](const Trial* row) { return row->status.ends_with("limit"); });
}

std::vector<Line> lines_of(const StudyPlan& plan) {
  std::vector<Line> lines;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Cell& cell : plan.cells) {
    const InputPlan& input = plan.inputs[cell.input];
    const auto add = [&](const std::string& name, Line::Kind kind) {
      const auto [place, is_new] = places.try_emplace({input.graph, name}, lines.size());
      if (is_new) {
        lines.push_back({input.graph, name, cell.method, kind});
      }
      lines[place->second].cells[input.data].push_back(&cell);
    };
    if (cell.method->pick_best) {
      add(cell.method->family + ", best †", Line::Kind::best);
      add(cell.method->family + ", mean", Line::Kind::mean);
    } else {
      add(cell.method->name(), Line::Kind::one);
    }
  }
  return lines;
}

Findings::Findings(const StudyPlan& plan, const std::vector<Record>& records)
    : plan_(plan), records_(records), lines_(lines_of(plan)) {
  for (std::size_t learner = 0; learner < design().learners.size(); ++learner) {
    for (std::size_t amount = 0; amount < plan.amounts.size(); ++amount) {
      const auto& labels = plan.amounts[amount];
      panels_.push_back(
          {learner, amount,
           labels ? concat(design().learners[learner].name, ", ", describe_amount(*labels)) : ""});
      add_effects(panels_.back());
    }
  }
}

bool Findings::has_several_graphs() const {
  return std::ranges::any_of(lines_,
                             [&](const Line& line) { return line.graph != lines_.front().graph; });
}

std::string Findings::label(const std::string& graph, const std::string& name) const {
  return has_several_graphs() ? concat(graph, ": ", name) : name;
}

std::vector<const Trial*> Findings::rows_of(const std::vector<const Cell*>& cells,
                                            const Panel& panel) const {
  std::vector<const Trial*> rows;
  for (const Cell* cell : cells) {
    for (std::size_t trial = 0; trial < cell->trials; ++trial) {
      rows.push_back(
          &records_[cell->first_job + (panel.amount * cell->trials) + trial].rows[panel.learner]);
    }
  }
  return rows;
}

std::vector<const Cell*> Findings::cells(const Line& line, const DataSpec& data,
                                         const Panel& panel) const {
  const std::vector<const Cell*>& all = line.cells.at(&data);
  if (line.kind != Line::Kind::best) {
    return all;
  }
  return {*std::ranges::max_element(all, {}, [&](const Cell* cell) {
    return estimate_of(by_trial(rows_of({cell}, panel), all_metrics[0])).mean;
  })};
}

std::vector<const Trial*> Findings::rows(const Line& line, const DataSpec& data,
                                         const Panel& panel) const {
  return line.cells.contains(&data) ? rows_of(cells(line, data, panel), panel)
                                    : std::vector<const Trial*>{};
}

Series Findings::series(const Line& line, const DataSpec& data, const Panel& panel,
                        const Metric& metric) const {
  return by_trial(rows(line, data, panel), metric);
}

std::size_t Findings::trials_on(const DataSpec& data) const {
  return lines_.front().cells.at(&data).front()->trials;
}

void Findings::add_effects(Panel& panel) const {
  for (const Comparison& comparison : comparisons_of(design().presentation, lines_)) {
    for (const DataSpec& data : design().data) {
      Series differences(trials_on(data), 0.0);
      bool at_limit = false;
      for (const auto& [with, without] : comparison.pairs) {
        add_difference(series(*with, data, panel), series(*without, data, panel),
                       1.0 / static_cast<double>(comparison.pairs.size()), differences);
        at_limit = at_limit || any_at_limit(rows(*with, data, panel)) ||
                   any_at_limit(rows(*without, data, panel));
      }
      if (const Estimate estimate = estimate_of(differences); !differences.empty()) {
        panel.effects.push_back({comparison.name, data.name, comparison.graph,
                                 design().learners[panel.learner].name, plan_.amounts[panel.amount],
                                 estimate.mean, estimate.margin, estimate.count, at_limit});
      }
    }
  }
}

}  // namespace gramsmith::detail
