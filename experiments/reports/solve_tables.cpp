#include <iomanip>
#include <set>

#include <gramsmith/experiments/reports/compose.hpp>

namespace gramsmith::detail {
namespace {

using SolveRows = std::vector<const Trial*>;

/// One learner's rows describe the solves of all.
SolveRows solve_rows(const Findings& findings, const Line& line, const DataSpec& data) {
  SolveRows rows;
  for (const Panel& panel : findings.panels()) {
    if (panel.learner == 0) {
      std::ranges::copy_if(findings.rows(line, data, panel), std::back_inserter(rows),
                           [](const Trial* row) { return row->status != "failed"; });
    }
  }
  return rows;
}

std::string range_of(const SolveRows& rows, std::optional<std::size_t> Trial::* member) {
  std::set<std::size_t> values;
  for (const Trial* row : rows) {
    if (const auto value = row->*member) {
      values.insert(*value);
    }
  }
  if (values.empty()) {
    return "";
  }
  return values.size() == 1 ? concat(*values.begin())
                            : concat(*values.begin(), "–", *values.rbegin());
}

std::string mean_seconds(const SolveRows& rows) {
  Series seconds(rows.size());
  std::ranges::transform(rows, seconds.begin(), [](const Trial* row) {
    return row->iterations ? std::optional(row->solve_seconds) : std::nullopt;
  });
  const Estimate estimate = estimate_of(seconds);
  return estimate.count == 0 ? "" : with_decimals(estimate.mean, estimate.mean < 1.0 ? 3 : 1);
}

std::string worst_violation(const SolveRows& rows, const std::string& set) {
  double worst = -1.0;
  for (const Trial* row : rows) {
    worst = row->violations.contains(set) ? std::max(worst, row->violations.at(set)) : worst;
  }
  if (worst < 0.0) {
    return "";
  }
  return worst < 1e-12 ? "0" : concat(std::scientific, std::setprecision(1), worst);
}

ReportTable table_of_one(const Findings& findings, const DataSpec& data) {
  std::set<std::string> sets;
  for (const Line& line : findings.lines()) {
    for (const Trial* row : solve_rows(findings, line, data)) {
      for (const auto& [set, violation] : row->violations) {
        sets.insert(set);
      }
    }
  }
  ReportTable table = table_by_data(findings,
                                    "Rank, cost of a solve on one thread, and the graph's largest "
                                    "relative distance from each set");
  table.header.pop_back();
  table.header.insert(table.header.end(), {"Rank", "Iterations", "Seconds"});
  table.header.insert(table.header.end(), sets.begin(), sets.end());
  for (const Line& line : findings.lines()) {
    if (line.method->outside) {
      continue;
    }
    const SolveRows rows = solve_rows(findings, line, data);
    auto& row = add_named_row(table, line.graph, line.name);
    row.insert(row.end(), {{range_of(rows, &Trial::rank)},
                           {range_of(rows, &Trial::iterations)},
                           {mean_seconds(rows)}});
    for (const std::string& set : sets) {
      row.push_back({worst_violation(rows, set)});
    }
  }
  return table;
}

}  // namespace

ReportTable remarks_table(const Findings& findings) {
  ReportTable table{
      "Remarks: the first message of each variant", {"Variant", "Data", "Message"}, 3};
  for (const Line& line : findings.lines()) {
    for (const DataSpec& data : findings.design().data) {
      SolveRows rows;
      for (const Panel& panel : findings.panels()) {
        std::ranges::copy(findings.rows(line, data, panel), std::back_inserter(rows));
      }
      // A failure says more than a warning.
      std::ranges::stable_partition(rows, [](const Trial* row) { return !row->accuracy; });
      if (const auto first =
              std::ranges::find_if(rows, [](const Trial* row) { return !row->message.empty(); });
          first != rows.end()) {
        table.rows.push_back(
            {{findings.label(line.graph, line.name)}, {data.name}, {(*first)->message}});
      }
    }
  }
  return table;
}

std::vector<ReportTable> solve_tables(const Findings& findings) {
  if (findings.design().data.size() == 1) {
    return {table_of_one(findings, findings.design().data.front())};
  }
  const auto table_of = [&](std::string caption, const auto& describe) {
    ReportTable table = table_by_data(findings, std::move(caption));
    for (const Line& line : findings.lines()) {
      auto& row = add_named_row(table, line.graph, line.name);
      for (const DataSpec& data : findings.design().data) {
        row.push_back({describe(solve_rows(findings, line, data))});
      }
      if (std::all_of(row.begin() + static_cast<std::ptrdiff_t>(table.name_columns), row.end(),
                      [](const TableCell& cell) { return cell.text.empty(); })) {
        table.rows.pop_back();
      }
    }
    return table;
  };
  return {table_of("Rank of the graph",
                   [](const SolveRows& rows) { return range_of(rows, &Trial::rank); }),
          table_of("Iterations of a solve",
                   [](const SolveRows& rows) { return range_of(rows, &Trial::iterations); }),
          table_of("Mean seconds of a solve on one thread", mean_seconds)};
}

}  // namespace gramsmith::detail
