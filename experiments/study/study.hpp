#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <gramsmith/experiments/study/own_methods.hpp>
#include <gramsmith/experiments/study/trial.hpp>

namespace gramsmith {

/// How every variant is tried.
struct Protocol {
  /// "ncut" alone, or any of "gfhf", "lgc", "green" and "poisson". By default "ncut", or "gfhf" for
  /// a method that uses labels.
  std::vector<std::string> learners{};
  /// For classifiers: shares of each class to label or, from 1 up, numbers of labels for each.
  std::vector<double> labels{0.3};
  /// Random draws, for each entry of `labels` and each combination of `vary`.
  std::size_t trials = 20;
  std::uint64_t seed = 0;
  /// Of k-means in each trial.
  std::size_t restarts = 10;
  Variations vary{};
};

struct StudyProgress {
  /// Rows of trials.csv. `done` includes those of an earlier run.
  std::size_t done = 0;
  std::size_t total = 0;
  double seconds = 0.0;
  std::optional<double> seconds_left{};
};

struct StudyOptions {
  /// The folder for the results, where a stopped study resumes. Without one nothing is written.
  std::optional<std::filesystem::path> out{};
  /// The folder of the data. By default `file` is beside the study file, and `source` in the cache.
  std::optional<std::filesystem::path> data{};
  /// If not empty, the only data sets to run, by name.
  std::vector<std::string> datasets{};
  /// Three trials, and the first setting of each sweep.
  bool quick = false;
  /// On data of over 1,000 points, ten splits and the first three settings of each sweep.
  bool brief = false;
  /// Under mpirun or srun, shares the work among the ranks, which must all make this same call.
  bool mpi = false;
  /// By default all cores, or one for each MPI rank.
  std::optional<std::size_t> threads{};
  /// Called on the caller's thread, at the start, several times a second and at the end.
  std::function<Control(const StudyProgress&)> observer{};
};

struct StudyResult {
  /// False if the observer stopped the study. The members below are then empty, as they are on
  /// every MPI rank but the first.
  bool finished = false;
  std::vector<Trial> trials{};
  std::vector<Effect> effects{};
  /// The tables, as Markdown.
  std::string summary{};
  std::vector<std::string> warnings{};
  /// It needs two data sets.
  std::vector<RankComparison> ranks{};
};

/// Runs a study file, in which `methods` may be named. Throws `InputError` for bad input. While it
/// runs, the BLAS is held to one thread, so that results do not depend on `options.threads`.
StudyResult run_study(const std::filesystem::path& file, const StudyOptions& options = {},
                      const OwnMethods& methods = {});

}  // namespace gramsmith
