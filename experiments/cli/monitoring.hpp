#pragma once

#include <ostream>
#include <vector>

#include <boost/core/noncopyable.hpp>

#include <gramsmith/experiments/pipeline/settings.hpp>
#include <gramsmith/experiments/study/study.hpp>
#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/base/progress.hpp>
#include <gramsmith/solvers/alternation.hpp>

namespace gramsmith::detail {

/// One line on a terminal, rewritten as a long solve goes on and erased when it ends.
class ProgressLine : boost::noncopyable {
 public:
  ProgressLine(const Console& console, double tolerance)
      : console_(console), tolerance_(tolerance) {}
  ~ProgressLine();

  void show(const Progress& progress);

 private:
  Console console_;
  double tolerance_;
  double next_seconds_ = 0.5;
  bool shown_ = false;
};

/// The same for each long step around a solve. Without a terminal it watches nothing.
class StepLine {
 public:
  explicit StepLine(const Console& console);

 private:
  std::optional<StepWatcher> watcher_;
};

/// The same for a study. Where there is no terminal, it writes a line every half minute.
class StudyProgressLine {
 public:
  explicit StudyProgressLine(const Console& console) : console_(console) {}

  void show(const StudyProgress& progress);

 private:
  Console console_;
  std::optional<double> next_seconds_;
};

/// A CSV row for each iteration. A value that does not apply is an empty cell.
void write_history(std::ostream& stream, const std::vector<Progress>& history);
void write_history(std::ostream& stream, const std::vector<Round>& history);

}  // namespace gramsmith::detail
