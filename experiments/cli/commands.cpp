#include <algorithm>

#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/cli/constraints.hpp>
#include <gramsmith/experiments/cli/learners.hpp>
#include <gramsmith/experiments/cli/methods.hpp>
#include <gramsmith/experiments/cli/monitoring.hpp>
#include <gramsmith/experiments/cli/report.hpp>
#include <gramsmith/experiments/files/bytes.hpp>
#include <gramsmith/experiments/files/csv_output.hpp>
#include <gramsmith/experiments/files/npy.hpp>
#include <gramsmith/framework/components.hpp>
#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/kernels/lapack.hpp>
#include <gramsmith/framework/matrix_checks.hpp>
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
  std::ranges::transform(settings.inputs, std::back_inserter(taken), resolved);
  std::ranges::transform(constraint_files(settings), std::back_inserter(taken), resolved);
  for (const auto& source : {settings.labels, settings.truth}) {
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
  check(settings.output, "-o",
        settings.command == "forge" ? Extensions{".npy", ".csv"} : Extensions{".csv"});
  check(settings.history, "--history", {".csv"});
  check(settings.report, "--report", {".json"});
}

Learned solve_with_progress(Input& input, Settings& settings, const Console& console,
                            std::vector<Progress>& history) {
  ProgressLine line(console, settings.solver.tolerance);
  return run_method(
      input, settings,
      [&](const Progress& progress) {
        history.push_back(progress);
        line.show(progress);
        return Control::proceed;
      },
      console);
}

ExitCode exit_code_of(Status status, std::vector<std::string>& warnings) {
  if (status == Status::optimal || status == Status::stationary) {
    return ExitCode::done;
  }
  if (status == Status::infeasible) {
    return ExitCode::infeasible;
  }
  warnings.push_back(concat("stopped at ", status, ": the result is not the optimum"));
  return ExitCode::limit;
}

ExitCode judge(const Settings& settings, Outcome& outcome) {
  std::vector<std::string>& warnings = outcome.warnings;
  if (const auto* rounds = std::get_if<AlternatingResult>(&outcome.learned)) {
    warnings = rounds->warnings();
    return exit_code_of(rounds->status(), warnings);
  }
  const auto* result = std::get_if<Result>(&outcome.learned);
  if (result == nullptr) {
    return ExitCode::done;
  }
  warnings = result->warnings();
  const auto rank = result->rank();
  if (rank && settings.clusters && *rank < *settings.clusters &&
      result->status() != Status::infeasible) {
    warnings.push_back(
        concat("the forged graph has rank ", *rank, ", so clusters beyond that are noise; ",
               settings.trace_norm ? "a larger --trace-norm raises" : "looser spectral sets raise",
               " the rank"));
  }
  if (result->status() == Status::stationary) {
    warnings.emplace_back(result->error_estimate() > settings.solver.tolerance
                              ? "the iteration stalled, and the result may miss the tolerance"
                              : "a set is not convex, so a better graph may exist");
  }
  return exit_code_of(result->status(), warnings);
}

const arma::mat& graph_of(const Learned& learned, const Input& input) {
  if (const auto* rounds = std::get_if<AlternatingResult>(&learned)) {
    return rounds->graph();
  }
  const auto* result = std::get_if<Result>(&learned);
  return result == nullptr ? input.graph : result->graph();
}

template <class Write>
void write_output(const Settings& settings, const Console& console, const Write& write) {
  if (settings.output) {
    write_file(*settings.output, write);
  } else {
    write(console.out);
  }
}

void write_clusters(arma::uword k, const Input& input, const Settings& settings,
                    const Console& console, Outcome& outcome) {
  const auto* rounds = std::get_if<AlternatingResult>(&outcome.learned);
  const Clustering clustering =
      rounds != nullptr ? Clustering{rounds->clusters(), {}, {}}
                        : ncut(graph_of(outcome.learned, input), k, {.seed = settings.seed});
  std::ranges::copy(clustering.warnings, std::back_inserter(outcome.warnings));
  if (input.truth) {
    outcome.scores = score_clustering(*input.truth, clustering.clusters);
  }
  write_output(settings, console, [&](std::ostream& stream) {
    write_clusters_csv(stream, clustering.clusters, input.names);
  });
}

void check_class_names(const Labels& known, const Input& input,
                       std::vector<std::string>& warnings) {
  const std::vector<std::string>& names = known.class_names();
  if (const auto name = std::ranges::find_if(names, looks_like_formula); name != names.end()) {
    warnings.push_back(concat("a label such as '", *name,
                              "' is written with an apostrophe in front, ",
                              "so that a spreadsheet does not run it"));
  }
  if (input.truth && std::ranges::find_first_of(names, input.truth->class_names()) == names.end()) {
    warnings.push_back(concat("no label is spelt like a true class: compare '", names.front(),
                              "' and '", input.truth->class_names().front(), "'"));
  }
}

arma::uword count_cut_off(const arma::mat& graph, const Labels& known) {
  Components components = connected_components(graph);
  for (arma::uword node = 0; node < graph.n_rows; ++node) {
    if (known[node]) {
      components.sizes[components.of_node[node]] = 0;
    }
  }
  return arma::accu(components.sizes);
}

void write_labels(const Labels& known, const Input& input, const Settings& settings,
                  const Console& console, Outcome& outcome) {
  const Classification found = run_learner(graph_of(outcome.learned, input), known, settings);
  std::ranges::copy(found.warnings, std::back_inserter(outcome.warnings));
  check_class_names(known, input, outcome.warnings);
  outcome.unreached = found.unreached.n_elem;
  if (const arma::uword cut_off = count_cut_off(input.graph, known); cut_off > outcome.unreached) {
    outcome.warnings.push_back(concat(cut_off, " points had no path to a label before ",
                                      settings.method_flag(), " added edges"));
  }
  for (std::size_t point = 0; point < known.size(); ++point) {
    outcome.labelled += known[point] ? 1 : 0;
  }
  if (outcome.labelled == known.size()) {
    outcome.warnings.emplace_back("every point has a label already; write ? for an unknown one");
  }
  if (input.truth) {
    const ClassificationScore score = score_classification(*input.truth, known, found.labels);
    outcome.score = score.scored > 0 ? std::optional(score) : std::nullopt;
  }
  write_output(settings, console, [&](std::ostream& stream) {
    write_labels_csv(stream, found.labels, found.confidence, input.names);
  });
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

void write_answer(const Input& input, const Settings& settings, const Console& console,
                  Outcome& outcome) {
  const arma::mat& graph = graph_of(outcome.learned, input);
  if (settings.command != "forge" && settings.method != "none") {
    require_nonnegative(
        graph, concat("the graph of ", settings.method_flag(), " lacks the set nonnegative; to ",
                      settings.command, " it, its weights"));
  }
  if (settings.command == "cluster" && settings.clusters) {
    write_clusters(*settings.clusters, input, settings, console, outcome);
  } else if (settings.command == "classify" && input.known) {
    write_labels(*input.known, input, settings, console, outcome);
  } else if (settings.output) {
    write_graph(graph, input, *settings.output);
  }
}

}  // namespace

ExitCode run_pipeline(Settings settings, const Console& console) {
  resolve_method(settings);
  if (settings.command == "classify") {
    resolve_learner(settings);
  }
  check_options(settings.solver);
  check_destinations(settings);
  if (settings.threads && !set_blas_threads(*settings.threads)) {
    console.err << "warning: --threads has no effect, since the BLAS in use is not OpenBLAS\n";
  }
  Input input =
      load_input(settings, learns_from_kernels(settings), method_matrices(settings), console);

  std::vector<Progress> history;
  Outcome outcome;
  outcome.input_description = input.description;
  outcome.points = input.points;
  outcome.kernel_names = input.kernels.names();
  outcome.learned = solve_with_progress(input, settings, console, history);
  const ExitCode code = judge(settings, outcome);
  if (code != ExitCode::infeasible) {
    write_answer(input, settings, console, outcome);
  }
  if (settings.history) {
    const auto* rounds = std::get_if<AlternatingResult>(&outcome.learned);
    write_file(*settings.history, [&](std::ostream& stream) {
      rounds != nullptr ? write_history(stream, rounds->history()) : write_history(stream, history);
    });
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
