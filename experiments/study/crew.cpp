#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include <gramsmith/experiments/study/crew.hpp>
#include <gramsmith/experiments/study/dispatcher.hpp>
#include <gramsmith/experiments/study/worker.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {
namespace {

using namespace std::chrono_literals;

/// Takes the last job of a thread, if it had one, with its record, and gives the next.
using Exchange =
    std::function<std::optional<std::size_t>(std::optional<std::size_t> last, const Json& record)>;

/// The threads of one rank.
class Shift {
 public:
  /// `exchange` is called with the lock held.
  Shift(const Crew& crew, Exchange exchange)
      : plan_(crew.plan),
        exchange_(std::move(exchange)),
        workshop_(crew.plan, [this](const Progress& /*progress*/) {
          return stopping_ ? Control::stop : Control::proceed;
        }) {}
  Shift(const Shift&) = delete;
  Shift(Shift&&) = delete;
  Shift& operator=(const Shift&) = delete;
  Shift& operator=(Shift&&) = delete;
  ~Shift() { stop(); }

  void start(std::size_t threads) {
    while (threads_.size() < threads) {
      threads_.push_back(std::async(std::launch::async, [this] { work(); }));
    }
  }

  void stop() { stopping_ = true; }
  [[nodiscard]] bool stopping() const { return stopping_; }
  [[nodiscard]] std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

  /// Waits for this long at most, and throws what a thread threw.
  bool is_over(std::chrono::milliseconds wait) {
    threads_.empty() ? std::this_thread::sleep_for(wait)
                     : static_cast<void>(threads_.front().wait_for(wait));
    for (auto& thread : threads_) {
      if (thread.wait_for(0ms) == std::future_status::ready) {
        std::exchange(thread, {}).get();
        break;
      }
    }
    std::erase_if(threads_, [](const auto& thread) { return !thread.valid(); });
    return threads_.empty();
  }

 private:
  void work() {
    mark_as_helper_thread();
    Worker worker(plan_, workshop_);
    std::optional<std::size_t> job;
    Json record;
    Lazy<Forged> forging;
    // A job that a stop has cut short is not reported.
    while (!stopping_) {
      {
        const auto guard = lock();
        job = exchange_(job, record);
        if (!job) {
          return;
        }
        forging = workshop_.forging(plan_.cells[plan_.jobs[*job].cell].forging);
      }
      record = record_to_json(worker.run(*job, forging));
    }
  }

  const StudyPlan& plan_;
  Exchange exchange_;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  Workshop workshop_;
  /// Last, so that they are joined before the rest goes.
  std::vector<std::future<void>> threads_;
};

std::optional<std::size_t> job_in(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<std::size_t>());
}

Json ask_leader(const Ranks& ranks, const Json& request) {
  ranks.send(0, as_text(request));
  auto reply = ranks.poll();
  for (; !reply; reply = ranks.poll()) {
    std::this_thread::sleep_for(500us);
  }
  return Json::parse(reply->text);
}

/// Answers the requests that are waiting. Returns how many ranks have no more.
template <class Swap>
int serve_ranks(const Crew& crew, bool stopping, const Swap& swap) {
  int over = 0;
  while (const auto message = crew.ranks.poll()) {
    const Json request = Json::parse(message->text);
    if (request.is_null()) {
      ++over;
    } else if (request["study"] != crew.fingerprint) {
      reject("rank ", message->sender, " has other options or data than rank 0");
    } else {
      const auto job = stopping ? std::nullopt
                                : swap(message->sender, job_in(request["last"]), request["record"]);
      crew.ranks.send(message->sender, as_text(or_null(job)));
    }
  }
  return over;
}

}  // namespace

bool lead(const Crew& crew, std::vector<Record>& records,
          const std::function<void(const Record&)>& keep,
          const std::function<Control(const StudyProgress&)>& observer) {
  const Stopwatch watch;
  Dispatcher dispatcher(crew.plan, records);
  // Every record passes through text, so that it is the same whether it is new, sent or resumed.
  const auto swap = [&](int rank, std::optional<std::size_t> last, const Json& record) {
    if (last) {
      records[*last] = record_from_json(Json::parse(as_text(record)));
      keep(records[*last]);
      dispatcher.mark_done(*last);
    }
    return dispatcher.next(rank, last);
  };
  Shift shift(crew, [&](auto last, const Json& record) { return swap(0, last, record); });
  const auto report = [&] {
    auto guard = shift.lock();
    const StudyProgress progress = dispatcher.progress(watch.seconds());
    guard.unlock();
    if (observer && observer(progress) == Control::stop) {
      shift.stop();
    }
    return progress;
  };
  double reported = report().seconds;
  shift.start(crew.threads);
  int working = crew.ranks.count() - 1;
  while (!shift.is_over(working > 0 ? 1ms : 50ms) || working > 0) {
    if (watch.seconds() > reported + 0.1) {
      reported = report().seconds;
    }
    const auto guard = shift.lock();
    working -= serve_ranks(crew, shift.stopping(), swap);
  }
  const StudyProgress last = report();
  for (int rank = 1; rank < crew.ranks.count(); ++rank) {
    crew.ranks.send(rank, as_text(last.done == last.total));
  }
  return last.done == last.total;
}

bool follow(const Crew& crew, const std::function<bool()>& interrupted) {
  Shift shift(crew, [&](auto last, const Json& record) {
    return job_in(ask_leader(
        crew.ranks, {{"study", crew.fingerprint}, {"last", or_null(last)}, {"record", record}}));
  });
  shift.start(crew.threads);
  while (!shift.is_over(50ms)) {
    if (interrupted && interrupted()) {
      shift.stop();
    }
  }
  return ask_leader(crew.ranks, Json());
}

}  // namespace gramsmith::detail
