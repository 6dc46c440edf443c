#include <iomanip>

#include <gramsmith/experiments/reports/compose.hpp>

namespace gramsmith::detail {
namespace {

std::string titled(std::string_view what, const Panel& panel) {
  return concat(what, panel.title.empty() ? "" : concat(" (", panel.title, ')'));
}

void add_footnote(ReportTable& table, const std::string& footnote) {
  if (std::ranges::count(table.footnotes, footnote) == 0) {
    table.footnotes.push_back(footnote);
  }
}

/// The marks that go after a mean, each with its footnote.
std::string caveats(bool at_limit, std::size_t lost, ReportTable& table) {
  std::string marks;
  if (at_limit) {
    marks += " ‡";
    add_footnote(table, "‡ Includes solves that stopped at a limit.");
  }
  if (lost > 0) {
    marks += concat(" (", lost, " lost)");
    add_footnote(table,
                 "Lost trials have a variant that failed, was infeasible or was unbounded, and are "
                 "left out.");
  }
  return marks;
}

std::string mean_and_deviation(const Estimate& estimate) {
  return with_decimals(estimate.mean, 3) +
         (estimate.deviation ? concat(" ± ", with_decimals(*estimate.deviation, 3)) : "");
}

/// To three decimals, and never a negative zero.
double as_printed(double number) { return (std::round(1000 * number) / 1000) + 0.0; }

TableCell effect_cell(const Effect& effect, std::size_t trials, ReportTable& table) {
  const std::string marks = caveats(effect.at_limit, trials - effect.trials, table);
  if (effect.trials == 0) {
    return {"unknown" + marks};
  }
  const auto text = [](double number) {
    return concat(std::showpos, std::fixed, std::setprecision(3), as_printed(number));
  };
  const double margin = effect.margin.value_or(0.0);
  if (margin < 1e-12) {
    add_footnote(table, "A difference without an interval was the same in every trial.");
    return {text(effect.difference) + marks};
  }
  return {concat(text(effect.difference), " [", text(effect.difference - margin), ", ",
                 text(effect.difference + margin), ']', marks),
          std::abs(effect.difference) > margin};
}

void add_published(const Findings& findings, const Line& line, const Metric& metric,
                   ReportTable& table) {
  const auto published = line.method->published.find(std::string(metric.key));
  if (published == line.method->published.end() || line.kind == Line::Kind::mean) {
    return;
  }
  auto& row = add_named_row(table, line.graph, line.method->family + ", as published");
  for (const DataSpec& data : findings.design().data) {
    const auto found = published->second.find(data.name);
    row.push_back({found == published->second.end() ? "" : found->second});
  }
}

/// The highest mean, as it is printed, for each graph and data set. A picked line does not compete.
auto highest_means(const Findings& findings, const Panel& panel, const Metric& metric) {
  std::map<std::pair<std::string, const DataSpec*>, double> highest;
  for (const Line& line : findings.lines()) {
    for (const DataSpec& data : findings.design().data) {
      const Estimate estimate = estimate_of(findings.series(line, data, panel, metric));
      if (line.kind != Line::Kind::best && estimate.count > 0) {
        double& best = highest.try_emplace({line.graph, &data}, -1.0).first->second;
        best = std::max(best, as_printed(estimate.mean));
      }
    }
  }
  return highest;
}

void add_counts(const Findings& findings, ReportTable& table) {
  const auto add = [&](const std::string& graph, const std::string& name, const Line& line,
                       const auto& count) {
    auto& row = add_named_row(table, graph, name);
    for (const DataSpec& data : findings.design().data) {
      row.push_back({line.cells.contains(&data) ? concat(count(line.cells.at(&data))) : ""});
    }
  };
  for (const Line& line : findings.lines()) {
    if (line.kind == Line::Kind::best) {
      add(line.graph, "Settings of " + line.method->family, line,
          [](const auto& cells) { return cells.size(); });
      add_footnote(table, "† Picked with the true labels, by accuracy, so no user would reach it.");
    }
  }
  add("", findings.design().clusters() ? "Trials" : "Splits", findings.lines().front(),
      [](const auto& cells) { return cells.front()->trials; });
}

}  // namespace

std::string with_decimals(double number, int decimals) {
  return concat(std::fixed, std::setprecision(decimals), number);
}

ReportTable table_by_data(const Findings& findings, std::string caption) {
  ReportTable table{std::move(caption),
                    findings.has_several_graphs() ? Texts{"Graph", "Variant"} : Texts{"Variant"}};
  table.name_columns = table.header.size();
  std::ranges::transform(findings.design().data, std::back_inserter(table.header), &DataSpec::name);
  return table;
}

std::vector<TableCell>& add_named_row(ReportTable& table, const std::string& graph,
                                      const std::string& name) {
  auto& row = table.rows.emplace_back(table.name_columns, TableCell{graph});
  row.back().text = name;
  return row;
}

ReportTable score_table(const Findings& findings, const Panel& panel, const Metric& metric) {
  ReportTable table = table_by_data(
      findings, concat(titled(metric.title, panel), ": mean ± deviation, with the highest ",
                       findings.has_several_graphs() ? "of each graph " : "", "in bold"));
  auto highest = highest_means(findings, panel, metric);
  for (const Line& line : findings.lines()) {
    auto& row = add_named_row(table, line.graph, line.name);
    for (const DataSpec& data : findings.design().data) {
      const Estimate estimate = estimate_of(findings.series(line, data, panel, metric));
      const auto rows = findings.rows(line, data, panel);
      if (estimate.count == 0) {
        row.push_back({rows.empty() ? "" : rows.front()->status});
      } else {
        row.push_back({mean_and_deviation(estimate) +
                           caveats(any_at_limit(rows),
                                   std::ranges::count_if(
                                       rows, [](const Trial* one) { return !one->accuracy; }),
                                   table),
                       line.kind != Line::Kind::best &&
                           highest[{line.graph, &data}] == as_printed(estimate.mean)});
      }
    }
    add_published(findings, line, metric, table);
  }
  add_counts(findings, table);
  return table;
}

ReportTable picks_table(const Findings& findings, const Panel& panel) {
  ReportTable table{
      titled("The settings that the true labels picked", panel), {"Variant", "Data", "Setting"}, 3};
  for (const Line& line : findings.lines()) {
    for (const DataSpec& data : findings.design().data) {
      if (line.kind == Line::Kind::best) {
        table.rows.push_back({{findings.label(line.graph, line.method->family)},
                              {data.name},
                              {findings.cells(line, data, panel).front()->method->setting}});
      }
    }
  }
  return table;
}

ReportTable effect_table(const Findings& findings, const Panel& panel) {
  const auto& baseline = findings.design().presentation.baseline;
  ReportTable table = table_by_data(
      findings,
      concat(titled(concat("Difference in accuracy", baseline ? concat(" from ", *baseline) : ""),
                    panel),
             ", paired by trial, with its 95% interval; in bold if that excludes zero"));
  table.header[table.name_columns - 1] = baseline ? "Variant" : "Effect";
  const Effect* last = nullptr;
  for (const Effect& effect : panel.effects) {
    if (last == nullptr || last->name != effect.name || last->graph != effect.graph) {
      add_named_row(table, effect.graph, effect.name).resize(table.header.size());
    }
    last = &effect;
    const auto& data = findings.design().data;
    const auto own = std::ranges::find(data, effect.dataset, &DataSpec::name);
    const TableCell cell = effect_cell(effect, findings.trials_on(*own), table);
    table.rows.back()[table.name_columns + (own - data.begin())] = cell;
  }
  add_counts(findings, table);
  return table;
}

}  // namespace gramsmith::detail
