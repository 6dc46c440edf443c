#include <algorithm>
#include <iomanip>
#include <memory>

#include <gramsmith/experiments/cli/monitoring.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/framework/base/errors.hpp>

namespace gramsmith::detail {
namespace {

std::string duration(double seconds) {
  const long minutes = std::lround(seconds / 60);
  if (seconds < 100.0) {
    return concat(std::lround(seconds), " s");
  }
  return minutes < 100 ? concat(minutes, " min")
                       : concat(minutes / 60, " h ", minutes % 60, " min");
}

constexpr std::string_view erase_line = "\r\033[K";

}  // namespace

ProgressLine::~ProgressLine() {
  if (shown_) {
    console_.err << erase_line << std::flush;
  }
}

void ProgressLine::show(const Progress& progress) {
  if (!console_.interactive || progress.seconds < next_seconds_) {
    return;
  }
  next_seconds_ = progress.seconds + 0.1;
  shown_ = true;
  console_.err << concat(erase_line, "iteration ", progress.iteration, std::scientific,
                         std::setprecision(1), "  error about ", progress.error_estimate, " (goal ",
                         tolerance_, ")", progress.rank ? concat("  rank ", *progress.rank) : "",
                         std::fixed, "  ", progress.seconds, " s")
               << std::flush;
}

StepLine::StepLine(const Console& console) {
  if (!console.interactive) {
    return;
  }
  const auto shown = std::make_shared<bool>(false);
  watcher_.emplace(
      [console, shown, since = Stopwatch()](const StepProgress& step) {
        if (since.seconds() >= 0.5) {
          *shown = true;
          console.err << concat(erase_line, step.name,
                                step.total > 0 ? concat("  ",
                                                        std::min<std::size_t>(
                                                            100 * step.done / step.total, 100),
                                                        '%')
                                               : "",
                                "  ", duration(step.seconds))
                      << std::flush;
        }
      },
      [console, shown] { console.err << (*shown ? erase_line : "") << std::flush; });
}

void StudyProgressLine::show(const StudyProgress& progress) {
  const double pause = console_.interactive ? 0.5 : 30.0;
  if (!next_seconds_) {
    next_seconds_ = pause;
    if (progress.done > 0) {
      console_.err << "note: resuming with " << progress.done << " of " << progress.total
                   << " trials done\n";
    }
  }
  if (progress.done == progress.total) {
    console_.err << (console_.interactive ? erase_line : "");
  } else if (progress.seconds >= *next_seconds_) {
    next_seconds_ = progress.seconds + pause;
    console_.err << concat(console_.interactive ? erase_line : "", progress.done, " of ",
                           progress.total, " trials in ", duration(progress.seconds),
                           progress.seconds_left
                               ? concat(", about ", duration(*progress.seconds_left), " left")
                               : "",
                           console_.interactive ? "" : "\n")
                 << std::flush;
  }
}

void write_history(std::ostream& stream, const std::vector<Progress>& history) {
  stream << "iteration,primal_residual,dual_residual,step,error_estimate,objective,lower_bound,"
            "dual_objective,penalty,seconds,rank\n";
  for (const Progress& row : history) {
    const std::string rank = row.rank ? std::to_string(*row.rank) : "";
    stream << row.iteration << ',';
    for (const std::optional<double>& value : std::initializer_list<std::optional<double>>{
             row.primal_residual, row.dual_residual, row.step, row.error_estimate, row.objective,
             row.lower_bound, row.dual_objective, row.penalty, row.seconds}) {
      stream << (value ? format_number(*value) : "") << ',';
    }
    stream << rank << '\n';
  }
}

void write_history(std::ostream& stream, const std::vector<Round>& history) {
  stream << "iteration,step,error_estimate,objective,alpha,seconds,inner_iterations\n";
  for (const Round& row : history) {
    stream << row.iteration << ',';
    for (const double value :
         {row.step, row.error_estimate, row.objective, row.alpha, row.seconds}) {
      stream << format_number(value) << ',';
    }
    stream << row.inner_iterations << '\n';
  }
}

}  // namespace gramsmith::detail
