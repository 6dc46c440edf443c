#include <iomanip>

#include <gramsmith/experiments/reports/compose.hpp>

namespace gramsmith::detail {
namespace {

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
          effect.p.value_or(1.0) < significance_level};
}

/// The most frequent, with its count if the trials differ.
std::string describe_picks(const std::vector<const Cell*>& cells) {
  const auto count_of_cell = [&](const Cell* cell) { return std::ranges::count(cells, cell); };
  const Cell* usual = *std::ranges::max_element(cells, {}, count_of_cell);
  return count_of_cell(usual) == std::ssize(cells)
             ? usual->method->setting
             : concat(usual->method->setting, " in ", count_of_cell(usual), " of ", cells.size(),
                      " trials");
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

void add_footnote(ReportTable& table, const std::string& footnote) {
  if (std::ranges::count(table.footnotes, footnote) == 0) {
    table.footnotes.push_back(footnote);
  }
}

std::string caveats(bool at_limit, std::size_t lost, ReportTable& table) {
  std::string marks;
  if (at_limit) {
    marks += " ‡";
    add_footnote(table, "‡ Includes solves that stopped at a limit.");
  }
  if (lost > 0) {
    marks += concat(" (", lost, " lost)");
    add_footnote(table,
                 "Lost trials have a variant that failed, was infeasible or was unbounded. They "
                 "are left out of the means, but count as 0 for the best and the ranks.");
  }
  return marks;
}

double as_printed(double number) { return (std::round(1000 * number) / 1000) + 0.0; }

std::string titled(std::string_view what, const Findings& findings) {
  const std::string& title = findings.panels().front().title;
  return concat(what,
                findings.panels().size() > 1 || title.empty() ? "" : concat(" (", title, ')'));
}

void begin_panel(const Findings& findings, const Panel& panel, ReportTable& table) {
  if (findings.panels().size() > 1) {
    table.rows.push_back({{panel.title}});
  }
}

void add_counts(const Findings& findings, ReportTable& table) {
  const auto add = [&](const std::string& graph, const std::string& name, const auto& count) {
    auto& row = add_named_row(table, graph, name);
    for (const DataSpec& data : findings.design().data) {
      row.push_back({concat(count(data))});
    }
    row.resize(table.header.size());
  };
  table.summary_rows = 1;
  for (const Line& line : findings.lines()) {
    if (line.pick && line.pick == line.method->picks.front()) {
      add(line.graph, "Settings of " + line.method->family,
          [&](const DataSpec& data) { return line.cells.at({&data, 0}).size(); });
      ++table.summary_rows;
    }
    if (!line.competes()) {
      add_footnote(table, "† Picked with the true labels, by accuracy, so no user would reach it.");
    }
  }
  add("", findings.design().clusters() ? "Trials" : "Splits",
      [&](const DataSpec& data) { return findings.trials_on(data); });
}

ReportTable picks_table(const Findings& findings) {
  ReportTable table{
      titled("The settings that were picked", findings), {"Variant", "Data", "Setting"}, 3};
  if (std::ranges::none_of(findings.lines(),
                           [](const Line& line) { return line.pick.has_value(); })) {
    return table;
  }
  for (const Panel& panel : findings.panels()) {
    begin_panel(findings, panel, table);
    for (const Line& line : findings.lines()) {
      for (const DataSpec& data : findings.design().data) {
        if (line.pick) {
          table.rows.push_back({{findings.label(line.graph, line.name)},
                                {data.name},
                                {describe_picks(findings.picked(line, data, panel))}});
        }
      }
    }
  }
  return table;
}

ReportTable effect_table(const Findings& findings) {
  const auto& baseline = findings.design().presentation.baseline;
  const bool is_tested = std::ranges::any_of(findings.panels(), [](const Panel& panel) {
    return std::ranges::any_of(panel.effects, [](const Effect& one) { return one.p.has_value(); });
  });
  ReportTable table = table_by_data(
      findings,
      concat(titled(concat("Difference in accuracy", baseline ? concat(" from ", *baseline) : ""),
                    findings),
             ", paired by trial, with its 95% interval",
             is_tested ? "; in bold if it is significant on its own" : ""));
  table.header[table.name_columns - 1] = baseline ? "Variant" : "Effect";
  const auto& data = findings.design().data;
  for (const Panel& panel : findings.panels()) {
    begin_panel(findings, panel, table);
    const Effect* last = nullptr;
    for (const Effect& effect : panel.effects) {
      if (last == nullptr || last->name != effect.name || last->graph != effect.graph) {
        add_named_row(table, effect.graph, effect.name).resize(table.header.size());
      }
      last = &effect;
      const auto own = std::ranges::find(data, effect.dataset, &DataSpec::name);
      const TableCell cell = effect_cell(effect, findings.trials_on(*own), table);
      table.rows.back()[table.name_columns + (own - data.begin())] = cell;
    }
  }
  add_counts(findings, table);
  return table;
}

}  // namespace gramsmith::detail
