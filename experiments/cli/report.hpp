#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <gramsmith/experiments/cli/settings.hpp>
#include <gramsmith/experiments/metrics/scores.hpp>
#include <gramsmith/framework/result.hpp>

namespace gramsmith::detail {

/// What `forge` or `cluster` found.
struct Outcome {
  std::string input_description;
  arma::uword points = 0;
  /// Nothing for the method "none".
  std::optional<Result> result;
  std::optional<ClusteringScores> scores;
  std::vector<std::string> warnings;
};

/// A few lines for people.
void write_summary(std::ostream& stream, const Settings& settings, const Outcome& outcome);

/// JSON for programs, as docs/files.md describes it.
void write_report(std::ostream& stream, const Settings& settings, const Outcome& outcome);

}  // namespace gramsmith::detail
