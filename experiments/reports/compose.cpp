#include <iomanip>

#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/reports/compose.hpp>
#include <gramsmith/experiments/reports/pictures.hpp>
#include <gramsmith/experiments/reports/ranking.hpp>
#include <gramsmith/experiments/reports/sweeps.hpp>

namespace gramsmith::detail {
namespace {

/// Beyond this many rows in all its charts, a figure is too large to read.
constexpr std::size_t most_figure_rows = 1200;

bool fits_figure(const Findings& findings) {
  return findings.lines().size() * findings.design().data.size() * findings.panels().size() <=
         most_figure_rows;
}

std::string describe_variations(const StudyPlan& plan) {
  Texts amounts;
  for (const VariationKind& kind : variation_kinds) {
    SweepAxisValues seen;
    for (const Variation& variation : plan.variations) {
      if (variation.contains(std::string(kind.key))) {
        seen.place_of(concat(kind.in(variation)));
      }
    }
    if (!seen.values.empty()) {
      amounts.push_back(concat(title_of(kind), ' ', boost::algorithm::join(seen.values, " or ")));
    }
  }
  return amounts.empty() ? ""
                         : concat("Each trial has a random draw of the data, with ",
                                  boost::algorithm::join(amounts, ", "), ". ");
}

std::string describe_protocol(const StudyPlan& plan) {
  const Protocol& protocol = plan.design.protocol;
  const std::string draw =
      (plan.graph_to_vary
           ? "Features and distances were replaced by their graph, which every method gets. "
           : "") +
      describe_variations(plan);
  if (!plan.design.clusters()) {
    return draw +
           "A trial labels a random part of each class, and scores the rest. All variants meet the "
           "same trials.";
  }
  const bool has_all_points = std::ranges::any_of(
      plan.variations, [](const Variation& one) { return !varied::subsample.changes(one); });
  return concat(draw, "A graph is cut with ", protocol.restarts,
                protocol.restarts == 1 ? " start" : " starts",
                " of k-means. All variants meet the same trials.",
                has_all_points ? " Trials that have all points say nothing of other points, so "
                                 "their differences are never called significant."
                               : "");
}

Section scores_section(const Findings& findings) {
  Section section{std::string(scores_heading),
                  {describe_protocol(findings.plan())},
                  {},
                  sweep_figures(findings)};
  for (const Metric& metric : findings.metrics()) {
    section.tables.push_back(score_table(findings, metric));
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

Section ranks_section(const Findings& findings) {
  constexpr std::size_t most_ranked_lines = 40;
  constexpr std::size_t most_diagrams = 24;
  // Wilcoxon's least p-value on five data sets is 1/16.
  constexpr std::size_t fewest_for_significance = 6;
  const Metric metric = findings.metrics().front();
  const std::size_t data_sets = findings.design().data.size();
  Section section{"Ranks"};
  if (data_sets < fewest_for_significance) {
    section.paragraphs.push_back(concat("With fewer than ", fewest_for_significance,
                                        " data sets, no difference in rank can be significant."));
  }
  for (const Panel& panel : findings.panels()) {
    const Ranking ranking(findings, panel, metric);
    if (ranking.lines().empty() || ranking.lines().size() > most_ranked_lines ||
        section.figures.size() == most_diagrams) {
      continue;
    }
    const std::optional<double> friedman = ranking.friedman();
    section.figures.push_back(
        {concat("ranks-", section.figures.size() + 1),
         concat(metric.title, panel.title.empty() ? "" : concat(" (", panel.title, ')'),
                ": mean ranks on ", data_sets,
                " data sets. A bar joins variants that do not differ significantly",
                friedman ? concat(". Friedman's test gives p = ", std::setprecision(2), *friedman)
                         : ""),
         rank_plot(findings, ranking)});
  }
  return section;
}

Section effects_section(const Findings& findings) {
  Section section{"Effects"};
  if (!findings.panels().front().effects.empty()) {
    section.tables.push_back(effect_table(findings));
  }
  if (!section.tables.empty() && fits_figure(findings)) {
    section.figures.push_back(
        {"effects", "Differences in accuracy, with their 95% intervals", effect_plot(findings)});
  }
  return section;
}

Section solves_section(const Findings& findings) {
  Section section{"Solves", {}, solve_tables(findings)};
  section.tables.push_back(picks_table(findings));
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
    if (const Sample& sample = findings.plan().sample_of(cell);
        sample.data == &data && sample.variation == 0 &&
        values.size() == data.points() * data.points()) {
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
  for (Section section : {graphs, scores_section(findings), ranks_section(findings),
                          effects_section(findings), solves_section(findings)}) {
    std::erase_if(section.tables, [](const ReportTable& table) { return table.rows.empty(); });
    if (!section.tables.empty() || !section.figures.empty()) {
      document.push_back(std::move(section));
    }
  }
  document.push_back(sources_section(findings, builds));
  return document;
}

}  // namespace gramsmith::detail
