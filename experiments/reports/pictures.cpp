#include <gramsmith/experiments/reports/pictures.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>

namespace gramsmith::detail {

Plot picture_plot(const std::vector<Picture>& pictures) {
  const std::size_t columns = std::min<std::size_t>(pictures.size() + 1, 5);
  const std::size_t rows = (pictures.size() + columns) / columns;
  std::ostringstream script;
  script << "set multiplot layout " << rows << ',' << columns << '\n'
         << "set size square; unset key; unset tics; unset colorbox; set palette gray\n";
  for (const Picture& picture : pictures) {
    const double edge = static_cast<double>(picture.graph.n_rows) - 0.5;
    picture.graph.raw_print(script, "$graph << END");
    script << "END\nset title " << gnuplot_string(picture.title, 36)
           << "\nset cbrange [0:" << std::max(picture.graph.max(), 1e-300)
           << "]\nplot [-0.5:" << edge << "] [" << edge
           << ":-0.5] $graph matrix "
           // Viewers blur a small bitmap.
           << (edge < 60.0 ? "using 1:2:(0.5):(0.5):3 with boxxyerror fill solid lc palette\n"
                           : "with image\n");
  }
  script << "set title 'Eigenvalues, over the largest'; set tics nomirror; set key top right; set "
            "xzeroaxis\nplot ";
  std::ostringstream spectra;
  for (const Picture& picture : pictures) {
    if (picture.show_spectrum) {
      script << "'-' using ($0+1):1 with linespoints title " << gnuplot_string(picture.title, 18)
             << ',';
      const arma::vec spectrum = arma::reverse(eigenvalues(picture.graph));
      (spectrum / std::max(spectrum[0], 1e-300)).eval().raw_print(spectra);
      spectra << "e\n";
    }
  }
  script << '\n' << spectra.str() << "unset multiplot\n";
  return {script.str(), 300 * columns, 330 * rows};
}

Recovery compare_with_clean(const arma::mat& graph, const arma::mat& clean) {
  const arma::mat scaled =
      graph * (arma::dot(graph, clean) / std::max(arma::dot(graph, graph), 1e-300));
  const arma::vec spectrum = eigenvalues(graph);
  const double negligible = 1e-4 * spectrum.max();
  return {arma::norm(scaled - clean, "fro") / arma::norm(clean, "fro"),
          arma::accu(arma::abs(spectrum) > negligible), arma::accu(spectrum < -negligible)};
}

}  // namespace gramsmith::detail
