#include <cmath>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <gramsmith/experiments/reports/compose.hpp>
#include <gramsmith/experiments/reports/sweeps.hpp>

namespace gramsmith::detail {
namespace {

/// Each curve has its own dashes and points too, since colour is lost in print.
struct CurveStyle {
  std::string_view colour;
  int point;
  int dashes;
};

constexpr std::array<CurveStyle, most_curves> curve_styles{{{"#000000", 7, 1},
                                                            {"#005A9C", 4, 2},
                                                            {"#B34700", 9, 4},
                                                            {"#00704F", 12, 3},
                                                            {"#A02070", 5, 5},
                                                            {"#806000", 10, 1},
                                                            {"#2080A0", 13, 2},
                                                            {"#555555", 6, 4},
                                                            {"#7B3294", 11, 3},
                                                            {"#8C510A", 2, 5}}};

/// Where the values of an axis stand: by their size or its logarithm, or else in their order.
arma::vec positions_of(const Texts& values) {
  arma::vec sizes(values.size());
  std::ranges::transform(values, sizes.begin(),
                         [](const std::string& text) { return parse_number(text).value_or(NAN); });
  if (!sizes.is_finite() || sizes.min() == sizes.max()) {
    return arma::regspace(0, static_cast<double>(values.size() - 1));
  }
  const arma::vec positive = sizes(arma::find(sizes > 0.0));
  if (sizes.min() < 0.0 || positive.max() < 20 * positive.min()) {
    return sizes;
  }
  // A zero stands a decade before the least other value.
  return arma::log10(arma::clamp(sizes, positive.min() / 10, positive.max()));
}

/// It leaves out a label that would run into the one before, on an axis of this many pixels.
std::string tics_of(const Texts& values, const arma::vec& positions, double pixels) {
  Texts tics;
  double free_from = -arma::datum::inf;
  for (const arma::uword place : arma::uvec(arma::sort_index(positions))) {
    const double middle = pixels * positions[place] / arma::range(positions);
    const double half = 4.0 * static_cast<double>(std::min<std::size_t>(values[place].size(), 17));
    const bool fits = middle - half >= free_from;
    free_from = fits ? middle + half : free_from;
    // gnuplot takes a tic's label for a format.
    tics.push_back(concat(boost::algorithm::replace_all_copy(
                              gnuplot_string(fits ? values[place] : "", 14), "%", "%%"),
                          ' ', positions[place]));
  }
  return concat('(', boost::algorithm::join(tics, ", "), ')');
}

/// The least and the greatest mean, each with `deviations` of its own beyond it.
std::pair<double, double> range_of_scores(const SweepFigure& figure, double deviations) {
  double low = 1.0;
  double high = -1.0;
  for (const SweptScores& part : figure.parts) {
    for (const auto& [places, estimate] : part.scores) {
      low = std::min(low, estimate.mean - (deviations * estimate.deviation.value_or(0.0)));
      high = std::max(high, estimate.mean + (deviations * estimate.deviation.value_or(0.0)));
    }
  }
  return {low - 0.01, std::min(high, 1.0) + 0.01};
}

std::string style_of_curve(std::size_t number, bool is_level) {
  const CurveStyle& style = curve_styles.at(number);
  return concat(is_level ? " with lines" : concat(" with linespoints ps 0.8 pt ", style.point),
                " lw 2 dt ", style.dashes, " lc rgb '", style.colour, '\'');
}

bool is_level(const SweptScores& part) { return part.scores.begin()->first.empty(); }

void write_curve(std::ostream& script, const SweptScores& part, const arma::vec& positions) {
  std::map<double, Estimate> along;
  for (const auto& [places, estimate] : part.scores) {
    if (places.empty()) {
      along[positions.min()] = along[positions.max()] = estimate;
    } else {
      along[positions[places.front()]] = estimate;
    }
  }
  for (const auto& [position, estimate] : along) {
    script << position << ' ' << estimate.mean << ' ' << estimate.deviation.value_or(0.0) << '\n';
  }
}

void write_curves(std::ostream& script, const SweepFigure& figure, const std::string& chart,
                  const arma::vec& positions) {
  const Texts variants = figure.names(&SweptScores::variant);
  std::string bands;
  std::string curves;
  for (const SweptScores& part : figure.parts) {
    if (part.chart != chart) {
      continue;
    }
    const auto number =
        static_cast<std::size_t>(std::ranges::find(variants, part.variant) - variants.begin());
    write_curve(script << "$curve" << number << " << END\n", part, positions);
    script << "END\n";
    bands += concat(", $curve", number, " using 1:($2-$3):($2+$3) with filledcurves fc rgb '",
                    curve_styles.at(number).colour, "' fs transparent solid 0.08 noborder");
    curves += concat(", $curve", number, " using 1:2", style_of_curve(number, is_level(part)));
  }
  script << "set title " << gnuplot_string(chart, 28) << " offset 0,-0.7\nplot NaN" << bands
         << curves << '\n';
}

void write_legend(std::ostream& script, const SweepFigure& figure, std::size_t rows) {
  script << "unset title; unset tics; unset border; unset grid; unset xlabel; unset ylabel\n"
         << "set key inside center top vertical maxrows " << rows
         << " Left reverse samplen 4 width 1.5 spacing 1.15\nplot ";
  std::size_t number = 0;
  for (const std::string& variant : figure.names(&SweptScores::variant)) {
    const SweptScores& part = *std::ranges::find(figure.parts, variant, &SweptScores::variant);
    script << "NaN" << style_of_curve(number++, is_level(part)) << " title "
           << gnuplot_string(variant) << ", ";
  }
  script << '\n';
}

/// As few as give the least number of rows.
std::size_t columns_for(std::size_t charts, std::size_t most) {
  const std::size_t rows = (charts + most - 1) / most;
  return (charts + rows - 1) / rows;
}

void write_heat_map(std::ostream& script, const SweptScores& part, double middle) {
  script << "$map << END\n";
  for (const auto& [places, estimate] : part.scores) {
    script << places[0] << ' ' << places[1] << ' ' << with_decimals(100 * estimate.mean, 1) << ' '
           << (estimate.mean > middle ? 0xFFFFFF : 0) << '\n';
  }
  script << "END\nset title " << gnuplot_string(part.chart, 28) << R"(."\n".)"
         << gnuplot_string(part.variant, 28) << " offset 0,-0.7\n"
         << "plot $map using 1:2:(0.5):(0.5):3 with boxxyerror fill solid lc palette, "
            "$map using 1:2:(strcol(3)):4 with labels tc rgb variable\n";
}

}  // namespace

Plot curve_plot(const SweepFigure& figure) {
  const Texts charts = figure.names(&SweptScores::chart);
  const Texts variants = figure.names(&SweptScores::variant);
  const std::size_t columns = columns_for(charts.size(), 4);
  const std::size_t rows = (charts.size() + columns - 1) / columns;
  const std::size_t across = columns < 3 ? 280 : 175;
  const std::size_t up = columns < 3 ? 210 : 170;
  const std::size_t entry = label_width(variants) + 65;
  const std::size_t width = std::max(65 + (columns * (across + 20)), entry);
  const std::size_t legend_rows = (variants.size() + (width / entry) - 1) / (width / entry);
  const std::size_t legend = 16 + (23 * legend_rows);
  Plot plot{"", width, legend + (rows * (up + 85))};

  const SweepAxisValues& axis = figure.axes.front();
  const arma::vec positions = positions_of(axis.values);
  const double room = 0.06 * arma::range(positions);
  const auto [low, high] = range_of_scores(figure, 1.0);
  std::ostringstream script;
  script << "set multiplot\nunset key; set border 3; set tics nomirror out scale 0.5\n"
         << "set grid ytics lc rgb '#C8CDD6'\nset xrange [" << positions.min() - room << ':'
         << positions.max() + room << "]; set yrange [" << low << ':' << high << "]; set ytics "
         << tic_step(high - low) << "\nset xtics "
         << tics_of(axis.values, positions, 0.9 * static_cast<double>(across)) << "\nset xlabel "
         << gnuplot_string(axis.name, 28) << " offset 0,0.4\n";
  for (std::size_t chart = 0; chart < charts.size(); ++chart) {
    const bool is_first = chart % columns == 0;
    script << plot.margins(65 + (chart % columns * (across + 20)),
                           legend + 52 + ((rows - 1 - (chart / columns)) * (up + 85)), across, up)
           << (is_first
                   ? concat("set format y '%g'; set ylabel '", figure.metric, "' offset 0.2,0\n")
                   : "set format y ''; unset ylabel\n");
    write_curves(script, figure, charts[chart], positions);
  }
  write_legend(script << plot.margins(0, 0, width, legend), figure, legend_rows);
  plot.commands = script.str() + "unset multiplot\n";
  return plot;
}

Plot heat_map_plot(const SweepFigure& figure) {
  const SweepAxisValues& x = figure.axes.front();
  const SweepAxisValues& y = figure.axes.back();
  const std::size_t cell = std::clamp<std::size_t>(label_width(x.values) - 20, 46, 130);
  const std::size_t across = std::max<std::size_t>(cell * x.values.size(), 175);
  const std::size_t up = std::max<std::size_t>(26 * y.values.size(), 110);
  const std::size_t left = 20 + std::min<std::size_t>(label_width(y.values), 150);
  const std::size_t columns =
      columns_for(figure.parts.size(), std::clamp<std::size_t>(760 / across, 1, 4));
  const std::size_t rows = (figure.parts.size() + columns - 1) / columns;
  Plot plot{"", left + (columns * (across + 20)) + 90, rows * (up + 105)};
  const auto in_order = [](const SweepAxisValues& axis) {
    const auto last = static_cast<double>(axis.values.size() - 1);
    return tics_of(axis.values, arma::regspace(0, last), 1e6);
  };
  const auto [low, high] = range_of_scores(figure, 0.0);
  const double pixel = 1.0 / static_cast<double>(across);
  const std::string colour_box =
      concat("set colorbox user origin graph ", 1 + (12 * pixel), ",0 size graph ", 12 * pixel,
             ",1; set cblabel '", figure.metric, " (%)'\n");
  std::ostringstream script;
  script << "set multiplot\nunset key; set tics nomirror scale 0\n"
         << "set palette defined (0 '#F7FBFF', 1 '#6BAED6', 2 '#08306B')\nset cbrange ["
         << 100 * low << ':' << 100 * high << "]; set cbtics " << tic_step(100 * (high - low))
         << "\nset xrange [-0.5:" << x.values.size()
         << "-0.5]; set yrange [-0.5:" << y.values.size() << "-0.5]\nset xtics " << in_order(x)
         << "\nset xlabel " << gnuplot_string(x.name, 28) << " offset 0,0.4\n";
  for (std::size_t part = 0; part < figure.parts.size(); ++part) {
    const std::size_t column = part % columns;
    script << plot.margins(left + (column * (across + 20)),
                           52 + ((rows - 1 - (part / columns)) * (up + 105)), across, up)
           << (column == 0 ? concat("set ytics ", in_order(y), "; set ylabel ",
                                    gnuplot_string(y.name, 22), '\n')
                           : "unset ytics; unset ylabel\n")
           << (part + 1 == columns ? colour_box : "unset colorbox\n");
    write_heat_map(script, figure.parts[part], low + (0.6 * (high - low)));
  }
  plot.commands = script.str() + "unset multiplot\n";
  return plot;
}

}  // namespace gramsmith::detail
