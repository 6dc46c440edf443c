#pragma once

#include <gramsmith/experiments/reports/findings.hpp>
#include <gramsmith/experiments/reports/gnuplot.hpp>

namespace gramsmith::detail {

/// The lines of one panel, compared over all data sets.
class Ranking {
 public:
  /// Empty unless two lines compete on two or more data sets.
  Ranking(const Findings& findings, const Panel& panel, const Metric& metric);

  /// By their mean rank, with the best first.
  [[nodiscard]] const std::vector<const Line*>& lines() const { return lines_; }
  [[nodiscard]] std::optional<double> mean_rank(const Line& line) const;
  [[nodiscard]] std::optional<double> friedman() const { return friedman_; }

  /// Every pair of the lines, unless they are too many to test.
  [[nodiscard]] const std::vector<RankComparison>& comparisons() const { return comparisons_; }

  /// 1 if `line` is significantly better than `other`, −1 if it is worse, and else 0.
  [[nodiscard]] int verdict(const Line& line, const Line& other) const;

 private:
  void test_pairs(const Findings& findings, const Panel& panel, const arma::mat& scores);

  std::vector<const Line*> lines_;
  std::map<const Line*, double> mean_ranks_;
  std::optional<double> friedman_;
  std::vector<RankComparison> comparisons_;
  std::map<std::pair<const Line*, const Line*>, int> verdicts_;
};

/// The critical-difference diagram: a bar joins lines of which no two differ significantly.
Plot rank_plot(const Findings& findings, const Ranking& ranking);

}  // namespace gramsmith::detail
