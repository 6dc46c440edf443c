#include <cmath>
#include <iomanip>

#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/cli/outputs.hpp>
#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/reports/pictures.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/methods/bbs.hpp>
#include <gramsmith/learners/methods/nlk.hpp>

namespace gramsmith::detail {
namespace {

void print_row(std::ostream& stream, const Picture& picture, const arma::mat& clean) {
  const Recovery recovery = compare_with_clean(picture.graph, clean);
  stream << concat(std::left, std::setw(8), picture.title, std::right, std::fixed,
                   std::setprecision(3), std::setw(8), recovery.error, std::setw(7), recovery.rank,
                   std::setw(23), recovery.negative_eigenvalues, '\n');
}

}  // namespace

ExitCode run_demo(const DemoSettings& settings, const Console& console) {
  if (!std::isfinite(settings.noise) || settings.noise < 0.0 || settings.noise > 100.0) {
    reject("--noise must be between 0 and 100, but is ", settings.noise);
  }
  require_destination(settings.figure, "-o", {".png", ".svg", ".pdf"});
  const ToyGraphs toy = toy_graphs(settings.noise, settings.seed);
  const Options precise{.tolerance = 1e-6};
  const std::vector<Picture> panels{
      {"Clean", toy.clean},
      {"Noisy", toy.noisy},
      {"NLK", NLK{}.solve(normalize_symmetric(toy.noisy), precise).graph(), true},
      {"BBS", BBS{}.solve(toy.noisy, precise).graph(), true}};

  console.out
      << "Three groups of ten points, with noise of up to " << settings.noise
      << " added to a fifth of the pairs.\n\ngraph      error   rank   negative eigenvalues\n";
  for (const Picture& panel : panels) {
    print_row(console.out, panel, toy.clean);
  }
  console.out
      << "\nThe error is the relative distance to the clean graph, after the best scaling.\n";
  if (write_picture(picture_plot(panels), settings.figure, console)) {
    console.out << "The figure is in " << settings.figure << ".\n";
  }
  return ExitCode::done;
}

}  // namespace gramsmith::detail
