#include <gramsmith/experiments/data/checksum.hpp>
#include <gramsmith/experiments/files/binary/variables.hpp>
#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/experiments/mpi/ranks.hpp>
#include <gramsmith/experiments/results/run_plan.hpp>
#include <gramsmith/experiments/study_files/remote_workers.hpp>
#include <gramsmith/experiments/study_files/run_study.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {
namespace {

/// By which a results folder knows the study again.
void add_checksums(Design& design) {
  for (DataSpec& data : design.data) {
    data.truth_sha256 = sha256_of_classes(data.truth);
  }
  for (MethodSpec& method : design.methods) {
    const Settings& settings = method.config.settings;
    for (const std::string& file : constraint_files(settings)) {
      if (const Path path = settings.folder / file;
          std::filesystem::is_regular_file(Source::parse(path).file)) {
        method.files.push_back({file, checksum_of(path).sha256});
      }
    }
    // Nothing less would show that a user has changed a set and compiled again.
    if (method.config.method.is_users && design.program_sha256.empty()) {
      design.program_sha256 = checksum_of("/proc/self/exe").sha256;
    }
  }
}

}  // namespace

std::size_t reading_threads(const StudyOptions& options) {
  const bool among_ranks = options.mpi && !launch_of_process().alone();
  return std::clamp<std::size_t>(options.threads.value_or(among_ranks ? 1 : thread_count()), 1,
                                 usable_cores());
}

StudyResult run_design(Design design, const StudyOptions& options,
                       const std::function<bool()>& interrupted) {
  // The BLAS rounds differently with each number of threads.
  const SerialBlas serial;
  add_checksums(design);
  const StudyPlan plan = make_plan(design, options);
  check_presentation(plan);
  const Json study = describe_study(plan);
  const Ranks ranks(options.mpi);
  // The ranks of a node share its memory.
  const std::size_t threads =
      threads_for(plan, std::min(options.threads.value_or(ranks.count() > 1 ? 1 : usable_cores()),
                                 ranks.share(trials_fitting(node_memory(), plan))));
  const std::string fingerprint = sha256(as_text(study));
  if (ranks.rank() > 0) {
    const bool finished = follow_first_rank(ranks, fingerprint, plan, threads, interrupted);
    ranks.finish();
    return {finished};
  }
  const auto lead = [&](std::vector<Record>& records, const TrialHooks& hooks) {
    const bool finished = lead_ranks(ranks, fingerprint, plan, records, threads, hooks);
    ranks.finish();
    return finished;
  };
  return run_plan(plan, study, options, {threads, ranks.count(), lead}).result;
}

}  // namespace gramsmith::detail
