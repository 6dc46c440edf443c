#include <regex>
#include <set>

#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/reports/compose.hpp>
#include <gramsmith/experiments/reports/ranking.hpp>
#include <gramsmith/experiments/results/publish.hpp>
#include <gramsmith/experiments/results/row_formats.hpp>

namespace gramsmith::detail {
namespace {

void write_bytes(const Path& path, const std::string& bytes) {
  write_file(path, [&](std::ostream& stream) { stream << bytes; });
}

/// One for each kind of bad news, with its first case.
Texts warnings_of(const std::vector<Trial>& trials) {
  Texts warnings;
  for (const std::string status :
       {"failed", "infeasible", "unbounded", "iteration-limit", "time-limit"}) {
    if (const auto first = std::ranges::find(trials, status, &Trial::status);
        first != trials.end()) {
      warnings.push_back(concat(std::ranges::count(trials, status, &Trial::status), " of ",
                                trials.size(), " rows have the status ", status, ", first ",
                                first->variant, " on ", first->dataset,
                                first->accuracy ? "" : concat(": ", first->message)));
    }
  }
  return warnings;
}

Texts builds_of(const Json& runs) {
  std::set<std::string> builds;
  for (const Json& run : runs) {
    builds.insert(concat("Gramsmith ", run.value("version", ""), ", commit ",
                         run.value("commit", "").substr(0, 12), ", with ", run.value("blas", ""),
                         '.'));
  }
  return {builds.begin(), builds.end()};
}

/// Returns a warning if gnuplot is missing, or the figure cannot be drawn or written.
std::optional<std::string> make_figure(const std::optional<Path>& folder, Figure& figure) {
  const std::string stem = folder.value_or("") / "figures" / figure.name;
  try {
    if (folder) {
      std::filesystem::create_directories(*folder / "figures");
      write_bytes(stem + ".gp", script_of(figure.plot));
    }
    auto svg = draw(figure.plot, "svg");
    if (!svg) {
      return concat("gnuplot is not installed, so ",
                    folder ? "the figures have only their scripts" : "there are no figures",
                    "; install it and run the study again");
    }
    if (folder) {
      write_bytes(stem + ".svg", *svg);
      write_bytes(stem + ".pdf", draw(figure.plot, "pdf").value_or(""));
    }
    figure.svg = std::move(svg);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return std::nullopt;
}

/// An earlier run may have drawn figures that this one does not.
void remove_figures(const Path& folder) {
  const std::regex ours(
      R"((accuracy|effects|(convergence|graphs|curves|heat-map|ranks)-\d+)\.(gp|svg|pdf))");
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(folder / "figures", ignored)) {
    if (std::regex_match(file.path().filename().string(), ours)) {
      std::filesystem::remove(file, ignored);
    }
  }
}

/// Returns the warnings, which the report gets too.
Texts make_figures(const std::optional<Path>& folder, Document& document) {
  Texts warnings;
  Texts& paragraphs = document.front().paragraphs;
  for (Section& section : document) {
    for (Figure& figure : section.figures) {
      const auto warning = figure.svg ? std::nullopt : make_figure(folder, figure);
      if (warning && std::ranges::count(paragraphs, concat("Warning: ", *warning, '.')) == 0) {
        warnings.push_back(*warning);
        paragraphs.push_back(concat("Warning: ", *warning, '.'));
      }
    }
  }
  return warnings;
}

void write_pages(const Path& folder, const Document& document) {
  write_bytes(folder / "summary.md", to_markdown(document));
  write_bytes(folder / "summary.tex", to_latex(document));
  write_bytes(folder / "report.html", to_html(document));
}

void write_tables(const Path& folder, const StudyPlan& plan, const Published& published) {
  const auto write = [&](const char* name, const RowTable& table) {
    write_file(folder / name, [&](std::ostream& stream) { write_csv(stream, table); });
  };
  const StudyResult& result = published.result;
  write("trials.csv", trials_table(result.trials));
  write("effects.csv", effects_table(result.effects));
  if (plan.design.data.size() > 1) {
    write("ranks.csv", ranks_table(result.ranks));
  }
  if (const RowTable splits = splits_table(plan); splits.rows > 0) {
    write("splits.csv", splits);
  }
  for (const char* extension : {"tex", "md", "html"}) {
    write_bytes(folder / concat("table.", extension), tables_as(published.tables, extension));
  }
}

}  // namespace

void check_presentation(const StudyPlan& plan) {
  const Presentation& presentation = plan.design.presentation;
  const std::vector<Line> lines = lines_of(plan);
  if (const auto& baseline = presentation.baseline;
      baseline && std::ranges::count(lines, *baseline, &Line::name) == 0) {
    reject(presentation.baseline_place, "the baseline ", excerpt(*baseline),
           " is not among the variants, such as ", excerpt(lines.front().name));
  }
  const auto metrics =
      std::span(all_metrics).first(plan.design.clusters() ? all_metrics.size() : 1);
  for (const std::string& metric : presentation.metrics) {
    if (std::ranges::count(metrics, metric, &Metric::key) == 0) {
      reject(presentation.metrics_place, "this study has no metric ", excerpt(metric),
             "; clustering has accuracy, nmi, purity and ari, and classification only accuracy");
    }
  }
}

std::string tables_as(const std::vector<ReportTable>& tables, std::string_view extension) {
  std::string text = extension == "html" ? "<meta charset=\"utf-8\">\n" : "";
  for (const ReportTable& table : tables) {
    if (extension == "html") {
      text += to_html(table);
    } else {
      text += extension == "tex" ? to_latex(table) : to_markdown(table);
    }
  }
  return text;
}

void draw_figures(Document& report) { make_figures(std::nullopt, report); }

Published publish(const StudyPlan& plan, const std::vector<Record>& records, const Json& runs,
                  std::optional<ResultsFolder>& folder) {
  const Findings findings(plan, records);
  Published published{{.finished = true}};
  StudyResult& result = published.result;
  for (const Record& record : records) {
    std::ranges::copy(record.rows, std::back_inserter(result.trials));
  }
  for (const Panel& panel : findings.panels()) {
    std::ranges::copy(panel.effects, std::back_inserter(result.effects));
    const Ranking ranking(findings, panel, findings.metrics().front());
    std::ranges::copy(ranking.comparisons(), std::back_inserter(result.ranks));
  }
  std::erase_if(result.effects, [](const Effect& effect) { return effect.trials == 0; });
  result.warnings = warnings_of(result.trials);
  std::ranges::copy(plan.warnings, std::back_inserter(result.warnings));
  Document& report = published.report = compose_report(findings, result.warnings, builds_of(runs));
  published.tables =
      std::ranges::find(report.begin() + 1, report.end(), scores_heading, &Section::heading)
          ->tables;
  result.summary = to_markdown(report);
  if (!folder) {
    return published;
  }
  const Path& path = folder->path();
  write_tables(path, plan, published);
  remove_figures(path);
  // The figures may take what is left of the disk, so all else is written first.
  write_pages(path, report);
  folder->write_manifest(true);
  std::ranges::move(make_figures(path, report), std::back_inserter(result.warnings));
  try {
    write_pages(path, report);
  } catch (const std::runtime_error& error) {
    result.warnings.push_back(concat("the report lacks its figures: ", error.what()));
  }
  return published;
}

}  // namespace gramsmith::detail
