#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace gramsmith::detail {

/// The processes that mpirun or srun started, or this one alone. For one thread at a time.
class Ranks {
 public:
  struct Message {
    int sender;
    std::string text;
  };

  /// Alone unless `together`. That throws an InputError if there are ranks that cannot be joined.
  explicit Ranks(bool together);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int count() const { return count_; }

  /// This rank's share of the threads that fit in its node's memory, which each rank of the node
  /// has put at `slots`. All ranks must call it.
  [[nodiscard]] std::size_t share(std::size_t slots) const;

  void send(int to, const std::string& text) const;
  [[nodiscard]] std::optional<Message> poll() const;

  /// Waits for all ranks. A program that ends without this makes mpirun end the others.
  void finish() const;

 private:
  int rank_ = 0;
  int count_ = 1;
};

/// How many threads the rank at this `place` among the `ranks` of a node may start, if the node's
/// memory holds `slots` of them. The first gets at least one, and others may get none.
std::size_t share_of_node(std::size_t slots, int place, int ranks);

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
