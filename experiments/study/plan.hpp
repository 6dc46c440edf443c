#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <gramsmith/experiments/study/design.hpp>
#include <gramsmith/experiments/trials/draws.hpp>

// A design with its defaults filled in, cut into the solves and the jobs that it takes. Where the
// trials vary the data, each has its own instance of every input and solve.
namespace gramsmith::detail {

/// A data set under one variation.
struct Sample {
  const DataSpec* data;
  /// What the trials draw from: the data, or its graph if they vary edges.
  SharedData source;
  std::size_t variation;
  std::size_t trials;
};

/// A graph, or a list of kernels, of one sample.
struct InputPlan {
  std::size_t sample;
  /// Empty for outside methods, which get the data itself.
  std::string graph;
  Settings settings;
  InputForm form = InputForm::dense_graph;
};

/// A solve without labels, which all the trials of the same data share.
struct SharedSolve {
  std::size_t input;
  MethodConfig config;
  /// The solve whose solution it starts from.
  std::optional<std::size_t> start;
};

/// A variant on one input.
struct Cell {
  const MethodSpec* method;
  std::size_t input;
  std::size_t solve;
  /// If it uses labels, what each split solves, starting from the solve.
  std::optional<MethodConfig> per_split;
  std::size_t trials;
  /// Its jobs follow, by amount of labels and then by trial.
  std::size_t first_job;
};

/// One trial of a cell, with every learner.
struct Job {
  std::size_t cell;
  std::optional<double> labels;
  std::size_t trial;
  /// Which draw of the data it has: its trial's, or the first if they are all the same.
  std::size_t draw;
};

struct StudyPlan {
  const Design& design;
  /// The amounts of labels; for clustering, one that is empty.
  std::vector<std::optional<double>> amounts{std::nullopt};
  std::vector<Variation> variations{};
  /// How data that is no graph becomes one, if the trials vary edges.
  std::optional<Settings> graph_to_vary{};
  std::vector<Sample> samples{};
  std::vector<InputPlan> inputs{};
  std::vector<SharedSolve> solves{};
  std::vector<Cell> cells{};
  std::vector<Job> jobs{};
  /// The most memory that one thread needs.
  double bytes_per_thread = 0.0;
  Texts warnings{};

  [[nodiscard]] const Cell& cell_of(std::size_t job) const { return cells[jobs[job].cell]; }
  [[nodiscard]] const MethodConfig& config_of(const Cell& cell) const {
    return cell.per_split ? *cell.per_split : solves[cell.solve].config;
  }
  [[nodiscard]] const Sample& sample_of(const Cell& cell) const {
    return samples[inputs[cell.input].sample];
  }
  [[nodiscard]] const DataSpec& data_of(const Cell& cell) const { return *sample_of(cell).data; }

  [[nodiscard]] std::uint32_t seed_of(std::size_t trial) const;
  [[nodiscard]] SharedData draw(const Sample& sample, std::size_t trial) const;

  /// A job's rows, without results.
  [[nodiscard]] std::vector<Trial> blank_rows(const Job& job) const;
};

/// Throws an InputError for whatever can be seen to fail before the work starts.
StudyPlan make_plan(const Design& design, const StudyOptions& options);

}  // namespace gramsmith::detail
