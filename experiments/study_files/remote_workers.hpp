#pragma once

#include <functional>
#include <string>

#include <gramsmith/experiments/mpi/ranks.hpp>
#include <gramsmith/experiments/study/engine.hpp>

// The messages by which the other MPI ranks get jobs from the first.
namespace gramsmith::detail {

class RemoteWorkers {
 public:
  /// `fingerprint` tells ranks that were given different studies apart.
  RemoteWorkers(const Ranks& ranks, std::string fingerprint)
      : ranks_(ranks), fingerprint_(std::move(fingerprint)), working_(ranks.count() - 1) {}

  /// On the first rank: answers the requests that are waiting. Returns whether more may come.
  bool serve(const JobExchange& exchange);

  /// On the first rank: tells the others whether the study is finished.
  void announce(bool finished) const;

  /// On every other rank: runs jobs until none is left or it is `interrupted`, and returns what the
  /// first announces.
  [[nodiscard]] bool work(const StudyPlan& plan, std::size_t threads,
                          const std::function<bool()>& interrupted) const;

 private:
  const Ranks& ranks_;
  std::string fingerprint_;
  int working_;
};

}  // namespace gramsmith::detail
