#include <gramsmith/experiments/cli/flags.hpp>
#include <gramsmith/experiments/cli/interrupt.hpp>
#include <gramsmith/experiments/cli/monitoring.hpp>
#include <gramsmith/experiments/cli/study_commands.hpp>
#include <gramsmith/experiments/mpi/ranks.hpp>
#include <gramsmith/experiments/results/build_facts.hpp>
#include <gramsmith/experiments/study_files/exchange.hpp>
#include <gramsmith/experiments/study_files/run_study.hpp>
#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {
namespace {

Texts reproduction_names() {
  Texts names;
  for (const ShippedStudy& study : shipped_studies()) {
    names.emplace_back(study.name);
  }
  return names;
}

/// Commas separate its items.
template <class Items>
CLI::Option* add_list(CLI::App& command, const std::string& name, Items& items,
                      const std::string& help) {
  return command.add_option(name, items, help)->delimiter(',')->allow_extra_args(false);
}

ExitCode run_with_progress(Design design, StudyOptions options, const Console& console) {
  // A scheduler signals every rank, and the first would wait for one that had died.
  const InterruptTrap trap;
  if (launch_of_process().rank > 0) {
    run_design(std::move(design), options, InterruptTrap::sprung);
    return ExitCode::done;
  }
  for (const DataSpec& data : design.data) {
    for (const std::string& note : data.notes()) {
      console.err << "note: " << data.name << ": " << note << '\n';
    }
  }
  StudyProgressLine line(console);
  options.observer = [&](const StudyProgress& progress) {
    line.show(progress);
    return InterruptTrap::sprung() ? Control::stop : Control::proceed;
  };
  const StudyResult result = run_design(std::move(design), options);
  if (!result.finished) {
    console.err << (console.interactive ? "\n" : "")
                << "warning: interrupted; the same command resumes the study\n";
    return ExitCode::limit;
  }
  console.out << result.summary << "\nThe report is "
              << (options.out.value_or("") / "report.html").string() << '\n';
  for (const std::string& warning : result.warnings) {
    console.err << "warning: " << warning << '\n';
  }
  if (std::ranges::none_of(result.trials,
                           [](const Trial& row) { return row.accuracy.has_value(); })) {
    throw std::runtime_error("no trial has a score");
  }
  return ExitCode::done;
}

}  // namespace

void StudyCommands::add_run_options(CLI::App& command) {
  command.add_option("-o,--out", options_.out,
                     "The folder for the results; a stopped study resumes there");
  command.add_option("--threads", options_.threads, "Trials at a time [all cores; under MPI 1]")
      ->transform(whole_number(1));
}

void StudyCommands::add_ablate(CLI::App& command) {
  add_run_options(command);
  command.get_option("--out")->required();
  command.add_flag("--leave-one-out", ablate_.leave_one_out,
                   "Leave out one set at a time, in place of all subsets");
  add_list(command, "--sweep-radius", ablate_.radii,
           "Also try these radii, each from the last one's solution, as in 2,0.5k,k,2k");
  Protocol& protocol = ablate_.protocol;
  add_list(command, "--learner", protocol.learners,
           "ncut, or classifiers as in gfhf,lgc [ncut; with labels adaptive]")
      ->transform(CLI::IsMember(names_of(LearnerKind{}), CLI::ignore_case));
  add_list(command, "--labelled", protocol.labels,
           "For classifiers: shares of each class to label or, from 1 up, numbers [0.3]");
  command
      .add_option("--trials", protocol.trials, "Random draws of the data, the labels and the seed")
      ->transform(whole_number(1))
      ->capture_default_str();
  command.add_option("--seed", protocol.seed, "For the trials")
      ->transform(whole_number(0))
      ->capture_default_str();
  for (const VariationKind& kind : variation_kinds) {
    add_list(command, concat("--", kind.key), protocol.vary.*kind.amounts, std::string(kind.help))
        ->group("What the trials vary; a list is a sweep");
  }
  add_input_files(command, ablate_.pipeline);
  add_flags(command, used_in::ablate, ablate_.pipeline);
}

void StudyCommands::add_to(CLI::App& app) {
  add_ablate(*app.add_subcommand(
      "ablate", "Measure what each set of a method adds, on data with true classes"));
  CLI::App* study = app.add_subcommand("study", "Run a grid of data, graphs, methods and learners");
  study->add_option("file", study_, "The study, a .toml file")->required();
  CLI::App* reproduce =
      app.add_subcommand("reproduce", "Run an experiment of the NLK or the SMKL paper");
  reproduce->add_option("name", study_, "The experiment")
      ->transform(CLI::IsMember(reproduction_names(), CLI::ignore_case))
      ->required();
  for (CLI::App* command : {study, reproduce}) {
    add_run_options(*command);
    command
        ->add_option("--export", export_,
                     "Run nothing, but write each trial to this folder, for another program")
        ->excludes("--out");
    command->add_option("--data", options_.data,
                        command == study
                            ? "The folder of the data [beside the study; for a source, the cache]"
                            : "The folder of the data [the cache of gramsmith fetch]");
    add_list(*command, "--datasets", options_.datasets, "Only these data sets, as in att,vehicle");
    auto* quick = command->add_flag("--quick", options_.quick,
                                    "Three trials, and the first setting of each sweep");
    command
        ->add_flag("--brief", options_.brief,
                   "Above 1,000 points, ten splits and three settings of each sweep")
        ->excludes(quick);
  }
  CLI::App* fetch = app.add_subcommand("fetch", "Download the papers' data sets");
  fetch->add_option("names", fetch_.names, "Data sets, as in gramsmith list [all]");
  fetch->add_option("--data", fetch_.folder, "The folder to put them in [~/.cache/gramsmith]");
  fetch->add_option("--mirror", fetch_.mirror,
                    "The address of a copy, such as file:///mnt/data, in place of GitHub");
}

std::optional<ExitCode> StudyCommands::run(const std::string& command,
                                           const Console& console) const {
  if (command == "fetch") {
    return run_fetch(fetch_, console);
  }
  const ThreadCount threads(reading_threads(options_));
  if (command == "ablate") {
    return run_with_progress(design_ablation(ablate_), options_, console);
  }
  if (command != "study" && command != "reproduce") {
    return std::nullopt;
  }
  if (!options_.out && !export_) {
    reject("--out is required, unless --export is given");
  }
  const auto shipped = std::ranges::find(shipped_studies(), study_, &ShippedStudy::name);
  Design design = command == "study" ? read_study(study_, options_, {})
                                     : parse_study(shipped->text, study_ + ".toml", options_, {});
  if (!export_) {
    return run_with_progress(std::move(design), options_, console);
  }
  if (launch_of_process().rank == 0) {
    const std::size_t count = export_trials(design, options_, *export_);
    console.out << "Wrote " << count << " trials to " << export_->string() << '\n';
  }
  return ExitCode::done;
}

}  // namespace gramsmith::detail
