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

/// A row of the tables: a variant, or the best or the mean of a sweep.
struct Line {
  enum class Kind : unsigned char { one, best, mean };

  std::string graph;
  std::string name;
  const MethodSpec* method;
  Kind kind;
  std::map<const DataSpec*, std::vector<const Cell*>> cells{};
};

/// A learner at one amount of labels.
struct Panel {
  std::size_t learner;
  std::size_t amount;
  /// Empty for clustering.
  std::string title;
  /// The design's contrasts, and each line's difference from the baseline. Some may have no trial.
  std::vector<Effect> effects{};
};

/// By trial. A trial without a score is empty.
using Series = std::vector<std::optional<double>>;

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

  /// For the best of a sweep, the one cell of the highest mean accuracy.
  [[nodiscard]] std::vector<const Cell*> cells(const Line& line, const DataSpec& data,
                                               const Panel& panel) const;
  [[nodiscard]] std::vector<const Trial*> rows(const Line& line, const DataSpec& data,
                                               const Panel& panel) const;
  [[nodiscard]] Series series(const Line& line, const DataSpec& data, const Panel& panel,
                              const Metric& metric = all_metrics[0]) const;

  [[nodiscard]] std::size_t trials_on(const DataSpec& data) const;

 private:
  void add_effects(Panel& panel) const;
  [[nodiscard]] std::vector<const Trial*> rows_of(const std::vector<const Cell*>& cells,
                                                  const Panel& panel) const;

  const StudyPlan& plan_;
  const std::vector<Record>& records_;
  std::vector<Line> lines_;
  std::vector<Panel> panels_;
};

}  // namespace gramsmith::detail
