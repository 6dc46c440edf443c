#include <gramsmith/experiments/reports/compose.hpp>
#include <gramsmith/experiments/reports/ranking.hpp>

namespace gramsmith::detail {
namespace {

std::string mean_and_deviation(const Estimate& estimate) {
  return with_decimals(estimate.mean, 3) +
         (estimate.deviation ? concat(" ± ", with_decimals(*estimate.deviation, 3)) : "");
}

void add_published(const Findings& findings, const Line& line, const Metric& metric,
                   ReportTable& table) {
  const auto published = line.method->published.find(std::string(metric.key));
  if (published == line.method->published.end() || line.is_mean ||
      (line.pick && line.pick != line.method->picks.front())) {
    return;
  }
  auto& row = add_named_row(table, line.graph, line.method->family + ", as published");
  for (const DataSpec& data : findings.design().data) {
    const auto found = published->second.find(data.name);
    row.push_back({found == published->second.end() ? "" : found->second});
  }
  row.resize(table.header.size());
}

/// One panel's scores on one data set, by the places of their lines.
struct ScoreColumn {
  std::vector<Estimate> estimates{};
  const Line* best = nullptr;
  double highest = -1.0;
  /// 1 if it is significantly better than the reference, and −1 if it is worse.
  std::map<const Line*, int> verdicts{};
};

/// The reference is the baseline or else the best line. That could have been any other, so the
/// correction then counts all pairs.
void add_verdicts(const Findings& findings, const DataSpec& data, const Panel& panel,
                  const Metric& metric, ScoreColumn& column) {
  const bool has_baseline = findings.design().presentation.baseline.has_value();
  std::vector<std::pair<const Line*, int>> signs;
  std::vector<double> p;
  for (const Line& line : findings.lines()) {
    const Line* reference = has_baseline ? findings.baseline_for(line) : column.best;
    if (reference == nullptr || reference == &line) {
      continue;
    }
    if (const PairedTest test = findings.compare({{&line, reference}}, data, panel, metric);
        test.p) {
      signs.emplace_back(&line, test.mean > 0.0 ? 1 : -1);
      p.push_back(*test.p);
    }
  }
  const std::vector<double> corrected = holm(p, has_baseline ? 0 : p.size() * (p.size() + 1) / 2);
  for (std::size_t test = 0; test < p.size(); ++test) {
    column.verdicts[signs[test].first] =
        corrected[test] < significance_level ? signs[test].second : 0;
  }
}

ScoreColumn column_of(const Findings& findings, const DataSpec& data, const Panel& panel,
                      const Metric& metric) {
  ScoreColumn column;
  for (const Line& line : findings.lines()) {
    const Estimate& estimate =
        column.estimates.emplace_back(estimate_of(findings.series(line, data, panel, metric)));
    if (const double merit = merit_of(findings.rows(line, data, panel), metric);
        line.competes() && estimate.count > 0 && merit > column.highest) {
      column.best = &line;
      column.highest = merit;
    }
  }
  add_verdicts(findings, data, panel, metric, column);
  return column;
}

std::string mark_of_verdict(int verdict) {
  if (verdict == 0) {
    return "";
  }
  return verdict > 0 ? " ↑" : " ↓";
}

/// Over the trials of all data sets, if each has some.
std::string mean_total_seconds(const Findings& findings, const Line& line, const Panel& panel) {
  Series means;
  for (const DataSpec& data : findings.design().data) {
    const Estimate estimate =
        estimate_of(findings.series(line, data, panel, {"", "", &Trial::total_seconds}));
    if (estimate.count == 0) {
      return "";
    }
    means.emplace_back(estimate.mean);
  }
  const double seconds = estimate_of(means).mean;
  return with_decimals(seconds, seconds < 1.0 ? 3 : 1);
}

class ScoreTable {
 public:
  ScoreTable(const Findings& findings, const Metric& metric)
      : findings_(findings),
        metric_(metric),
        table_(table_by_data(findings, concat(titled(metric.title, findings),
                                              ": mean ± deviation, with the best in bold"))),
        has_ranks_(findings.design().data.size() > 1) {
    if (has_ranks_) {
      table_.header.emplace_back("Mean rank");
    }
    table_.header.emplace_back("Time (s)");
  }

  ReportTable build() && {
    for (const Panel& panel : findings_.panels()) {
      add_panel(panel);
    }
    add_counts(findings_, table_);
    if (is_tested_) {
      table_.footnotes.insert(table_.footnotes.begin(), explain_marks());
    }
    return std::move(table_);
  }

 private:
  [[nodiscard]] std::string explain_marks() const {
    const auto& baseline = findings_.design().presentation.baseline;
    return concat(baseline ? concat("↑ and ↓: significantly better and worse than ", *baseline)
                           : "↓: significantly worse than the best",
                  ", at 5% with Holm's correction. A score has a paired t-test that allows for the "
                  "trials' overlap",
                  has_ranks_ ? ", and a rank has Friedman's and Wilcoxon's tests." : ".");
  }

  TableCell score_cell(const Line& line, const Estimate& estimate, ScoreColumn& column,
                       const std::vector<const Trial*>& rows) {
    if (estimate.count == 0) {
      return {rows.empty() ? "" : rows.front()->status};
    }
    is_tested_ = is_tested_ || column.verdicts.contains(&line);
    const auto lost = std::ranges::count_if(rows, [](const Trial* one) { return !one->accuracy; });
    return {mean_and_deviation(estimate) + mark_of_verdict(column.verdicts[&line]) +
                caveats(any_at_limit(rows), lost, table_),
            line.competes() && as_printed(merit_of(rows, metric_)) == as_printed(column.highest)};
  }

  TableCell rank_cell(const Line& line, const Ranking& ranking) {
    const std::optional<double> rank = ranking.mean_rank(line);
    if (!rank) {
      if (line.competes() && !ranking.lines().empty()) {
        add_footnote(table_,
                     "A variant is ranked only if it ran on every data set, and has some score.");
      }
      return {};
    }
    const Line& best = *ranking.lines().front();
    const Line* baseline = findings_.baseline_for(line);
    const int verdict = ranking.verdict(line, baseline != nullptr ? *baseline : best);
    is_tested_ = is_tested_ || verdict != 0;
    return {with_decimals(*rank, 2) + mark_of_verdict(verdict), rank == ranking.mean_rank(best)};
  }

  void add_panel(const Panel& panel) {
    begin_panel(findings_, panel, table_);
    const std::deque<DataSpec>& data = findings_.design().data;
    std::vector<ScoreColumn> columns(data.size());
    std::ranges::transform(data, columns.begin(), [&](const DataSpec& one) {
      return column_of(findings_, one, panel, metric_);
    });
    const Ranking ranking(findings_, panel, metric_);
    for (std::size_t place = 0; place < findings_.lines().size(); ++place) {
      const Line& line = findings_.lines()[place];
      auto& row = add_named_row(table_, line.graph, line.name);
      for (std::size_t set = 0; set < data.size(); ++set) {
        row.push_back(score_cell(line, columns[set].estimates[place], columns[set],
                                 findings_.rows(line, data[set], panel)));
      }
      if (has_ranks_) {
        row.push_back(rank_cell(line, ranking));
      }
      row.push_back({mean_total_seconds(findings_, line, panel)});
      add_published(findings_, line, metric_, table_);
    }
  }

  const Findings& findings_;
  const Metric& metric_;
  ReportTable table_;
  bool has_ranks_;
  bool is_tested_ = false;
};

}  // namespace

ReportTable score_table(const Findings& findings, const Metric& metric) {
  return ScoreTable(findings, metric).build();
}

}  // namespace gramsmith::detail
