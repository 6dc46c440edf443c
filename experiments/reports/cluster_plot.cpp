#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include <gramsmith/experiments/reports/pictures.hpp>
#include <gramsmith/learners/clustering/cluster_count.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword most_cells = 200;
constexpr arma::uword most_dots = 5000;
constexpr arma::uword most_eigenvalues = 100;
constexpr arma::uword most_named_groups = 20;

/// The mean weights between runs of consecutive nodes of `order`.
arma::mat binned(const WeightedGraph& graph, const arma::uvec& order) {
  const arma::uword cells = std::min(order.n_elem, most_cells);
  arma::mat runs(order.n_elem, cells);
  for (arma::uword place = 0; place < order.n_elem; ++place) {
    runs(order[place], place * cells / order.n_elem) = 1.0;
  }
  runs.each_row() /= arma::sum(runs);
  return runs.t() * graph.times(runs);
}

/// From 0 to 100. Half of the weight is in black cells, and the root lets weak links show.
arma::mat shades_of(const arma::mat& weights) {
  const arma::vec sorted = arma::sort(arma::vectorise(weights));
  const arma::vec below = arma::cumsum(sorted);
  const double black = sorted[arma::accu(below < below.back() / 2)];
  return black > 0.0
             ? arma::mat(arma::round(100 * arma::sqrt(arma::clamp(weights / black, 0.0, 1.0))))
             : weights;
}

void plot_ordered_graph(std::ostream& script, const TitledGraph& shown, const arma::uvec& order) {
  const arma::mat shades = shades_of(arma::abs(binned(shown.graph, order)));
  const double edge = static_cast<double>(shades.n_rows) - 0.5;
  shades.raw_print(script, "$graph << END");
  script << "END\nset title " << gnuplot_string(shown.title) << "\nplot [-0.5:" << edge << "] ["
         << edge
         << ":-0.5] $graph matrix "
         // Viewers blur a small bitmap.
         << (edge < 60.0
                 ? "using 1:2:(0.5):(0.5):3 with boxxyerror fill solid noborder lc palette\n"
                 : "with image\n");
}

void plot_spectra(std::ostream& script, const std::vector<TitledGraph>& graphs,
                  arma::uword groups) {
  const arma::uword count = std::min(std::max(2 * groups, groups + 8), most_eigenvalues);
  std::ostringstream curves;
  for (std::size_t index = 0; index < graphs.size(); ++index) {
    const arma::vec values = laplacian_spectrum(graphs[index].graph, count).eigenvalues;
    (values.is_empty() ? arma::vec{0.0} : values)
        .raw_print(script << "$spectrum" << index << " << END\n");
    script << "END\n";
    curves << "$spectrum" << index << " using ($0+1):1 with linespoints pt 7 ps 0.5 title "
           << gnuplot_string(graphs[index].title) << ',';
  }
  const double boundary = static_cast<double>(groups) + 0.5;
  script << "set title 'Eigenvalues of the normalised Laplacian'; set tics nomirror; set key top "
            "left Left reverse\n"
         << "set arrow from " << boundary << ", graph 0 to " << boundary
         << ", graph 1 nohead dt 2 lc rgb 'gray'\nset offsets 0, 0, graph 0.2, 0\nplot [0:"
         << count + 1 << "] [0:*] " << curves.str()
         << "\nunset arrow; unset tics; unset key; unset offsets\n";
}

/// The groups' centres are near the corners of a simplex, which no plane shows apart. So each
/// centre pulls the points that resemble it towards its own place on a circle.
void plot_embedding(std::ostream& script, const arma::mat& embedding, const arma::uvec& group_of,
                    const std::vector<std::string>& names) {
  const arma::uword groups = names.size();
  const arma::mat directions = arma::normalise(embedding, 2, 1);
  arma::mat centres(directions.n_cols, groups);
  for (arma::uword group = 0; group < groups; ++group) {
    centres.col(group) = arma::sum(directions.rows(arma::find(group_of == group))).t();
  }
  const double step = 2 * std::numbers::pi / static_cast<double>(groups == 2 ? 4 : groups);
  const arma::vec angles = step * arma::regspace(0, static_cast<double>(groups) - 1);
  const arma::mat corners = arma::join_rows(arma::sin(angles), arma::cos(angles));
  const arma::uvec shown =
      arma::linspace<arma::uvec>(0, group_of.n_elem - 1, std::min(group_of.n_elem, most_dots));
  const arma::mat pulls = arma::clamp(directions.rows(shown) * arma::normalise(centres), 0.0, 1.0);
  const arma::mat places = (groups == 2 ? arma::normalise(pulls, 2, 1).eval()
                                        : arma::normalise(arma::square(pulls), 1, 1).eval()) *
                           corners;
  arma::join_rows(places, arma::conv_to<arma::vec>::from(group_of(shown) + 1))
      .eval()
      .raw_print(script, "$points << END");
  script << "END\nset title 'Embedding: a corner for each group'\n";
  for (arma::uword group = 0; groups <= most_named_groups && group < groups; ++group) {
    script << "set label " << gnuplot_string(names[group], 12) << " center at "
           << 1.15 * corners(group, 0) << ',' << 1.12 * corners(group, 1) << '\n';
  }
  script << (groups == 2 ? "plot [-0.2:1.35] [-0.25:1.3]" : "plot [-1.35:1.35] [-1.35:1.35]")
         << " $points using 1:2:3 with points pt 7 ps 0.4 lc variable\n";
}

}  // namespace

Plot cluster_plot(const std::vector<TitledGraph>& graphs, const Labels& groups,
                  const arma::mat& embedding) {
  const arma::uword count = groups.class_names().size();
  arma::uvec group_of(groups.size());
  for (arma::uword point = 0; point < group_of.n_elem; ++point) {
    group_of[point] = groups[point].value_or(count);
  }
  std::ostringstream script;
  script << "set multiplot layout 1," << graphs.size() + 2 << '\n'
         << "set size square; unset key; unset tics; unset colorbox\n"
         << "set palette gray negative; set cbrange [0:100]\n";
  for (const TitledGraph& shown : graphs) {
    plot_ordered_graph(script, shown, arma::stable_sort_index(group_of));
  }
  plot_spectra(script, graphs, count);
  plot_embedding(script, embedding, group_of, groups.class_names());
  script << "unset multiplot\n";
  return {script.str(), 380 * (graphs.size() + 2), 400};
}

}  // namespace gramsmith::detail
