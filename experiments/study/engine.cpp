#include <gramsmith/experiments/study/dispatcher.hpp>
#include <gramsmith/experiments/study/engine.hpp>
#include <gramsmith/experiments/study/worker_pool.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>

namespace gramsmith::detail {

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
