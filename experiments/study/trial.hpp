#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include <gramsmith/experiments/trials/variations.hpp>

namespace gramsmith {

/// One row of trials.csv: see docs/results.md. What does not apply is empty.
struct Trial {
  std::string dataset;
  std::string graph;
  std::string variant;
  std::string learner;
  /// The share of each class that was labelled or, from 1 up, their number.
  std::optional<double> labels{};
  std::size_t trial = 0;
  std::uint32_t seed = 0;

  /// "ok", "iteration-limit" or "time-limit"; or, without scores, "infeasible", "unbounded" or
  /// "failed".
  std::string status = "ok";
  std::optional<double> accuracy{};
  std::optional<double> nmi{};
  std::optional<double> purity{};
  std::optional<double> ari{};
  std::optional<std::size_t> unreached{};

  std::string solver_status{};
  std::optional<std::size_t> rank{};
  std::optional<std::size_t> iterations{};
  std::optional<double> objective{};
  /// The graph's relative distance from each set, those that an ablation left out included.
  std::map<std::string, double> violations{};
  /// Of the solve that gave the graph, which other trials may share.
  double solve_seconds = 0.0;
  double learn_seconds = 0.0;
  std::string message{};

  Variation variation{};
  /// The accuracy in a cross-validation on the known labels, where they choose among settings.
  std::optional<double> validation{};
  /// From the trial's data to its answer, with whatever it shares with other trials.
  std::optional<double> total_seconds{};
};

/// A difference in accuracy between variants, paired by trial.
struct Effect {
  std::string name;
  std::string dataset;
  std::string graph;
  std::string learner;
  std::optional<double> labels;
  double difference = 0.0;
  /// Half the width of its 95% interval, which allows for the trials' overlap. It needs two trials.
  std::optional<double> margin{};
  /// Those in which every variant that it compares has a score.
  std::size_t trials = 0;
  /// Whether one of their solves stopped at a limit.
  bool at_limit = false;
  Variation variation{};
  /// Two-sided. It is empty if all trials score the same points, or if the test labels picked the
  /// setting.
  std::optional<double> p{};
};

/// Two variants compared over all data sets, by their mean in the study's first metric on each.
struct RankComparison {
  std::string variant;
  std::string other;
  std::string learner;
  std::optional<double> labels;
  Variation variation;
  /// Among all variants. The best is 1.
  double mean_rank = 0.0;
  double other_mean_rank = 0.0;
  /// Of all variants together. It needs three.
  std::optional<double> friedman_p{};
  double wilcoxon_p = 1.0;
  /// Wilcoxon's, corrected for all pairs.
  double holm_p = 1.0;
  /// Whether that and Friedman's are below 0.05.
  bool significant = false;
};

}  // namespace gramsmith
