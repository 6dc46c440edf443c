#include <array>
#include <atomic>
#include <csignal>
#include <thread>
#include <unistd.h>

#include <boost/core/noncopyable.hpp>

#include <gramsmith/experiments/files/io/signal_cleanup.hpp>

namespace gramsmith::detail {
namespace {

/// What users, shells, schedulers and resource limits send to end a program.
constexpr std::array fatal_signals{SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
                                   SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

/// A handler may run on any thread, and cannot take a mutex.
std::atomic_flag registry_busy;
std::list<std::string> registered_paths;

/// Its holder must not allocate: the handler that waits may have interrupted malloc.
class RegistryLock : private boost::noncopyable {
 public:
  RegistryLock() {
    sigset_t all{};
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &mask_before_);
    while (registry_busy.test_and_set()) {
      std::this_thread::yield();
    }
  }
  ~RegistryLock() {
    registry_busy.clear();
    pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr);
  }

 private:
  sigset_t mask_before_{};
};

void swap_handlers(sighandler_t from, sighandler_t to) {
  for (const int signal : fatal_signals) {
    if (struct sigaction action{};
        sigaction(signal, nullptr, &action) == 0 && action.sa_handler == from) {
      action.sa_handler = to;
      sigaction(signal, &action, nullptr);
    }
  }
}

}  // namespace

RemoveOnSignal::RemoveOnSignal(std::string path) {
  std::list<std::string> own;
  entry_ = own.insert(own.end(), std::move(path));
  const RegistryLock lock;
  if (registered_paths.empty()) {
    swap_handlers(SIG_DFL, clean_up_and_die);
  }
  registered_paths.splice(registered_paths.end(), own);
}

RemoveOnSignal::~RemoveOnSignal() {
  std::list<std::string> own;
  const RegistryLock lock;
  own.splice(own.end(), registered_paths, entry_);
  if (registered_paths.empty()) {
    swap_handlers(clean_up_and_die, SIG_DFL);
  }
}

void clean_up_and_die(int signal) {
  // Never released, so that no other thread begins a file.
  const RegistryLock lock;
  for (const std::string& path : registered_paths) {
    unlink(path.c_str());
  }
  sigset_t only{};
  sigemptyset(&only);
  sigaddset(&only, signal);
  static_cast<void>(std::signal(signal, SIG_DFL));
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  static_cast<void>(std::raise(signal));
  // The first process of a container is immune to its own signals.
  _exit(128 + signal);
}

}  // namespace gramsmith::detail
