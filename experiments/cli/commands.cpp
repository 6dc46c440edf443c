#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/cli/interrupt.hpp>
#include <gramsmith/experiments/cli/monitoring.hpp>
#include <gramsmith/experiments/cli/outputs.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>
#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/experiments/frontend/loading.hpp>
#include <gramsmith/experiments/methods/answers.hpp>

namespace gramsmith::detail {
namespace {

/// It sets `trap` at the first iteration. Until then Ctrl-C has no graph to keep.
Learned solve_with_progress(const Method& method, Input& input, Settings& settings,
                            const Console& console, std::vector<Progress>& history,
                            std::optional<InterruptTrap>& trap) {
  ProgressLine line(console, settings.solver.tolerance);
  return learn_graph(
      method, input, settings,
      [&](const Progress& progress) {
        if (!trap) {
          trap.emplace();
        }
        if (history.empty() || history.back().iteration != progress.iteration) {
          history.push_back(progress);
        }
        line.show(progress);
        return InterruptTrap::sprung() ? Control::stop : Control::proceed;
      },
      console);
}

ExitCode exit_code_of(const Learned& learned) {
  const Status status = status_of(learned);
  if (status == Status::infeasible) {
    return ExitCode::infeasible;
  }
  return is_limit(status) ? ExitCode::limit : ExitCode::done;
}

}  // namespace

ExitCode run_pipeline(Settings settings, const Console& console) {
  const Method method = method_of(settings);
  resolve_method(settings, method);
  if (settings.command == Command::classify) {
    resolve_learner(settings);
  }
  check_destinations(settings);
  const StepLine steps(console);
  Input input = load_input(settings, method, console);
  check_writable(settings, input);

  Outcome outcome;
  if (settings.max_clusters) {
    outcome.count = choose_cluster_count(*settings.max_clusters, input, settings, console);
  }

  std::optional<InterruptTrap> trap;
  std::vector<Progress> history;
  outcome.learned = solve_with_progress(method, input, settings, console, history, trap);
  // A cut or a propagation can be long, and has nothing to keep.
  if (settings.command != Command::forge && trap && !InterruptTrap::sprung()) {
    trap.reset();
  }
  outcome.warnings = warnings_of(outcome.learned, settings);
  const ExitCode code = exit_code_of(outcome.learned);
  if (code != ExitCode::infeasible) {
    write_answer(input, settings, console, outcome);
  }
  if (settings.history) {
    const auto* rounds = std::get_if<AlternatingResult>(&outcome.learned);
    write_file(*settings.history, [&](std::ostream& stream) {
      rounds != nullptr ? write_history(stream, rounds->history()) : write_history(stream, history);
    });
  }
  write_summary(settings.output ? console.out : console.err, input, settings, outcome);
  for (const std::string& warning : outcome.warnings) {
    console.err << "warning: " << warning << '\n';
  }
  if (settings.report) {
    outcome.warnings.insert(outcome.warnings.begin(), input.warnings.begin(), input.warnings.end());
    write_file(*settings.report,
               [&](std::ostream& stream) { write_report(stream, input, settings, outcome); });
  }
  // Last, so that its failure costs nothing else.
  write_figure(input, settings, outcome, console);
  return code;
}

}  // namespace gramsmith::detail
