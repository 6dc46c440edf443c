#include <cmath>
#include <numbers>

#include <gramsmith/experiments/reports/compose.hpp>

namespace gramsmith::detail {
namespace {

/// A point with an error bar, on a named row.
struct Mark {
  std::size_t row;
  double value;
  double spread;
  Series dots{};
};

struct Chart {
  std::string title;
  std::vector<Mark> marks{};
};

void write_chart(std::ostream& script, const Chart& chart, bool from_zero) {
  double low = from_zero || chart.marks.empty() ? 0.0 : chart.marks.front().value;
  double high = low;
  std::ostringstream dots;
  script << "$marks << END\n";
  for (const Mark& mark : chart.marks) {
    script << mark.value << ' ' << mark.row << ' ' << mark.spread << '\n';
    low = std::min(low, mark.value - mark.spread);
    high = std::max(high, mark.value + mark.spread);
    for (std::size_t trial = 0; trial < mark.dots.size(); ++trial) {
      if (const auto dot = mark.dots[trial]) {
        // Steps of the golden ratio spread equal values evenly.
        const double jitter =
            std::fmod(0.5 + (std::numbers::phi * static_cast<double>(trial)), 1.0) - 0.5;
        dots << *dot << ' ' << static_cast<double>(mark.row) + (0.6 * jitter) << '\n';
        low = std::min(low, *dot);
        high = std::max(high, *dot);
      }
    }
  }
  const double room = std::max(0.06 * (high - low), 0.005);
  const double step = tic_step(high - low + (2 * room));
  script << "END\n$dots << END\n"
         << dots.str() << "END\nset title " << gnuplot_string(chart.title)
         << " offset 0,-0.6\nset xrange [" << low - room << ':' << high + room << "]; set xtics "
         << step << "\nplot NaN"
         << (dots.view().empty() ? "" : ", $dots with points pt 7 ps 0.3 lc rgb '#8FB4DC'")
         << (chart.marks.empty() ? ""
                                 : ", $marks with xerrorbars pt 7 ps 0.6 lw 1.5 lc rgb '#1C2330'")
         << '\n';
}

/// Charts in a grid, with the rows' labels on the left of it.
Plot chart_grid(const std::vector<Chart>& charts, std::size_t wanted_columns, const Texts& labels,
                bool from_zero) {
  const std::size_t columns = std::min({wanted_columns, charts.size(), std::size_t{4}});
  const std::size_t rows = (charts.size() + columns - 1) / columns;
  const std::size_t left = label_width(labels);
  const std::size_t chart_width = columns == 1 ? 480 : 270;
  const std::size_t chart_height = 75 + (22 * labels.size());
  Plot plot{"", left + (columns * chart_width), rows * chart_height};
  std::ostringstream script;
  script << "set multiplot\nunset key; unset ytics; set xtics nomirror; set border 1; set grid "
            "xtics lc rgb '#C8CDD6'\n"
         << (from_zero ? "set yzeroaxis lt 1 lc rgb '#C0392B'\n" : "") << "set yrange ["
         << static_cast<double>(labels.size()) - 0.4 << ":-0.6]\n";
  for (std::size_t index = 0; index < charts.size(); ++index) {
    const std::size_t x = left + (index % columns * chart_width);
    const std::size_t y = (rows - 1 - (index / columns)) * chart_height;
    script << plot.margins(x, y + 40, chart_width - 35, chart_height - 75) << "unset label\n";
    for (std::size_t row = 0; index % columns == 0 && row < labels.size(); ++row) {
      script << "set label " << gnuplot_string(labels[row]) << " at graph 0, first " << row
             << " right offset -1,0\n";
    }
    write_chart(script, charts[index], from_zero);
  }
  plot.commands = script.str() + "unset multiplot\n";
  return plot;
}

Chart chart_for(const DataSpec& data, const Panel& panel) {
  return {panel.title.empty() ? data.name : concat(data.name, ": ", panel.title)};
}

std::size_t chart_columns(const Findings& findings) {
  return findings.panels().size() > 1 ? findings.panels().size() : 4;
}

}  // namespace

Plot accuracy_plot(const Findings& findings) {
  const std::vector<Line>& lines = findings.lines();
  Texts labels(lines.size());
  std::ranges::transform(lines, labels.begin(),
                         [&](const Line& line) { return findings.label(line.graph, line.name); });
  std::vector<Chart> charts;
  for (const DataSpec& data : findings.design().data) {
    for (const Panel& panel : findings.panels()) {
      Chart& chart = charts.emplace_back(chart_for(data, panel));
      for (std::size_t row = 0; row < lines.size(); ++row) {
        const Series series = findings.series(lines[row], data, panel);
        if (const Estimate estimate = estimate_of(series); estimate.count > 0) {
          chart.marks.push_back({row, estimate.mean, estimate.deviation.value_or(0.0), series});
        }
      }
    }
  }
  return chart_grid(charts, chart_columns(findings), labels, false);
}

Plot effect_plot(const Findings& findings) {
  Texts labels;
  std::vector<Chart> charts;
  for (const DataSpec& data : findings.design().data) {
    for (const Panel& panel : findings.panels()) {
      Chart& chart = charts.emplace_back(chart_for(data, panel));
      for (const Effect& effect : panel.effects) {
        const std::string label = findings.label(effect.graph, effect.name);
        const auto row =
            static_cast<std::size_t>(std::ranges::find(labels, label) - labels.begin());
        if (row == labels.size()) {
          labels.push_back(label);
        }
        if (effect.dataset == data.name && effect.trials > 0) {
          chart.marks.push_back({row, effect.difference, effect.margin.value_or(0.0)});
        }
      }
    }
  }
  return chart_grid(charts, chart_columns(findings), labels, true);
}

std::optional<Plot> convergence_plot(const Findings& findings, const DataSpec& data) {
  std::ostringstream script;
  std::string curves;
  Texts labels;
  for (const Cell& cell : findings.plan().cells) {
    const std::vector<double>& curve = findings.first_record(cell).curve;
    if (const Sample& sample = findings.plan().sample_of(cell);
        sample.data != &data || sample.variation > 0 ||
        std::ranges::count_if(curve, [](double error) { return error > 0.0; }) < 2) {
      continue;
    }
    script << "$curve" << labels.size() << " << END\n";
    for (std::size_t iteration = 0; iteration < curve.size(); ++iteration) {
      script << (curve[iteration] > 0.0 ? concat(iteration + 1, ' ', curve[iteration], '\n') : "");
    }
    script << "END\n";
    curves +=
        concat("$curve", labels.size(), " with lines lw 2 dt ", 1 + (labels.size() / 8), " title ");
    curves += concat(gnuplot_string(labels.emplace_back(findings.label(
                         findings.plan().inputs[cell.input].graph, cell.method->name()))),
                     ", ");
  }
  if (labels.empty()) {
    return std::nullopt;
  }
  const std::size_t width = 620 + label_width(labels);
  script
      << "set logscale y; set format y '%g'; set xlabel 'Iteration'; set ylabel 'Estimated error'\n"
      << "set border 3; set tics nomirror; set grid lc rgb '#C8CDD6'\n"
      << "set rmargin at screen " << 550.0 / static_cast<double>(width)
      << "; set key at graph 1.02, graph 1 left top Left reverse\nplot " << curves << '\n';
  return Plot{script.str(), width, std::max<std::size_t>(360, 80 + (20 * labels.size()))};
}

}  // namespace gramsmith::detail
