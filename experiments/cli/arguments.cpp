#include <algorithm>

#include <CLI/CLI.hpp>

#include <gramsmith/experiments/cli/arguments.hpp>
#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/cli/demo.hpp>
#include <gramsmith/experiments/cli/kind.hpp>
#include <gramsmith/experiments/cli/learners.hpp>
#include <gramsmith/experiments/cli/list.hpp>
#include <gramsmith/experiments/cli/methods.hpp>
#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/framework/errors.hpp>
#include <gramsmith/learners/propagation.hpp>
#include <gramsmith/learners/smkl.hpp>

namespace gramsmith::detail {
namespace {

/// Also drops leading zeros, with which CLI11 would read the number as octal.
CLI::Validator whole_number(std::uint64_t least) {
  return {[least](std::string& text) {
            const auto count = parse_count(text);
            if (!count || *count < least) {
              return concat("'", text, "' is not a whole number of ", least, " or more");
            }
            text = std::to_string(*count);
            return std::string();
          },
          ""};
}

CLI::IsMember one_of(const std::vector<std::string>& names) {
  return CLI::IsMember(names, CLI::ignore_case);
}

void add_input_options(CLI::App& command, Settings& settings) {
  command
      .add_option("input", settings.inputs,
                  "A table, an edge list, .npy, .npz, .mat, .mtx, ARFF or LIBSVM; FILE:VARIABLE "
                  "picks a variable; several for views or kernels")
      ->required();
  command.option_defaults()->group("Input");
  command.add_option("--kind", settings.kind, "What the input is; inferred when that is plain")
      ->transform(one_of({data_kind_names.begin(), data_kind_names.end()}));
  auto* column =
      command.add_option("--label-column", settings.label_column,
                         "The column or variable of true classes, or 'last'; for scoring only");
  command.add_option("--affinity", settings.affinity, "The graph of the points [knn]")
      ->transform(one_of({"knn", "gaussian"}));
  command
      .add_option("--neighbors", settings.neighbors,
                  concat("For knn [", KnnAffinity{}.neighbors, "]"))
      ->transform(whole_number(1));
  command.add_option("--bandwidth", settings.bandwidth, "For gaussian [the mean distance]");
  auto* scaled = command.add_flag_callback(
      "--standardize", [&settings] { settings.standardize = true; },
      "Scale features to unit variance [for SMKL, unless they are sparse]");
  command
      .add_flag_callback(
          "--no-standardize", [&settings] { settings.standardize = false; },
          "Leave features as they are")
      ->excludes(scaled);
  if (command.get_name() != "forge") {
    command.add_option("--truth", settings.truth, "A file of true classes; for scoring only")
        ->excludes(column);
  }
}

void add_method_options(CLI::App& command, Settings& settings) {
  command.option_defaults()->group("Method");
  auto* method = command.add_option("--method", settings.method, "How to learn the graph")
                     ->transform(one_of(method_names()))
                     ->capture_default_str();
  auto* sets =
      command
          .add_option("--constraints", settings.constraints,
                      "Sets in place of a method, as in psd,trace-norm=3; see gramsmith list")
          ->delimiter(',')
          ->allow_extra_args(false)
          ->excludes(method);
  command.add_option("--objective", settings.objective, "What --constraints minimises [frobenius]")
      ->needs(sets);
  auto* radius = command.add_option("--trace-norm", settings.trace_norm,
                                    "NLK's radius; larger gives a higher rank [k for cluster]");
  command
      .add_option("--trace-fraction", settings.trace_fraction,
                  "The radius as a share of the input's trace norm [else 0.5]")
      ->excludes(radius);
  command
      .add_option("--normalize", settings.normalize,
                  "Scale by the degrees before forging [symmetric for NLK, else none]")
      ->transform(one_of({"symmetric", "none"}));
  command
      .add_option(
          "--labels", settings.labels,
          "Known labels: one on each row, with ? or NA for an unknown one; or id label pairs")
      ->required(command.get_name() == "classify");
  command.option_defaults()->group("SMKL");
  command.add_option("--alpha", settings.alpha,
                     concat("The weight of the cluster or label term [", default_alpha, "]"));
  command.add_option(
      "--beta", settings.beta,
      concat("How closely the consensus keeps to the kernels [", Consensus{}.beta, "]"));
  command.add_option(
      "--gamma", settings.gamma,
      concat("The weight of the graph's squared norm [", SelfExpression{}.gamma(), "]"));
  if (command.get_name() != "classify") {
    command.add_flag("--adapt-alpha", settings.adapt_alpha,
                     "Change alpha until the graph has exactly k components");
  }
}

void add_learner_options(CLI::App& command, Settings& settings) {
  command.option_defaults()->group("Learner");
  command
      .add_option("--learner", settings.learner,
                  concat("How labels spread [", default_learner, "]"))
      ->transform(one_of(learner_names()));
  command.add_flag("--class-mass", settings.class_mass,
                   "For gfhf: keep the classes in the labels' proportions");
  command.add_option(
      "--spread", settings.spread,
      concat("For lgc: how far labels travel, between 0 and 1 [", LGC{}.spread(), "]"));
}

void add_solver_options(CLI::App& command, Settings& settings) {
  command.option_defaults()->group("Solver");
  command.add_option("--algorithm", settings.algorithm, "The tuned path, or the NLK paper's")
      ->transform(one_of({"fused", "paper"}))
      ->capture_default_str();
  command.add_option("--tolerance", settings.tolerance,
                     concat("Relative distance to the optimum [", Options{}.tolerance, "; SMKL ",
                            AlternatingOptions{}.tolerance, "]"));
  command
      .add_option("--max-iterations", settings.max_iterations,
                  concat("The iteration limit [", Options{}.max_iterations, "; SMKL ",
                         AlternatingOptions{}.max_iterations, " rounds]"))
      ->transform(whole_number(1));
  command.add_option("--time-limit", settings.solver.time_limit, "For the solve, in seconds");
  command.add_option("--seed", settings.seed, "For k-means")
      ->transform(whole_number(0))
      ->capture_default_str();
  command.add_option("--threads", settings.threads, "For OpenBLAS [all cores]")
      ->transform(whole_number(1));
  command.add_option("--history", settings.history, "Write each iteration to this .csv file");
  command.add_option("--report", settings.report, "Write the outcome to this .json file");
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
  app.set_version_flag("--version", "gramsmith " GRAMSMITH_VERSION);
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
  CLI::App* cluster = app.add_subcommand("cluster", "Forge a graph and cluster it");
  cluster->add_option("-k,--clusters", settings.clusters, "The number of clusters")
      ->transform(whole_number(1))
      ->required();
  cluster->add_option("-o,--output", settings.output, "A .csv of id,cluster [standard output]");
  CLI::App* classify =
      app.add_subcommand("classify", "Forge a graph and spread a few labels over it");
  classify->add_option("-o,--output", settings.output,
                       "A .csv of id,label,confidence [standard output]");
  add_learner_options(*classify, settings);
  for (CLI::App* command : {forge, cluster, classify}) {
    add_input_options(*command, settings);
    add_method_options(*command, settings);
    add_solver_options(*command, settings);
  }

  const CLI::App* list = app.add_subcommand("list", "Show the sets, objectives and methods");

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
  return demo->parsed() ? run_demo(demo_settings, console) : run_pipeline(settings, console);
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
