#include <thread>

#include <gramsmith/experiments/results/row_formats.hpp>
#include <gramsmith/experiments/study/worker_pool.hpp>
#include <gramsmith/experiments/study_files/remote_workers.hpp>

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

bool lead_ranks(const Ranks& ranks, const std::string& fingerprint, const StudyPlan& plan,
                std::vector<Record>& records, std::size_t threads, TrialHooks hooks) {
  int working = ranks.count() - 1;
  const auto serve = [&](const JobExchange& exchange) {
    while (const auto message = ranks.poll()) {
      const Json request = Json::parse(message->text);
      if (request.is_null()) {
        --working;
      } else if (request["study"] != fingerprint) {
        reject("rank ", message->sender, " has other options or data than rank 0");
      } else {
        const auto job =
            exchange(message->sender, job_in(request["last"]), record_from_json(request["record"]));
        ranks.send(message->sender, as_text(or_null(job)));
      }
    }
    return working > 0;
  };
  if (working > 0) {
    hooks.serve_ranks = serve;
  }
  const bool finished = run_trials(plan, records, threads, hooks);
  for (int rank = 1; rank < ranks.count(); ++rank) {
    ranks.send(rank, as_text(finished));
  }
  return finished;
}

bool follow_first_rank(const Ranks& ranks, const std::string& fingerprint, const StudyPlan& plan,
                       std::size_t threads, const std::function<bool()>& interrupted) {
  WorkerPool pool(plan, [&](std::optional<std::size_t> last, const Record& record) {
    return job_in(ask_first_rank(
        ranks,
        {{"study", fingerprint}, {"last", or_null(last)}, {"record", record_to_json(record)}}));
  });
  pool.run(threads, std::chrono::milliseconds(50), [&] {
    if (interrupted && interrupted()) {
      pool.stop();
    }
    return false;
  });
  return ask_first_rank(ranks, Json());
}

}  // namespace gramsmith::detail
