#include <algorithm>
#include <cstdint>
#include <cstdlib>

#ifdef GRAMSMITH_MPI
#define OMPI_SKIP_MPICXX
#include <mpi.h>
#endif

#include <gramsmith/experiments/mpi/ranks.hpp>
#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::detail {
namespace {

#ifdef GRAMSMITH_MPI
MPI_Comm channel = MPI_COMM_NULL;

/// After a failure in mid-study the other ranks are not coming, and waiting for them would hang.
void finalize_if_finished() {
  if (channel == MPI_COMM_NULL) {
    MPI_Finalize();
  }
}
#endif

}  // namespace

std::size_t share_of_node(std::size_t slots, int place, int ranks) {
  return (std::max<std::size_t>(slots, 1) + ranks - 1 - place) / ranks;
}

#ifdef GRAMSMITH_MPI

// MPI's default handler ends the job on an error, so its return codes carry none.
Ranks::Ranks(bool together) {
  const Launch launch = launch_of_process();
  if (!together || launch.alone()) {
    return;
  }
  int started = 0;
  int support = 0;
  MPI_Initialized(&started);
  if (started == 0) {
    if (!launch.connects) {
      reject("srun started several tasks without PMIx, so each would do all the work; use ",
             "srun --mpi=pmix, or mpirun");
    }
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &support);
    static_cast<void>(std::atexit(finalize_if_finished));
  }
  MPI_Query_thread(&support);
  if (support < MPI_THREAD_SERIALIZED) {
    reject("a study needs MPI to be started with MPI_THREAD_SERIALIZED or more");
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);
  if (rank_ != launch.rank || count_ != launch.count.value_or(count_)) {
    reject("Open MPI cannot join the ranks of this launcher, so each would do all the work; use ",
           "its own mpirun, or srun --mpi=pmix");
  }
  if (count_ > 1) {
    MPI_Comm_dup(MPI_COMM_WORLD, &channel);
  }
}

std::size_t Ranks::share(std::size_t slots) const {
  int place = 0;
  int ranks = 1;
  std::uint64_t least = slots;
  if (count_ > 1) {
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(channel, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_size(node, &ranks);
    MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_UINT64_T, MPI_MIN, node);
    MPI_Comm_free(&node);
  }
  return share_of_node(least, place, ranks);
}

void Ranks::send(int to, const std::string& text) const {
  if (count_ > 1) {
    MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, to, 0, channel);
  }
}

std::optional<Ranks::Message> Ranks::poll() const {
  int arrived = 0;
  MPI_Status status{};
  if (count_ > 1) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, channel, &arrived, &status);
  }
  if (arrived == 0) {
    return std::nullopt;
  }
  int size = 0;
  MPI_Get_count(&status, MPI_CHAR, &size);
  Message message{status.MPI_SOURCE, std::string(size, ' ')};
  MPI_Recv(message.text.data(), size, MPI_CHAR, message.sender, 0, channel, MPI_STATUS_IGNORE);
  return message;
}

void Ranks::finish() const {
  if (count_ > 1) {
    MPI_Barrier(channel);
    MPI_Comm_free(&channel);
  }
}

#else

Ranks::Ranks(bool together) {
  if (const Launch launch = launch_of_process();
      together && (launch.rank > 0 || launch.count > 1)) {
    reject(
        "this build has no MPI, so every rank would do all the work; install Open MPI "
        "(libopenmpi-dev) and build with -DGRAMSMITH_MPI=ON");
  }
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): there is no other rank.
std::size_t Ranks::share(std::size_t slots) const { return share_of_node(slots, 0, 1); }
void Ranks::send(int /*to*/, const std::string& /*text*/) const {}
std::optional<Ranks::Message> Ranks::poll() const { return std::nullopt; }
void Ranks::finish() const {}
// NOLINTEND(readability-convert-member-functions-to-static)

#endif

}  // namespace gramsmith::detail
