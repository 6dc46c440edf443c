#include <gramsmith/experiments/reports/compose.hpp>
#include <gramsmith/experiments/reports/pictures.hpp>

namespace gramsmith::detail {
namespace {

/// Beyond this many rows in all its charts, a figure is too large to read.
constexpr std::size_t most_figure_rows = 1200;

bool fits_figure(const Findings& findings) {
  return findings.lines().size() * findings.design().data.size() * findings.panels().size() <=
         most_figure_rows;
}

std::string describe_protocol(const Design& design) {
  const Protocol& protocol = design.protocol;
  if (design.clusters()) {
    return concat("A trial clusters each graph with ", protocol.restarts,
                  protocol.restarts == 1 ? " start" : " starts",
                  " of k-means, from a seed that all variants share. So deviations and intervals "
                  "cover k-means, not other data.");
  }
  return "A trial labels a random part of each class, the same for all variants, and scores the "
         "rest. "
         "So deviations and intervals cover the splits, not other data.";
}

std::vector<Metric> metrics_shown(const Design& design) {
  const Texts& asked = design.presentation.metrics;
  if (asked.empty()) {
    return {all_metrics.begin(), all_metrics.begin() + (design.clusters() ? 2 : 1)};
  }
  std::vector<Metric> metrics;
  std::ranges::copy_if(all_metrics, std::back_inserter(metrics), [&](const Metric& metric) {
    return std::ranges::count(asked, metric.key) > 0;
  });
  return metrics;
}

Section scores_section(const Findings& findings) {
  Section section{"Scores", {describe_protocol(findings.design())}};
  for (const Panel& panel : findings.panels()) {
    for (const Metric& metric : metrics_shown(findings.design())) {
      section.tables.push_back(score_table(findings, panel, metric));
    }
  }
  if (fits_figure(findings)) {
    section.figures.push_back({"accuracy",
                               "Accuracy: each trial as a dot, with the mean and the deviation",
                               accuracy_plot(findings)});
  } else {
    section.paragraphs.emplace_back("The study has too many variants for a figure.");
  }
  return section;
}

Section effects_section(const Findings& findings) {
  Section section{"Effects"};
  for (const Panel& panel : findings.panels()) {
    if (!panel.effects.empty()) {
      section.tables.push_back(effect_table(findings, panel));
    }
  }
  if (!section.tables.empty() && fits_figure(findings)) {
    section.figures.push_back(
        {"effects", "Differences in accuracy, with their 95% intervals", effect_plot(findings)});
  }
  return section;
}

Section solves_section(const Findings& findings) {
  Section section{"Solves", {}, solve_tables(findings)};
  for (const Panel& panel : findings.panels()) {
    section.tables.push_back(picks_table(findings, panel));
  }
  section.tables.push_back(remarks_table(findings));
  std::size_t number = 0;
  for (const DataSpec& data : findings.design().data) {
    ++number;
    if (auto plot = findings.design().presentation.curves ? convergence_plot(findings, data)
                                                          : std::nullopt) {
      section.figures.push_back(
          {concat("convergence-", number),
           concat("Convergence on ", data.name, "; a variant that takes one step has no curve"),
           std::move(*plot)});
    }
  }
  return section;
}

void add_pictures(const Findings& findings, const DataSpec& data, Section& section) {
  std::vector<Picture> pictures;
  for (const Cell& cell : findings.plan().cells) {
    const std::vector<double>& values = findings.first_record(cell).picture;
    if (&findings.plan().data_of(cell) == &data && values.size() == data.points() * data.points()) {
      pictures.push_back(
          {findings.label(findings.plan().inputs[cell.input].graph, cell.method->name()),
           arma::mat(values.data(), data.points(), data.points()), true});
    }
  }
  if (pictures.empty()) {
    return;
  }
  if (!data.clean.is_empty()) {
    ReportTable table{
        concat(data.name, ": the relative distance to the clean graph, after the best scaling"),
        {"Variant", "Distance", "Rank", "Negative eigenvalues"}};
    for (const Picture& picture : pictures) {
      const Recovery recovery = compare_with_clean(picture.graph, data.clean);
      table.rows.push_back({{picture.title},
                            {with_decimals(recovery.error, 3)},
                            {concat(recovery.rank)},
                            {concat(recovery.negative_eigenvalues)}});
    }
    section.tables.push_back(std::move(table));
    pictures.insert(pictures.begin(), {"Clean", data.clean});
  }
  section.figures.push_back(
      {concat("graphs-", section.figures.size() + 1),
       concat(data.name, ": the graphs, with black for zero, and their spectra"),
       picture_plot(pictures)});
}

Section sources_section(const Findings& findings, const Texts& builds) {
  Section section{"Data and software"};
  for (const DataSpec& data : findings.design().data) {
    std::string text =
        concat(data.name, ": ", data.points(), " points in ", data.classes(), " classes.",
               data.credit.empty() ? "" : concat(' ', data.credit, '.'));
    const arma::uword unknown = data.points() - arma::accu(data.class_sizes());
    text += unknown > 0
                ? concat(' ', unknown, " of the points have no true class, and are not scored.")
                : "";
    for (const std::string& note : data.notes()) {
      text += concat(" Note: ", note, '.');
    }
    section.paragraphs.push_back(text);
  }
  section.paragraphs.insert(section.paragraphs.end(), builds.begin(), builds.end());
  return section;
}

}  // namespace

Document compose_report(const Findings& findings, const Texts& warnings, const Texts& builds) {
  const Design& design = findings.design();
  Document document{{design.presentation.title, design.presentation.notes}};
  for (const std::string& warning : warnings) {
    document.front().paragraphs.push_back(concat("Warning: ", warning, '.'));
  }
  Section graphs{"Graphs"};
  for (const DataSpec& data : design.data) {
    add_pictures(findings, data, graphs);
  }
  for (Section section :
       {graphs, scores_section(findings), effects_section(findings), solves_section(findings)}) {
    std::erase_if(section.tables, [](const ReportTable& table) { return table.rows.empty(); });
    if (!section.tables.empty() || !section.figures.empty()) {
      document.push_back(std::move(section));
    }
  }
  document.push_back(sources_section(findings, builds));
  return document;
}

}  // namespace gramsmith::detail
