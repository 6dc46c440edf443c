#include <algorithm>

#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/cli/methods.hpp>
#include <gramsmith/experiments/cli/monitoring.hpp>
#include <gramsmith/experiments/cli/report.hpp>
#include <gramsmith/experiments/files/bytes.hpp>
#include <gramsmith/experiments/files/csv_output.hpp>
#include <gramsmith/experiments/files/npy.hpp>
#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/kernels/lapack.hpp>
#include <gramsmith/learners/ncut.hpp>
#include <gramsmith/solvers/alm.hpp>

namespace gramsmith::detail {
namespace {

void check_destinations(const Settings& settings) {
  std::vector<Path> taken;
  const auto resolved = [](const Path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  for (const auto& source : {std::optional(settings.input), settings.labels, settings.truth}) {
    if (source) {
      taken.push_back(resolved(*source));
    }
  }
  const auto check = [&](const std::optional<std::string>& path, std::string_view flag,
                         const std::vector<std::string>& extensions) {
    if (!path) {
      return;
    }
    require_destination(*path, flag, extensions);
    if (std::ranges::count(taken, resolved(*path)) > 0) {
      reject(flag, ' ', *path, " would overwrite another file of this command");
    }
    taken.push_back(resolved(*path));
  };
  using Extensions = std::vector<std::string>;
  check(settings.output, "-o", settings.clusters ? Extensions{".csv"} : Extensions{".npy", ".csv"});
  check(settings.history, "--history", {".csv"});
  check(settings.report, "--report", {".json"});
}

std::optional<Result> solve_with_progress(Input& input, Settings& settings, const Console& console,
                                          std::vector<Progress>& history) {
  ProgressLine line(console, settings.solver.tolerance);
  return run_method(input, settings, [&](const Progress& progress) {
    history.push_back(progress);
    line.show(progress);
    return Control::proceed;
  });
}

ExitCode judge(const Result& result, const Settings& settings, std::vector<std::string>& warnings) {
  warnings = result.warnings();
  const auto rank = result.rank();
  if (rank && settings.clusters && *rank < *settings.clusters) {
    warnings.push_back(concat("the forged graph has rank ", *rank, ", so clusters beyond that are ",
                              "noise; a larger --trace-norm raises the rank"));
  }
  switch (result.status()) {
    case Status::optimal:
      return ExitCode::done;
    case Status::stationary:
      warnings.emplace_back("the iteration stalled, and the result may miss the tolerance");
      return ExitCode::done;
    case Status::infeasible:
      return ExitCode::infeasible;
    default:
      warnings.push_back(concat("stopped at ", result.status(), ": the result is not the optimum"));
      return ExitCode::limit;
  }
}

void write_clusters(const arma::mat& graph, arma::uword k, const Input& input,
                    const Settings& settings, const Console& console, Outcome& outcome) {
  const Clustering clustering = ncut(graph, k, {.seed = settings.seed});
  std::ranges::copy(clustering.warnings, std::back_inserter(outcome.warnings));
  if (input.truth) {
    outcome.scores = score_clustering(*input.truth, clustering.clusters);
  }
  const auto write = [&](std::ostream& stream) {
    write_clusters_csv(stream, clustering.clusters, input.names);
  };
  if (settings.output) {
    write_file(*settings.output, write);
  } else {
    write(console.out);
  }
}

void write_graph(const arma::mat& graph, const Input& input, const Path& path) {
  write_file(path, [&](std::ostream& stream) {
    if (extension_of(path) == ".npy") {
      write_npy(stream, graph);
    } else {
      write_graph_csv(stream, graph, input.names);
    }
  });
}

}  // namespace

ExitCode run_pipeline(Settings settings, const Console& console) {
  resolve_method(settings);
  check_options(settings.solver);
  check_destinations(settings);
  if (settings.threads && !set_blas_threads(*settings.threads)) {
    console.err << "warning: --threads has no effect, since the BLAS in use is not OpenBLAS\n";
  }
  Input input = load_input(settings, console);

  std::vector<Progress> history;
  Outcome outcome{input.description, input.graph.n_rows, {}, {}, {}};
  outcome.result = solve_with_progress(input, settings, console, history);
  const ExitCode code =
      outcome.result ? judge(*outcome.result, settings, outcome.warnings) : ExitCode::done;
  const arma::mat& graph = outcome.result ? outcome.result->graph() : input.graph;
  if (settings.clusters) {
    write_clusters(graph, *settings.clusters, input, settings, console, outcome);
  } else if (settings.output) {
    write_graph(graph, input, *settings.output);
  }
  if (settings.history) {
    write_file(*settings.history, [&](std::ostream& stream) { write_history(stream, history); });
  }
  write_summary(settings.output ? console.out : console.err, settings, outcome);
  for (const std::string& warning : outcome.warnings) {
    console.err << "warning: " << warning << '\n';
  }
  if (settings.report) {
    outcome.warnings.insert(outcome.warnings.begin(), input.warnings.begin(), input.warnings.end());
    write_file(*settings.report,
               [&](std::ostream& stream) { write_report(stream, settings, outcome); });
  }
  return code;
}

}  // namespace gramsmith::detail
