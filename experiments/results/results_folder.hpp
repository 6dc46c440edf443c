#pragma once

#include <cstdio>
#include <memory>
#include <vector>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/files/json.hpp>
#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/record.hpp>

// What a study's folder holds: the manifest, the journal, and at the end the tables and the report.
namespace gramsmith::detail {

/// All that decides the rows: options, seeds and the data's checksums.
Json describe_study(const StudyPlan& plan);

/// What this run uses, which may differ from the run that it resumes.
Json describe_run(std::size_t threads, int ranks);

/// The manifest and the journal of a study's folder, which one process holds at a time.
class ResultsFolder {
 public:
  /// Makes the folder, or checks that its results are of this study, which may have more methods.
  ResultsFolder(Path folder, Json study, const Json& run);

  /// What earlier runs finished, by job.
  [[nodiscard]] std::vector<Record> read_records(const StudyPlan& plan) const;

  /// Once this returns, killing the process does not lose the record.
  void append(const Record& record) const;

  void write_manifest(bool finished);

  [[nodiscard]] const Path& path() const { return folder_; }
  [[nodiscard]] const Json& runs() const { return manifest_["runs"]; }

 private:
  void open_journal();
  void check_stored(const Json& study) const;

  Path folder_;
  Json manifest_;
  std::shared_ptr<std::FILE> journal_;
};

}  // namespace gramsmith::detail
