#include <algorithm>

#include <gramsmith/experiments/cli/arguments.hpp>
#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/cli/flags.hpp>
#include <gramsmith/experiments/cli/study_commands.hpp>
#include <gramsmith/experiments/methods/methods.hpp>
#include <gramsmith/experiments/results/build_facts.hpp>
#include <gramsmith/framework/base/address_space.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {
namespace {

void add_predict_options(CLI::App& command, std::string& model, Settings& settings) {
  command.add_option("model", model, "The .json file of --save-model")->required();
  command
      .add_option("input", settings.inputs, "New points, with the same features; several for views")
      ->required();
  add_flags(command, used_in::predict, settings);
}

/// Threads that spin while they wait are many times slower without a core each.
std::size_t threads_to_use(const Settings& settings, const Console& console) {
  if (!settings.threads) {
    return thread_count();
  }
  const std::size_t asked = *settings.threads;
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
  const auto add_run = [&](const char* name, Places place, const char* description) {
    CLI::App& command = *app.add_subcommand(name, description);
    add_input_files(command, settings);
    add_flags(command, place, settings);
  };
  add_run("forge", used_in::forge, "Learn a better graph");
  add_run("cluster", used_in::cluster, "Learn a graph and cluster it");
  add_run("classify", used_in::classify, "Learn a graph and spread a few labels over it");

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
  const std::string name = app.get_subcommands().front()->get_name();
  if (const auto code = studies.run(name, console)) {
    return *code;
  }
  const ThreadCount threads(threads_to_use(settings, console));
  reserve_blas_buffers(thread_count());
  if (demo->parsed()) {
    return run_demo(demo_settings, console);
  }
  settings.command = enum_named<Command>(name);
  settle_options(settings);
  if (predict->parsed()) {
    return run_predict(settings, model, console);
  }
  if (const auto note = choose_default_method(settings)) {
    console.err << "note: " << *note << '\n';
  }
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
