#pragma once

#include <optional>

namespace gramsmith::detail {

/// What mpirun, srun or another launcher says of this process, known without starting MPI.
struct Launch {
  int rank = 0;
  /// PMIx tells it only to MPI.
  std::optional<int> count = 1;
  /// Whether the launcher lets the ranks find each other.
  bool connects = true;

  [[nodiscard]] bool alone() const { return count == 1; }
};

bool has_controlling_terminal();

Launch launch_of_process(bool on_terminal = has_controlling_terminal());

}  // namespace gramsmith::detail
