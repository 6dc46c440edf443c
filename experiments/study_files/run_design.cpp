#include <gramsmith/experiments/data/checksum.hpp>
#include <gramsmith/experiments/mpi/ranks.hpp>
#include <gramsmith/experiments/study_files/remote_workers.hpp>
#include <gramsmith/experiments/study_files/results_folder.hpp>
#include <gramsmith/experiments/study_files/row_formats.hpp>
#include <gramsmith/experiments/study_files/run_study.hpp>
#include <gramsmith/framework/base/address_space.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t most_threads_per_rank = 256;

std::size_t threads_fitting(double bytes, const StudyPlan& plan) {
  // Without a limit the bytes are infinite, which no integer holds.
  return static_cast<std::size_t>(std::min(1e6, bytes / plan.bytes_per_thread));
}

/// The ranks of a node share its memory, but each has an address space of its own.
std::size_t threads_for(const StudyPlan& plan, const StudyOptions& options, const Ranks& ranks) {
  const std::size_t threads =
      std::min({options.threads.value_or(ranks.count() > 1 ? 1 : usable_cores()), plan.jobs.size(),
                most_threads_per_rank, threads_in_address_space(),
                ranks.share(threads_fitting(node_memory(), plan))});
  reserve_blas_buffers(threads);
  return std::min(threads, std::max<std::size_t>(threads_fitting(address_space_left(), plan), 1));
}

}  // namespace

std::size_t reading_threads(const StudyOptions& options) {
  const bool among_ranks = options.mpi && !launch_of_process().alone();
  return std::clamp<std::size_t>(options.threads.value_or(among_ranks ? 1 : thread_count()), 1,
                                 usable_cores());
}

StudyResult run_design(const Design& design, const StudyOptions& options,
                       const std::function<bool()>& interrupted) {
  // The BLAS rounds differently with each number of threads.
  const SerialBlas serial;
  const StudyPlan plan = make_plan(design, options);
  check_presentation(plan);
  const Json study = describe_study(plan);
  const Ranks ranks(options.mpi);
  const std::size_t threads = threads_for(plan, options, ranks);
  const std::string fingerprint = sha256(as_text(study));
  if (ranks.rank() > 0) {
    const bool finished = follow_first_rank(ranks, fingerprint, plan, threads, interrupted);
    ranks.finish();
    return {finished};
  }

  const Json run = describe_run(threads, ranks.count());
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
  const bool finished =
      lead_ranks(ranks, fingerprint, plan, records, threads, {options.observer, save});
  ranks.finish();
  if (!finished) {
    return {};
  }
  return publish(plan, records, folder ? folder->runs() : Json::array({run}), folder);
}

}  // namespace gramsmith::detail
