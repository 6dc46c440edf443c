#pragma once

#include <gramsmith/experiments/pipeline/settings.hpp>
#include <gramsmith/experiments/study/design.hpp>

// What the commands do once their arguments are parsed.
namespace gramsmith::detail {

/// `forge`, which `cluster` and `classify` continue. Nothing is written until all is done.
ExitCode run_pipeline(Settings settings, const Console& console);

/// Labels the one input by `model`. Of the other settings it reads the output and the true classes.
ExitCode run_predict(Settings settings, const std::string& model, const Console& console);

/// Prints every set, objective and method that can be chosen by name.
ExitCode run_list(const Console& console);

struct DemoSettings {
  std::string figure = "demo.png";
  double noise = 1.0;
  std::uint64_t seed = 0;
};

/// The NLK paper's toy example and its Figure 1.
ExitCode run_demo(const DemoSettings& settings, const Console& console);

struct AblateSettings {
  /// The input and the method.
  Settings pipeline{};
  /// Its labels are empty unless they were given.
  Protocol protocol{.labels = {}};
  bool leave_one_out = false;
  Texts radii{};
};

/// The study that `ablate` runs. It reads the input.
Design design_ablation(AblateSettings settings);

}  // namespace gramsmith::detail
