#include <gramsmith/experiments/reports/compose.hpp>
#include <gramsmith/experiments/reports/ranking.hpp>

namespace gramsmith::detail {
namespace {

/// The first and last place of each longest run of lines of which no two differ.
std::vector<std::pair<std::size_t, std::size_t>> runs_of_equals(const Ranking& ranking) {
  const std::vector<const Line*>& lines = ranking.lines();
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  for (std::size_t first = 0; first < lines.size(); ++first) {
    std::size_t end = first + 1;
    const auto is_like_next = [&](const Line* line) {
      return ranking.verdict(*line, *lines[end]) == 0;
    };
    while (end < lines.size() &&
           std::ranges::all_of(std::span(lines).subspan(first, end - first), is_like_next)) {
      ++end;
    }
    if (end > first + 1 && (runs.empty() || end - 1 > runs.back().second)) {
      runs.emplace_back(first, end - 1);
    }
  }
  return runs;
}

}  // namespace

Plot rank_plot(const Findings& findings, const Ranking& ranking) {
  const std::vector<const Line*>& lines = ranking.lines();
  Texts labels;
  std::vector<double> ranks;
  for (const Line* line : lines) {
    labels.push_back(findings.label(line->graph, line->name));
    ranks.push_back(ranking.mean_rank(*line).value_or(0.0));
  }
  const auto runs = runs_of_equals(ranking);
  const std::size_t on_left = (lines.size() + 1) / 2;
  // Heights are in pixels below the axis.
  const std::size_t first_label = 28 + (9 * runs.size());
  const std::size_t depth = first_label + (22 * on_left);
  const std::size_t left = label_width({labels.begin(), labels.begin() + std::ssize(labels) -
                                                            (std::ssize(labels) / 2)}) +
                           55;
  const std::size_t right =
      label_width({labels.end() - (std::ssize(labels) / 2), labels.end()}) + 55;
  Plot plot{"", left + 320 + right, 55 + depth};
  std::ostringstream script;
  script << plot.margins(left, 0, 320, depth)
         << "unset key; unset xtics; unset ytics; set border 4\nset x2tics "
         << 1 + (lines.size() / 13)
         << " nomirror out; set format x2 '%g'; set x2label 'Mean rank'\nset xrange [1:"
         << lines.size() << "]; set x2range [1:" << lines.size() << "]; set yrange [" << depth
         << ":0]\n";
  for (std::size_t place = 0; place < lines.size(); ++place) {
    const bool is_left = place < on_left;
    const std::size_t y = first_label + (22 * (is_left ? place : lines.size() - 1 - place));
    const std::string end = concat("graph ", is_left ? -0.03 : 1.03, ", first ", y);
    const std::string rank = with_decimals(ranks[place], 2);
    script << "set arrow from " << ranks[place] << ",0 to " << ranks[place] << ',' << y
           << " nohead lc rgb '#1C2330'\nset arrow from " << ranks[place] << ',' << y << " to "
           << end << " nohead lc rgb '#1C2330'\nset label " << gnuplot_string(labels[place])
           << ".' (" << rank << ")' at " << end
           << (is_left ? " right offset -0.5,0\n" : " left offset 0.5,0\n");
  }
  const double overhang = 0.012 * static_cast<double>(lines.size() - 1);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const std::size_t y = 14 + (9 * run);
    script << "set arrow from " << ranks[runs[run].first] - overhang << ',' << y << " to "
           << ranks[runs[run].second] + overhang << ',' << y << " nohead lw 4 lc rgb 'black'\n";
  }
  plot.commands = script.str() + "plot NaN\n";
  return plot;
}

}  // namespace gramsmith::detail
