#include <cstdlib>
#include <fstream>

#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/mpi/ranks.hpp>

namespace gramsmith::detail {
namespace {

std::optional<int> launcher_number(const char* variable) {
  const char* text = std::getenv(variable);
  const auto number = parse_count(text != nullptr ? text : "");
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

}  // namespace

bool has_controlling_terminal() { return std::ifstream("/dev/tty").is_open(); }

Launch launch_of_process(bool on_terminal) {
  // First, since mpirun starts its daemons by srun, and the ranks inherit their variables.
  if (const auto count = launcher_number("OMPI_COMM_WORLD_SIZE")) {
    return {launcher_number("OMPI_COMM_WORLD_RANK").value_or(0), count};
  }
  // A command in the shell of `srun --pty`, whose other tasks have ended. The tasks of an srun in
  // that shell inherit the variable, but not the terminal.
  if (on_terminal && launcher_number("SLURM_PTY_PORT")) {
    return {};
  }
  // Not SLURM_NTASKS, which the single process of a batch script has too.
  const auto tasks = launcher_number("SLURM_STEP_NUM_TASKS");
  const auto task = launcher_number("SLURM_PROCID");
  if (const auto rank = launcher_number("PMIX_RANK")) {
    return {*rank, rank == task ? tasks : std::nullopt};
  }
  if (const auto count = launcher_number("PMI_SIZE")) {
    return {launcher_number("PMI_RANK").value_or(0), count};
  }
  return tasks ? Launch{task.value_or(0), tasks, false} : Launch{};
}

}  // namespace gramsmith::detail
