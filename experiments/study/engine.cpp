#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <set>

#include <gramsmith/experiments/study/engine.hpp>
#include <gramsmith/experiments/study/worker_pool.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>

namespace gramsmith::detail {
namespace {

/// Hands out the jobs that are left, so that each graph is learned by one thread, and keeps count.
class Dispatcher {
 public:
  /// Jobs that have rows in `records` are done, unless they failed.
  Dispatcher(const StudyPlan& plan, const std::vector<Record>& records)
      : plan_(plan), costs_(plan.jobs.size()) {
    std::set<std::pair<std::size_t, std::size_t>> counted;
    for (std::size_t job = 0; job < plan.jobs.size(); ++job) {
      if (!records[job].rows.empty() && !records[job].failed()) {
        continue;
      }
      group_of(job).jobs.push_back(job);
      ++jobs_left_;
      // A rough guess: a solve costs as much as a hundred trials, and both grow a little slower
      // than n³.
      const Cell& cell = plan.cell_of(job);
      const bool is_first = counted.emplace(cell.solve, plan.jobs[job].draw).second;
      const double solves = (cell.per_split ? 1.0 : 0.0) + (is_first ? 1.0 : 0.0);
      costs_[job] = (0.01 + solves) * std::pow(plan.data_of(cell).points(), 2.5);
      cost_left_ += costs_[job];
    }
    first_unstarted_ = groups_.begin();
  }

  /// The next job for a thread of this MPI rank, which ran `last` before.
  std::optional<std::size_t> next(int rank, std::optional<std::size_t> last) {
    Group* group = last ? &group_of(*last) : nullptr;
    if (group == nullptr || group->jobs.empty()) {
      group = first_unstarted_ != groups_.end() ? &first_unstarted_++->second : group_to_join(rank);
      if (group == nullptr) {
        return std::nullopt;
      }
      group->ranks.push_back(rank);
    }
    const std::size_t job = group->jobs.front();
    group->jobs.pop_front();
    return job;
  }

  void mark_done(std::size_t job) {
    cost_done_ += costs_[job];
    cost_left_ -= costs_[job];
    --jobs_left_;
  }

  [[nodiscard]] StudyProgress progress(double seconds) const {
    const std::size_t rows = plan_.design.learners.size();
    StudyProgress now{(plan_.jobs.size() - jobs_left_) * rows, plan_.jobs.size() * rows, seconds};
    if (cost_done_ > 0.0) {
      now.seconds_left = jobs_left_ == 0 ? 0.0 : seconds * std::max(cost_left_, 0.0) / cost_done_;
    }
    return now;
  }

 private:
  /// The jobs that share a solve, or a chain of them.
  struct Group {
    std::deque<std::size_t> jobs;
    std::vector<int> ranks;
  };

  Group& group_of(std::size_t job) {
    std::size_t first = plan_.cell_of(job).solve;
    while (const auto before = plan_.solves[first].start) {
      first = *before;
    }
    return groups_[{plan_.inputs[plan_.solves[first].input].sample, plan_.jobs[job].draw, first}];
  }

  // Another rank would have to solve again, which pays only where each split needs a solve anyway.
  Group* group_to_join(int rank) {
    const auto solves = [&](std::size_t job) { return plan_.cell_of(job).per_split.has_value(); };
    Group* best = nullptr;
    for (auto& [key, group] : groups_) {
      if (!group.jobs.empty() && (best == nullptr || group.jobs.size() > best->jobs.size()) &&
          (std::ranges::count(group.ranks, rank) > 0 || std::ranges::any_of(group.jobs, solves))) {
        best = &group;
      }
    }
    return best;
  }

  const StudyPlan& plan_;
  /// By sample, draw and first solve, so that those of one input follow each other.
  std::map<std::array<std::size_t, 3>, Group> groups_;
  decltype(groups_)::iterator first_unstarted_;
  std::vector<double> costs_;
  double cost_done_ = 0.0;
  double cost_left_ = 0.0;
  std::size_t jobs_left_ = 0;
};

}  // namespace

bool run_trials(const StudyPlan& plan, std::vector<Record>& records, std::size_t threads,
                const TrialHooks& hooks) {
  constexpr double seconds_between_reports = 0.1;
  const Stopwatch watch;
  records.resize(plan.jobs.size());
  Dispatcher dispatcher(plan, records);
  const JobExchange exchange = [&](int rank, std::optional<std::size_t> last, Record record) {
    if (last) {
      if (hooks.save) {
        hooks.save(record);
      }
      records[*last] = std::move(record);
      dispatcher.mark_done(*last);
    }
    return dispatcher.next(rank, last);
  };
  WorkerPool pool(plan, std::bind_front(exchange, 0));
  const JobExchange unless_stopping = [&](int rank, auto last, Record record) {
    return pool.stopping() ? std::nullopt : exchange(rank, last, std::move(record));
  };
  StudyProgress progress;
  const auto report = [&] {
    auto guard = pool.lock();
    progress = dispatcher.progress(watch.seconds());
    guard.unlock();
    if (hooks.observer && hooks.observer(progress) == Control::stop) {
      pool.stop();
    }
  };
  report();
  // Other ranks are idle while they wait for an answer.
  pool.run(threads, std::chrono::milliseconds(hooks.serve_ranks ? 1 : 50), [&] {
    if (watch.seconds() > progress.seconds + seconds_between_reports) {
      report();
    }
    const auto guard = pool.lock();
    return hooks.serve_ranks && hooks.serve_ranks(unless_stopping);
  });
  report();
  return progress.done == progress.total;
}

}  // namespace gramsmith::detail
