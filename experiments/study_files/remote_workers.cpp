#include <thread>

#include <gramsmith/experiments/study/worker_pool.hpp>
#include <gramsmith/experiments/study_files/remote_workers.hpp>
#include <gramsmith/experiments/study_files/row_formats.hpp>

namespace gramsmith::detail {
namespace {

std::optional<std::size_t> job_in(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<std::size_t>());
}

Json ask_first_rank(const Ranks& ranks, const Json& request) {
  ranks.send(0, as_text(request));
  auto reply = ranks.poll();
  for (; !reply; reply = ranks.poll()) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
  return Json::parse(reply->text);
}

}  // namespace

bool RemoteWorkers::serve(const JobExchange& exchange) {
  while (const auto message = ranks_.poll()) {
    const Json request = Json::parse(message->text);
    if (request.is_null()) {
      --working_;
    } else if (request["study"] != fingerprint_) {
      reject("rank ", message->sender, " has other options or data than rank 0");
    } else {
      const auto job =
          exchange(message->sender, job_in(request["last"]), record_from_json(request["record"]));
      ranks_.send(message->sender, as_text(or_null(job)));
    }
  }
  return working_ > 0;
}

void RemoteWorkers::announce(bool finished) const {
  for (int rank = 1; rank < ranks_.count(); ++rank) {
    ranks_.send(rank, as_text(finished));
  }
}

bool RemoteWorkers::work(const StudyPlan& plan, std::size_t threads,
                         const std::function<bool()>& interrupted) const {
  WorkerPool pool(plan, [&](std::optional<std::size_t> last, const Record& record) {
    return job_in(ask_first_rank(
        ranks_,
        {{"study", fingerprint_}, {"last", or_null(last)}, {"record", record_to_json(record)}}));
  });
  pool.run(threads, std::chrono::milliseconds(50), [&] {
    if (interrupted && interrupted()) {
      pool.stop();
    }
    return false;
  });
  return ask_first_rank(ranks_, Json());
}

}  // namespace gramsmith::detail
