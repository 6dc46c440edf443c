#include <algorithm>
#include <array>

#include <gramsmith/experiments/cli/arguments.hpp>
#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/cli/demo.hpp>
#include <gramsmith/experiments/cli/list.hpp>
#include <gramsmith/experiments/cli/predict.hpp>
#include <gramsmith/experiments/cli/study_commands.hpp>
#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/frontend/build_facts.hpp>
#include <gramsmith/experiments/frontend/flags.hpp>
#include <gramsmith/experiments/pipeline/methods.hpp>
#include <gramsmith/framework/base/address_space.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/learners/clustering/cluster_count.hpp>

namespace gramsmith::detail {
namespace {

void add_thread_option(CLI::App& command, Settings& settings) {
  command
      .add_option("--threads", settings.threads, "For reading, solving and the BLAS [all cores]")
      ->transform(whole_number(1));
}

void add_pipeline_options(CLI::App& command, Settings& settings) {
  add_input_files(command, settings);
  add_method_options(command, settings);
  command
      .add_option(
          "--labels", settings.labels,
          "Known labels: one on each row, with ? or NA for an unknown one; or id label pairs")
      ->group("Method")
      ->required(command.get_name() == "classify");
  add_solver_options(command, settings);
  command.add_option("--seed", settings.seed, "For k-means")
      ->transform(whole_number(0))
      ->capture_default_str();
  add_thread_option(command, settings);
  command.add_option("--history", settings.history, "Write each iteration to this .csv file");
  command.add_option("--report", settings.report, "Write the outcome to this .json file");
  if (has_automatic_method(command)) {
    command.option_defaults()->group("Further output");
    command.add_option("--plot", settings.plot,
                       "Draw the graphs, spectrum and embedding: .png, .svg or .pdf");
    command.add_option("--save-model", settings.model,
                       "Write what gramsmith predict needs to this .json file");
  }
}

void add_predict_options(CLI::App& command, std::string& model, Settings& settings) {
  command.add_option("model", model, "The .json file of --save-model")->required();
  command.add_option("input", settings.inputs, "New points, with the same features")
      ->expected(1)
      ->allow_extra_args(false)
      ->required();
  command.add_option("-o,--output", settings.output,
                     "A .csv with the columns of cluster or classify [standard output]");
  add_thread_option(command, settings);
  add_column_options(command, settings);
}

void read_cluster_count(const std::string& text, Settings& settings) {
  if (lower_case(text) == "auto") {
    // Until the graph is built, the least that there can be.
    settings.clusters = 1;
    settings.max_clusters = settings.max_clusters.value_or(default_most_clusters);
    return;
  }
  if (settings.max_clusters) {
    reject("--max-clusters needs -k auto");
  }
  settings.clusters = parse_count(text);
  if (settings.clusters.value_or(0) == 0) {
    reject("--clusters: ", excerpt(text), " is not a whole number of 1 or more, nor auto");
  }
}

void settle_method(const CLI::App& command, Settings& settings, const Console& console) {
  const auto is_given = [&](const char* flag) { return command.count(flag) > 0; };
  choose_default_method(settings, is_given("--algorithm"));
  if (settings.automatic &&
      std::ranges::any_of(
          std::array{"--tolerance", "--max-iterations", "--time-limit", "--history"}, is_given)) {
    console.err
        << "note: the default solves nothing, so the solver's flags need a --method such as "
           "nlk\n";
  }
}

/// Threads that spin while they wait are many times slower without a core each.
std::size_t threads_to_use(const Settings& settings, const Console& console) {
  if (!settings.threads) {
    return thread_count();
  }
  const auto asked = static_cast<std::size_t>(*settings.threads);
  const std::size_t cores = usable_cores();
  if (asked > cores) {
    console.err << "note: --threads " << asked << " is lowered to " << cores
                << ", the most that the limits on this process allow\n";
  }
  return std::min(asked, cores);
}

void add_demo_options(CLI::App& command, DemoSettings& settings) {
  command.add_option("-o,--output", settings.figure, "The figure: .png, .svg or .pdf")
      ->capture_default_str();
  command.add_option("--noise", settings.noise, "The largest noise added to a weight")
      ->capture_default_str();
  command.add_option("--seed", settings.seed, "For the noise")
      ->transform(whole_number(0))
      ->capture_default_str();
}

ExitCode parse_and_run(std::vector<std::string> arguments, const Console& console) {
  CLI::App app("Gramsmith learns better similarity graphs.", "gramsmith");
  app.set_version_flag("--version", concat("gramsmith ", build_version()));
  app.require_subcommand(0, 1);

  DemoSettings demo_settings;
  CLI::App* demo = app.add_subcommand("demo", "Forge a small noisy graph and draw the result");
  add_demo_options(*demo, demo_settings);

  Settings settings;
  CLI::App* forge = app.add_subcommand("forge", "Learn a better graph");
  forge
      ->add_option("-o,--output", settings.output,
                   "The graph: .npy, .npz, .mtx, .mat, .csv or .edges")
      ->required();
  forge
      ->add_option("--keep-edges", settings.keep_edges,
                   "Write only this many of each node's strongest edges")
      ->transform(whole_number(1));
  forge->add_option("--factor", settings.factor,
                    "Also write B, where the graph is BB': .npy, .mat or .csv");
  forge
      ->add_option("-k,--clusters", settings.clusters,
                   "The number of clusters, for a method or a set that needs it")
      ->transform(whole_number(1));
  CLI::App* cluster = app.add_subcommand("cluster", "Learn a graph and cluster it");
  std::string clusters;
  cluster->add_option("-k,--clusters", clusters, "The number of clusters, or auto")->required();
  cluster
      ->add_option("--max-clusters", settings.max_clusters,
                   concat("For -k auto [", default_most_clusters, "]"))
      ->transform(whole_number(2));
  cluster->add_option("-o,--output", settings.output, "A .csv of id,cluster [standard output]");
  add_cut_options(*cluster, settings);
  CLI::App* classify =
      app.add_subcommand("classify", "Learn a graph and spread a few labels over it");
  classify->add_option("-o,--output", settings.output,
                       "A .csv of id,label,confidence [standard output]");
  add_learner_options(*classify, settings);
  for (CLI::App* command : {forge, cluster, classify}) {
    add_pipeline_options(*command, settings);
  }

  std::string model;
  CLI::App* predict = app.add_subcommand("predict", "Label new points by a saved model");
  add_predict_options(*predict, model, settings);

  StudyCommands studies;
  studies.add_to(app);
  const CLI::App* list =
      app.add_subcommand("list", "Show the sets, objectives, methods, data sets and experiments");

  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    app.exit(request, console.out, console.err);
    return ExitCode::done;
  } catch (const CLI::ParseError& error) {
    reject(error.what(), " (see --help)");
  }
  if (app.get_subcommands().empty()) {
    console.err << app.help();
    return ExitCode::bad_input;
  }
  if (list->parsed()) {
    return run_list(console);
  }
  settings.command = app.get_subcommands().front()->get_name();
  if (const auto code = studies.run(settings.command, console)) {
    return *code;
  }
  const ThreadCount threads(threads_to_use(settings, console));
  reserve_blas_buffers(thread_count());
  if (predict->parsed()) {
    return run_predict(settings, model, console);
  }
  if (cluster->parsed()) {
    read_cluster_count(clusters, settings);
  }
  if (demo->parsed()) {
    return run_demo(demo_settings, console);
  }
  settle_method(*app.get_subcommands().front(), settings, console);
  return run_pipeline(settings, console);
}

}  // namespace

ExitCode run_command_line(std::vector<std::string> arguments, const Console& console) {
  try {
    const ExitCode code = parse_and_run(std::move(arguments), console);
    if (!console.out.flush()) {
      throw std::runtime_error("cannot write to standard output");
    }
    return code;
  } catch (const InputError& error) {
    console.err << "error: " << error.what() << '\n';
    return ExitCode::bad_input;
  } catch (const std::bad_alloc&) {
    console.err << "error: out of memory\n";
  } catch (const std::exception& error) {
    console.err << "error: " << error.what() << '\n';
  }
  return ExitCode::failure;
}

}  // namespace gramsmith::detail
