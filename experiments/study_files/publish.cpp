#include <set>

#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/reports/compose.hpp>
#include <gramsmith/experiments/study_files/results_folder.hpp>
#include <gramsmith/experiments/study_files/row_formats.hpp>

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
std::optional<std::string> write_figure(const Path& folder, Figure& figure) {
  const std::string stem = folder / "figures" / figure.name;
  try {
    std::filesystem::create_directories(folder / "figures");
    write_bytes(stem + ".gp", script_of(figure.plot));
    auto svg = draw(figure.plot, "svg");
    const auto pdf = draw(figure.plot, "pdf");
    if (!svg || !pdf) {
      return "gnuplot is not installed, so the figures have only their scripts; install it and run "
             "the study again";
    }
    write_bytes(stem + ".svg", *svg);
    write_bytes(stem + ".pdf", *pdf);
    figure.svg = std::move(svg);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return std::nullopt;
}

/// An earlier run may have drawn figures that this one does not.
void remove_figures(const Path& folder, std::size_t data_sets) {
  Texts names{"accuracy", "effects"};
  for (std::size_t number = 1; number <= data_sets; ++number) {
    names.insert(names.end(), {concat("convergence-", number), concat("graphs-", number)});
  }
  for (const std::string& name : names) {
    for (const char* extension : {".gp", ".svg", ".pdf"}) {
      std::error_code ignored;
      std::filesystem::remove(folder / "figures" / (name + extension), ignored);
    }
  }
}

void write_figures(const Path& folder, Document& document, Texts& warnings) {
  for (Section& section : document) {
    for (Figure& figure : section.figures) {
      if (const auto warning = write_figure(folder, figure);
          warning && std::ranges::count(warnings, *warning) == 0) {
        warnings.push_back(*warning);
        document.front().paragraphs.push_back(concat("Warning: ", *warning, '.'));
      }
    }
  }
}

void write_pages(const Path& folder, const Document& document) {
  write_bytes(folder / "summary.md", to_markdown(document));
  write_bytes(folder / "summary.tex", to_latex(document));
  write_bytes(folder / "report.html", to_html(document));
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

StudyResult publish(const StudyPlan& plan, const std::vector<Record>& records, const Json& runs,
                    std::optional<ResultsFolder>& folder) {
  const Findings findings(plan, records);
  StudyResult result{.finished = true};
  for (const Record& record : records) {
    std::ranges::copy(record.rows, std::back_inserter(result.trials));
  }
  for (const Panel& panel : findings.panels()) {
    std::ranges::copy(panel.effects, std::back_inserter(result.effects));
  }
  std::erase_if(result.effects, [](const Effect& effect) { return effect.trials == 0; });
  result.warnings = warnings_of(result.trials);
  std::ranges::copy(plan.warnings, std::back_inserter(result.warnings));
  Document document = compose_report(findings, result.warnings, builds_of(runs));
  result.summary = to_markdown(document);
  if (!folder) {
    return result;
  }
  const Path& path = folder->path();
  write_file(path / "trials.csv",
             [&](std::ostream& stream) { write_trials(stream, result.trials); });
  write_file(path / "effects.csv",
             [&](std::ostream& stream) { write_effects(stream, result.effects); });
  if (!plan.design.clusters()) {
    write_file(path / "splits.csv", [&](std::ostream& stream) { write_splits(stream, plan); });
  }
  remove_figures(path, plan.design.data.size());
  // The figures may take what is left of the disk, so all else is written first.
  write_pages(path, document);
  folder->write_manifest(true);
  write_figures(path, document, result.warnings);
  try {
    write_pages(path, document);
  } catch (const std::runtime_error& error) {
    result.warnings.push_back(concat("the report lacks its figures: ", error.what()));
  }
  return result;
}

}  // namespace gramsmith::detail
