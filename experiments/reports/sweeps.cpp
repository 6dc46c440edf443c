#include <gramsmith/experiments/reports/sweeps.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t most_charts = 48;
constexpr std::size_t most_cells_across = 20;

/// The values that the study itself sweeps, for all methods.
Swept swept_by_panel(const StudyPlan& plan, const Panel& panel) {
  Swept swept;
  for (const VariationKind& kind : variation_kinds) {
    if ((plan.design.protocol.vary.*kind.amounts).size() > 1) {
      swept.emplace_back(title_of(kind), concat(kind.in(plan.variations[panel.variation])));
    }
  }
  if (const auto& amounts = plan.design.protocol.labels; plan.amounts.size() > 1) {
    const double amount = amounts[panel.amount];
    const bool is_mixed = std::ranges::min(amounts) < 1.0 && std::ranges::max(amounts) >= 1.0;
    const char* unit = amount < 1.0 ? "share labelled" : "labels in each class";
    swept.emplace_back(is_mixed ? "labels" : unit,
                       is_mixed && amount < 1.0 ? concat(100 * amount, '%') : concat(amount));
  }
  return swept;
}

/// Sorts scores into figures by the names of their first two swept values.
class SweepCollector {
 public:
  explicit SweepCollector(const Findings& findings)
      : findings_(findings), metric_(findings.metrics().front()) {
    for (const DataSpec& data : findings.design().data) {
      for (const Panel& panel : findings.panels()) {
        add_lines(data, panel);
      }
    }
    for (const Cell& cell : findings.plan().cells) {
      add_cell(cell);
    }
    if (swept_by_panel(findings.plan(), findings.panels().front()).empty()) {
      add_levels();
    }
  }

  [[nodiscard]] const std::vector<SweepFigure>& figures() const { return figures_; }

 private:
  [[nodiscard]] std::string chart_of(const DataSpec& data, const Panel& panel) const {
    const std::vector<NamedSettings>& learners = findings_.design().learners;
    return learners.size() > 1 ? concat(data.name, ", ", learners[panel.learner].name) : data.name;
  }

  static void put(SweepFigure& figure, const std::string& chart, const std::string& variant,
                  const std::vector<std::size_t>& places, const Estimate& estimate) {
    const auto found = std::ranges::find_if(figure.parts, [&](const SweptScores& part) {
      return part.chart == chart && part.variant == variant;
    });
    if (estimate.count > 0) {
      (found == figure.parts.end() ? figure.parts.emplace_back(SweptScores{chart, variant})
                                   : *found)
          .scores[places] = estimate;
    }
  }

  void add(const Swept& swept, std::string chart, const std::string& variant,
           const Series& series) {
    std::vector<SweepAxisValues> axes;
    for (const auto& [name, value] : swept) {
      if (axes.size() < 2) {
        axes.push_back({name});
      } else {
        chart += concat(", ", name, ' ', value);
      }
    }
    const auto found = std::ranges::find_if(figures_, [&](const SweepFigure& figure) {
      return std::ranges::equal(figure.axes, axes, {}, &SweepAxisValues::name,
                                &SweepAxisValues::name);
    });
    SweepFigure& figure = found == figures_.end()
                              ? figures_.emplace_back(SweepFigure{axes, std::string(metric_.title)})
                              : *found;
    std::vector<std::size_t> places;
    places.reserve(axes.size());
    for (SweepAxisValues& axis : figure.axes) {
      places.push_back(axis.place_of(swept[places.size()].second));
    }
    put(figure, chart, variant, places, estimate_of(series));
  }

  [[nodiscard]] const NamedSettings* swept_graph(const std::string& name) const {
    const std::vector<NamedSettings>& graphs = findings_.design().graphs;
    const auto found = std::ranges::find(graphs, name, &NamedSettings::name);
    return found == graphs.end() || found->swept.empty() ? nullptr : &*found;
  }

  [[nodiscard]] bool is_one_setting(const Line& line) const {
    return swept_graph(line.graph) != nullptr ||
           (!line.method->swept.empty() && line.method->picks.empty());
  }

  void add_lines(const DataSpec& data, const Panel& panel) {
    const Swept swept = swept_by_panel(findings_.plan(), panel);
    const bool all_fit = swept.size() == 1 && findings_.lines().size() <= most_curves;
    for (const Line& line : findings_.lines()) {
      if (!swept.empty() && (all_fit || !is_one_setting(line))) {
        add(swept, chart_of(data, panel), findings_.label(line.graph, line.name),
            findings_.series(line, data, panel, metric_));
      }
    }
  }

  void add_cell(const Cell& cell) {
    const StudyPlan& plan = findings_.plan();
    const MethodSpec& method = *cell.method;
    std::string graph = plan.inputs[cell.input].graph;
    Swept own = method.swept;
    if (const NamedSettings* swept = swept_graph(graph)) {
      own.insert(own.end(), swept->swept.begin(), swept->swept.end());
      graph = swept->family;
    }
    // The steps of an ablation's sweep have names of their own.
    const bool is_step = method.setting.empty() && !method.swept.empty();
    const std::string variant =
        findings_.label(graph, is_step ? "the whole method" : method.family);
    for (const Panel& panel : findings_.panels()) {
      if (!own.empty() && panel.variation == plan.sample_of(cell).variation) {
        Swept swept = own;
        std::ranges::move(swept_by_panel(plan, panel), std::back_inserter(swept));
        add(swept, chart_of(plan.data_of(cell), panel), variant,
            findings_.series(cell, panel, metric_));
      }
    }
  }

  /// The variants without a sweep are level lines beside the curves: all, or else the baseline.
  void add_levels() {
    std::vector<const Line*> levels;
    for (const Line& line : findings_.lines()) {
      if (line.method->swept.empty() && swept_graph(line.graph) == nullptr) {
        levels.push_back(&line);
      }
    }
    for (SweepFigure& figure : figures_) {
      const bool all_fit =
          figure.names(&SweptScores::variant).size() + levels.size() <= most_curves;
      for (const Line* line : levels) {
        if (figure.axes.size() == 1 && (all_fit || findings_.baseline_for(*line) == line)) {
          add_level(*line, figure);
        }
      }
    }
  }

  void add_level(const Line& line, SweepFigure& figure) const {
    for (const DataSpec& data : findings_.design().data) {
      for (const Panel& panel : findings_.panels()) {
        put(figure, chart_of(data, panel), findings_.label(line.graph, line.name), {},
            estimate_of(findings_.series(line, data, panel, metric_)));
      }
    }
  }

  const Findings& findings_;
  Metric metric_;
  std::vector<SweepFigure> figures_;
};

bool is_legible(const SweepFigure& figure) {
  const std::size_t values = figure.axes.front().values.size();
  if (figure.parts.empty() || values < 2) {
    return false;
  }
  if (figure.axes.size() == 1) {
    return figure.names(&SweptScores::chart).size() <= most_charts &&
           figure.names(&SweptScores::variant).size() <= most_curves;
  }
  return figure.parts.size() <= most_charts &&
         std::max(values, figure.axes.back().values.size()) <= most_cells_across;
}

}  // namespace

std::size_t SweepAxisValues::place_of(const std::string& value) {
  const auto place = static_cast<std::size_t>(std::ranges::find(values, value) - values.begin());
  if (place == values.size()) {
    values.push_back(value);
  }
  return place;
}

Texts SweepFigure::names(std::string SweptScores::* member) const {
  SweepAxisValues seen;
  for (const SweptScores& part : parts) {
    seen.place_of(part.*member);
  }
  return seen.values;
}

std::vector<Figure> sweep_figures(const Findings& findings) {
  std::vector<Figure> figures;
  std::size_t curves = 0;
  std::size_t maps = 0;
  const SweepCollector collector(findings);
  for (const SweepFigure& figure : collector.figures()) {
    if (!is_legible(figure)) {
      continue;
    }
    const std::string subject = concat(figure.metric, " by ", figure.axes.front().name);
    if (figure.axes.size() == 1) {
      figures.push_back({concat("curves-", ++curves),
                         subject + ": the mean, in a band of one deviation", curve_plot(figure)});
    } else {
      figures.push_back({concat("heat-map-", ++maps),
                         concat(subject, " and ", figure.axes.back().name,
                                ": the mean in percent, and darker where it is higher"),
                         heat_map_plot(figure)});
    }
  }
  return figures;
}

}  // namespace gramsmith::detail
