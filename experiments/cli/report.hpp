#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <gramsmith/experiments/methods/answers.hpp>
#include <gramsmith/experiments/metrics/scores.hpp>

namespace gramsmith::detail {

/// What a command found.
struct Outcome {
  /// For -k auto.
  std::optional<ClusterCount> count;
  Learned learned;
  /// The clusters or labels, and the coordinates or scores that gave them.
  std::optional<Labels> groups;
  arma::mat embedding;
  std::optional<ClusteringScores> scores;
  /// For `cluster`: the strays that touch no cluster.
  std::size_t unassigned = 0;
  /// The given pairs that the answer goes against.
  KnownPairs broken;
  /// For `classify`.
  std::size_t labelled = 0;
  std::size_t unreached = 0;
  std::optional<ClassificationScore> score;
  std::vector<std::string> warnings;
};

/// A few lines for people.
void write_summary(std::ostream& stream, const Input& input, const Settings& settings,
                   const Outcome& outcome);

/// The last of those lines, if there are true classes.
void write_scores(std::ostream& stream, const Outcome& outcome);

/// JSON for programs, as docs/reports.md describes it.
void write_report(std::ostream& stream, const Input& input, const Settings& settings,
                  const Outcome& outcome);

}  // namespace gramsmith::detail
