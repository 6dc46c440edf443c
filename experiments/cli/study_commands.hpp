#pragma once

#include <CLI/CLI.hpp>

#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/cli/fetch.hpp>

namespace gramsmith::detail {

/// `study`, `reproduce`, `ablate` and `fetch`. It must outlive the parsing.
class StudyCommands {
 public:
  void add_to(CLI::App& app);

  /// Nothing if `command` is none of these.
  [[nodiscard]] std::optional<ExitCode> run(const std::string& command,
                                            const Console& console) const;

 private:
  void add_run_options(CLI::App& command);
  void add_ablate(CLI::App& command);

  /// The study file, or the name of a reproduction.
  std::string study_;
  StudyOptions options_{.mpi = true};
  std::optional<std::filesystem::path> export_;
  AblateSettings ablate_;
  FetchSettings fetch_;
};

}  // namespace gramsmith::detail
