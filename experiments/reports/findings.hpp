#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gramsmith/experiments/metrics/statistics.hpp>
#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/record.hpp>

// A finished study's rows, arranged as its tables and figures show them.
namespace gramsmith::detail {

struct Metric {
  std::string_view key;
  std::string_view title;
  std::optional<double> Trial::* member;
};

/// Classifiers have the first only.
inline constexpr std::array all_metrics{
    Metric{"accuracy", "Accuracy", &Trial::accuracy}, Metric{"nmi", "NMI", &Trial::nmi},
    Metric{"purity", "Purity", &Trial::purity}, Metric{"ari", "ARI", &Trial::ari}};

/// A row of the tables: a variant, the setting that is picked from a sweep, or the sweep's mean.
struct Line {
  /// Empty for an outside method.
  std::string graph;
  std::string name;
  const MethodSpec* method;
  std::optional<Pick> pick{};
  bool is_mean = false;
  /// By data set and variation.
  std::map<std::pair<const DataSpec*, std::size_t>, std::vector<const Cell*>> cells{};

  /// A setting that the test labels picked is no fair rival.
  [[nodiscard]] bool competes() const { return pick != Pick::best; }
};

/// A learner at one amount of labels and one variation.
struct Panel {
  std::size_t learner;
  std::size_t amount;
  std::size_t variation;
  /// Empty if some methods have their own.
  std::string learner_name;
  /// Empty for clustering, unless a variation is swept.
  std::string title;
  /// The design's contrasts, and each line's difference from the baseline. Some may have no trial.
  std::vector<Effect> effects{};
};

/// Each is a line less another.
using LinePairs = std::vector<std::pair<const Line*, const Line*>>;

/// "feature noise" for the key "feature-noise".
std::string title_of(const VariationKind& kind);

/// The mean by which variants are ranked. A trial without a score counts as 0.
double merit_of(const std::vector<const Trial*>& rows, const Metric& metric);

bool any_at_limit(const std::vector<const Trial*>& rows);

std::vector<Line> lines_of(const StudyPlan& plan);

class Findings {
 public:
  Findings(const StudyPlan& plan, const std::vector<Record>& records);

  [[nodiscard]] const StudyPlan& plan() const { return plan_; }
  [[nodiscard]] const Design& design() const { return plan_.design; }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
  [[nodiscard]] const std::vector<Panel>& panels() const { return panels_; }
  [[nodiscard]] const Record& first_record(const Cell& cell) const {
    return records_[cell.first_job];
  }

  /// Whether tables need to say which graph a line is of.
  [[nodiscard]] bool has_several_graphs() const;
  [[nodiscard]] std::string label(const std::string& graph, const std::string& name) const;

  /// The metrics that the report shows. The first is that of its figures.
  [[nodiscard]] std::vector<Metric> metrics() const;

  /// The cell that a line with a pick has in each trial.
  [[nodiscard]] std::vector<const Cell*> picked(const Line& line, const DataSpec& data,
                                                const Panel& panel) const;
  [[nodiscard]] Series series(const Cell& cell, const Panel& panel, const Metric& metric) const;
  [[nodiscard]] std::vector<const Trial*> rows(const Line& line, const DataSpec& data,
                                               const Panel& panel) const;
  [[nodiscard]] Series series(const Line& line, const DataSpec& data, const Panel& panel,
                              const Metric& metric = all_metrics[0]) const;

  /// Of the mean of the pairs' differences.
  [[nodiscard]] PairedTest compare(const LinePairs& pairs, const DataSpec& data, const Panel& panel,
                                   const Metric& metric = all_metrics[0]) const;

  /// The baseline on the line's own graph or else on the first that has it, if there is one.
  [[nodiscard]] const Line* baseline_for(const Line& line) const;

  [[nodiscard]] std::size_t trials_on(const DataSpec& data) const;

 private:
  void add_effects(Panel& panel) const;
  [[nodiscard]] const Trial& row_of(const Cell& cell, const Panel& panel, std::size_t trial) const;
  [[nodiscard]] double merit(const Cell& cell, const Panel& panel) const;
  [[nodiscard]] double merit_elsewhere(const Line& line, const Cell& cell,
                                       const Panel& panel) const;
  [[nodiscard]] Resampling resampling(const DataSpec& data, const Panel& panel) const;

  const StudyPlan& plan_;
  const std::vector<Record>& records_;
  std::vector<Line> lines_;
  std::vector<Panel> panels_;
};

}  // namespace gramsmith::detail
