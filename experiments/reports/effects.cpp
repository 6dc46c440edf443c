// The members of `Findings` that compare lines on one data set.
#include <gramsmith/experiments/reports/findings.hpp>
#include <gramsmith/experiments/trials/splits.hpp>

namespace gramsmith::detail {
namespace {

/// A trial that either side lacks is lost, since a mean over fewer pairs would be another effect.
void add_difference(const Series& left, const Series& right, double weight, Series& sums) {
  sums.resize(std::min({sums.size(), left.size(), right.size()}));
  for (std::size_t trial = 0; trial < sums.size(); ++trial) {
    const auto [sum, a, b] = std::tuple(sums[trial], left[trial], right[trial]);
    sums[trial] = sum && a && b ? std::optional(*sum + (weight * (*a - *b))) : std::nullopt;
  }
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
