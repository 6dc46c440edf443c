#include <gramsmith/experiments/metrics/rank_tests.hpp>
#include <gramsmith/experiments/reports/ranking.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t most_lines_to_test = 100;

/// On each data set. Nothing if it was not run on one, or has no score at all.
arma::vec means_of_line(const Findings& findings, const Line& line, const Panel& panel,
                        const Metric& metric) {
  std::vector<double> means;
  bool has_score = false;
  for (const DataSpec& data : findings.design().data) {
    const std::vector<const Trial*> rows = findings.rows(line, data, panel);
    if (rows.empty()) {
      return {};
    }
    has_score = has_score || std::ranges::any_of(
                                 rows, [](const Trial* row) { return row->accuracy.has_value(); });
    means.push_back(merit_of(rows, metric));
  }
  return has_score ? arma::vec(means) : arma::vec();
}

}  // namespace

Ranking::Ranking(const Findings& findings, const Panel& panel, const Metric& metric) {
  std::vector<const Line*> rivals;
  arma::mat scores;
  for (const Line& line : findings.lines()) {
    if (!line.competes()) {
      continue;
    }
    if (const arma::vec means = means_of_line(findings, line, panel, metric); means.n_elem > 1) {
      rivals.push_back(&line);
      scores = arma::join_rows(scores, means);
    }
  }
  if (rivals.size() < 2) {
    return;
  }
  arma::mat ranks = scores;
  ranks.each_row([](arma::rowvec& row) { row = ranks_of(-row.t()).t(); });
  const arma::rowvec means = arma::mean(ranks);
  const arma::uvec order = arma::stable_sort_index(means);
  for (const arma::uword place : order) {
    mean_ranks_[lines_.emplace_back(rivals[place])] = means[place];
  }
  if (rivals.size() > 2) {
    friedman_ = friedman_p(ranks);
  }
  if (rivals.size() <= most_lines_to_test) {
    test_pairs(findings, panel, scores.cols(order));
  }
}

void Ranking::test_pairs(const Findings& findings, const Panel& panel, const arma::mat& scores) {
  const StudyPlan& plan = findings.plan();
  // The better of each pair comes first.
  LinePairs pairs;
  std::vector<double> p;
  for (std::size_t first = 0; first < lines_.size(); ++first) {
    for (std::size_t second = first + 1; second < lines_.size(); ++second) {
      const Line* one = lines_[first];
      const Line* other = lines_[second];
      const SignedRankTest test = wilcoxon(scores.col(first) - scores.col(second));
      pairs.push_back(test.balance >= 0.0 ? std::pair(one, other) : std::pair(other, one));
      p.push_back(test.p);
    }
  }
  const std::vector<double> corrected = holm(p);
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    const auto [better, worse] = pairs[pair];
    const bool differ = std::max(corrected[pair], friedman_.value_or(0.0)) < significance_level;
    comparisons_.push_back(
        {findings.label(better->graph, better->name), findings.label(worse->graph, worse->name),
         panel.learner_name, plan.amounts[panel.amount], plan.variations[panel.variation],
         mean_ranks_[better], mean_ranks_[worse], friedman_, p[pair], corrected[pair], differ});
    if (differ) {
      verdicts_[{better, worse}] = 1;
      verdicts_[{worse, better}] = -1;
    }
  }
}

std::optional<double> Ranking::mean_rank(const Line& line) const {
  const auto found = mean_ranks_.find(&line);
  return found == mean_ranks_.end() ? std::nullopt : std::optional(found->second);
}

int Ranking::verdict(const Line& line, const Line& other) const {
  const auto found = verdicts_.find({&line, &other});
  return found == verdicts_.end() ? 0 : found->second;
}

}  // namespace gramsmith::detail
