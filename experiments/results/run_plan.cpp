#include <gramsmith/experiments/results/row_formats.hpp>
#include <gramsmith/experiments/results/run_plan.hpp>
#include <gramsmith/framework/base/address_space.hpp>
#include <gramsmith/framework/base/memory.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t most_threads_per_rank = 256;

}  // namespace

std::size_t trials_fitting(double bytes, const StudyPlan& plan) {
  // Without a limit the bytes are infinite, which no integer holds.
  return static_cast<std::size_t>(std::min(1e6, bytes / std::max(plan.bytes_per_thread, 1.0)));
}

std::size_t threads_for(const StudyPlan& plan, std::size_t wanted) {
  const std::size_t threads =
      std::min({wanted, plan.jobs.size(), most_threads_per_rank, threads_in_address_space()});
  reserve_blas_buffers(threads);
  return std::min(threads, std::max<std::size_t>(trials_fitting(address_space_left(), plan), 1));
}

Published run_plan(const StudyPlan& plan, const Json& study, const StudyOptions& options,
                   const Workforce& workforce) {
  const Json run = describe_run(workforce.threads, workforce.ranks);
  std::optional<ResultsFolder> folder;
  std::vector<Record> records;
  if (options.out) {
    records = folder.emplace(*options.out, study, run).read_records(plan);
  }
  const auto save = [&](Record& record) {
    // Every record passes through text, so that it is the same whether it is new, sent or resumed.
    record = record_from_json(Json::parse(as_text(record_to_json(record))));
    if (folder) {
      folder->append(record);
    }
  };
  const TrialHooks hooks{options.observer, save};
  const bool finished = workforce.run ? workforce.run(records, hooks)
                                      : run_trials(plan, records, workforce.threads, hooks);
  return finished ? publish(plan, records, folder ? folder->runs() : Json::array({run}), folder)
                  : Published{};
}

}  // namespace gramsmith::detail
