#include <doctest/doctest.h>

#include <gramsmith/experiments/mpi/ranks.hpp>

#include "support/environment.hpp"

namespace gramsmith::test {
namespace {

/// As "rank/count", with a question mark for what is unknown.
std::string launch_under(std::map<std::string, std::string> variables, bool on_terminal = false) {
  // The tests themselves may run under a launcher.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "SLURM_PTY_PORT", "SLURM_STEP_NUM_TASKS",
                           "SLURM_PROCID", "PMIX_RANK", "PMI_SIZE"}) {
    variables.try_emplace(name);
  }
  const Environment environment(variables);
  const detail::Launch launch = detail::launch_of_process(on_terminal);
  return std::to_string(launch.rank) + '/' + (launch.count ? std::to_string(*launch.count) : "?") +
         (launch.connects ? "" : " apart");
}

TEST_CASE("ranks are recognised under mpirun, Slurm, PMIx and PMI") {
  CHECK(launch_under({{"SLURM_STEP_NUM_TASKS", "8"}, {"SLURM_PROCID", "5"}, {"PMIX_RANK", "5"}}) ==
        "5/8");
  CHECK(launch_under({{"SLURM_STEP_NUM_TASKS", "8"}, {"SLURM_PROCID", "5"}}) == "5/8 apart");
  CHECK(launch_under({{"PMIX_RANK", "2"}}) == "2/?");
  CHECK(launch_under({{"PMI_SIZE", "4"}, {"PMI_RANK", "3"}}) == "3/4");
  CHECK(launch_under({{"OMPI_COMM_WORLD_SIZE", "16"},
                      {"OMPI_COMM_WORLD_RANK", "9"},
                      {"SLURM_STEP_NUM_TASKS", "2"},
                      {"SLURM_PROCID", "1"}}) == "9/16");
}

TEST_CASE("a batch script and an interactive shell of Slurm are one process") {
  CHECK(launch_under({}) == "0/1");
  CHECK(launch_under({{"SLURM_NTASKS", "8"}, {"SLURM_PROCID", "0"}}) == "0/1");
  CHECK(launch_under({{"SLURM_STEP_NUM_TASKS", "8"}, {"SLURM_PTY_PORT", "40000"}}, true) == "0/1");
  // An srun in that shell.
  CHECK(launch_under({{"SLURM_STEP_NUM_TASKS", "8"},
                      {"SLURM_PTY_PORT", "40000"},
                      {"SLURM_PROCID", "5"},
                      {"PMIX_RANK", "5"}}) == "5/8");
}

}  // namespace
}  // namespace gramsmith::test
