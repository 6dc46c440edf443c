#include <set>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <gramsmith/experiments/reports/findings.hpp>
#include <gramsmith/experiments/trials/splits.hpp>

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

/// A contrast, with its lines found.
struct Comparison {
  std::string graph;
  std::string name;
  LinePairs pairs{};
};

/// With the baseline on its own graph or, if that has none, on each graph that has one.
void compare_with_baseline(const Line& line, const std::vector<const Line*>& baselines,
                           std::vector<Comparison>& comparisons) {
  const bool at_home = std::ranges::count(baselines, line.graph, &Line::graph) > 0;
  for (const Line* baseline : baselines) {
    const bool is_plain =
        at_home || (baselines.size() == 1 && (line.graph.empty() || baseline->graph.empty()));
    if (baseline != &line && (!at_home || baseline->graph == line.graph)) {
      comparisons.push_back({line.graph,
                             is_plain ? line.name : concat(line.name, ", from ", baseline->graph),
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

Resampling Findings::resampling(const DataSpec& data, const Panel& panel) const {
  const auto points = static_cast<double>(arma::accu(data.class_sizes()));
  const double subsample = varied::subsample.in(plan_.variations[panel.variation]);
  const std::optional<double> amount = plan_.amounts[panel.amount];
  if (subsample < 1.0 || !amount) {
    return {points, subsample};
  }
  const Labels known = stratified_split(data.truth, *amount, 0);
  double tested = points;
  for (std::size_t point = 0; point < known.size(); ++point) {
    tested -= known[point] ? 1.0 : 0.0;
  }
  // The labelled points sway the result too, which few test points would leave uncounted.
  return {points, std::max(tested / points, 0.5), 1.0};
}

PairedTest Findings::compare(const LinePairs& pairs, const DataSpec& data, const Panel& panel,
                             const Metric& metric) const {
  const double weight = 1.0 / static_cast<double>(pairs.size());
  Series differences(trials_on(data), 0.0);
  double errors = 0.0;
  for (const auto& [with, without] : pairs) {
    const Series left = series(*with, data, panel, metric);
    const Series right = series(*without, data, panel, metric);
    add_difference(left, right, weight, differences);
    errors += weight * (2.0 - estimate_of(left).mean - estimate_of(right).mean);
  }
  Resampling reuse = resampling(data, panel);
  if (reuse.disagreement) {
    reuse.disagreement = std::min(*reuse.disagreement, errors);
  }
  PairedTest test = paired_test(differences, reuse);
  // No test allows for a setting that the test labels picked.
  if (!pairs.front().first->competes()) {
    test.p.reset();
  }
  return test;
}

const Line* Findings::baseline_for(const Line& line) const {
  const Line* found = nullptr;
  for (const Line& other : lines_) {
    if (other.name == design().presentation.baseline &&
        (found == nullptr || other.graph == line.graph)) {
      found = &other;
    }
  }
  return found;
}

void Findings::add_effects(Panel& panel) const {
  for (const Comparison& comparison : comparisons_of(design().presentation, lines_)) {
    for (const DataSpec& data : design().data) {
      if (std::ranges::any_of(comparison.pairs, [&](const auto& pair) {
            return rows(*pair.first, data, panel).empty() ||
                   rows(*pair.second, data, panel).empty();
          })) {
        continue;
      }
      const bool at_limit = std::ranges::any_of(comparison.pairs, [&](const auto& pair) {
        return any_at_limit(rows(*pair.first, data, panel)) ||
               any_at_limit(rows(*pair.second, data, panel));
      });
      const PairedTest test = compare(comparison.pairs, data, panel);
      panel.effects.push_back({comparison.name, data.name, comparison.graph, panel.learner_name,
                               plan_.amounts[panel.amount], test.mean, test.margin, test.count,
                               at_limit, plan_.variations[panel.variation], test.p});
    }
  }
}

}  // namespace gramsmith::detail
