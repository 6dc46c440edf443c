#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <gramsmith/experiments/study/method_config.hpp>
#include <gramsmith/experiments/study/study.hpp>
#include <gramsmith/experiments/trials/data_spec.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/text.hpp>

// A study as it was asked for, whether by a file, by an ablation or from Python.
namespace gramsmith::detail {

/// The settings of a graph, with those by which a data set was read.
Settings with_reading_of(const Settings& data, Settings graph);

/// What results call the input of a method that learns from kernels.
inline constexpr std::string_view kernels_graph = "kernels";

/// The names and the values of what varies in a sweep.
using Swept = std::vector<std::pair<std::string, std::string>>;

/// A graph or a learner.
struct NamedSettings {
  std::string name;
  Settings settings{};
  /// For messages: the file and line, with a colon after them.
  std::string place{};
  Swept swept{};
  /// The name that the settings of a sweep share.
  std::string family{};
};

/// What a method outside the engine is asked. It must not pass on the true classes.
struct OutsideTrial {
  const DataSpec& data;
  const Variation& variation;
  std::optional<double> labels;
  std::size_t trial;
  std::uint32_t seed;
  const std::optional<Labels>& known;
};

struct OutsideAnswer {
  /// Clusters or classes, or a graph for the study's learners.
  std::variant<GraphMatrix, Labels> found;
  std::optional<double> seconds{};
  Texts messages{};
};

/// How one setting of a sweep comes to stand for it.
enum class Pick : unsigned char { best, known_labels, other_datasets };
inline Texts names_of(Pick /*any*/) { return {"best", "known-labels", "other-datasets"}; }

/// One setting of a method.
struct MethodSpec {
  /// The settings of a sweep share it.
  std::string family;
  MethodConfig config{};
  std::string setting{};
  std::size_t place_in_sweep = 0;
  std::string place{};
  /// The radius as a multiple of the number of classes.
  std::optional<double> radius_per_class{};
  /// The names of the graphs that it runs on, if not all.
  Texts graphs{};
  bool from_factor = false;
  /// Whether it starts from the solution of the setting before it.
  bool warm_start = false;
  /// If there are any, the tables show a row for each of these, and not for each setting.
  std::vector<Pick> picks{};
  /// By metric, and then by data set.
  std::map<std::string, std::map<std::string, std::string>> published{};
  Swept swept{};
  /// The files that its sets name.
  std::vector<Checksum> files{};
  /// If this is set, it answers each trial in place of the method of `config`.
  std::function<OutsideAnswer(const OutsideTrial&)> outside{};
  /// Of such a method, for the manifest.
  std::string description{};
  /// In place of the study's one graph and its one learner.
  std::optional<Settings> graph{};
  std::optional<NamedSettings> learner{};

  [[nodiscard]] bool picks_by(Pick pick) const { return std::ranges::count(picks, pick) > 0; }
  [[nodiscard]] std::string name() const {
    return setting.empty() ? family : concat(family, " (", setting, ")");
  }
};

/// The mean of some differences, each of which is a variant less another.
struct Contrast {
  std::string name;
  std::vector<std::pair<std::string, std::string>> pairs{};
};

/// Only the reports read this, so it may change between the runs of one study.
struct Presentation {
  std::string title{};
  Texts notes{};
  Texts metrics{};
  /// The variant that all others are compared with.
  std::optional<std::string> baseline{};
  std::vector<Contrast> contrasts{};
  bool curves = false;
  std::string metrics_place{};
  std::string baseline_place{};
};

struct Design {
  Presentation presentation{};
  /// `learners` below stands for its own.
  Protocol protocol{};
  /// Whether to keep and draw the graphs themselves.
  bool pictures = false;
  /// Whether every method gets the same dense graph, even one that could keep it sparse.
  bool dense = false;
  std::deque<DataSpec> data{};
  std::vector<NamedSettings> graphs{};
  std::vector<MethodSpec> methods{};
  std::vector<NamedSettings> learners{};
  /// Whether the default is to subsample even for classifiers.
  bool subsamples = false;
  /// Of the running program, if methods are compiled into it.
  std::string program_sha256{};

  [[nodiscard]] std::span<const NamedSettings> learners_of(const MethodSpec& method) const {
    return method.learner ? std::span(&*method.learner, 1) : std::span(learners);
  }
  [[nodiscard]] bool varies_edges() const;
  [[nodiscard]] bool clusters() const {
    return learners.front().settings.learner == LearnerKind::ncut;
  }
};

/// With their defaults.
std::vector<NamedSettings> learners_named(const Texts& names);

/// Each once, in the order of `Pick`.
std::vector<Pick> picks_named(const Texts& names);

/// A number, or a multiple of the number of classes such as "k" or "0.5k".
void set_radius(MethodSpec& method, const std::string& text);

void check_protocol(const Protocol& protocol);

/// Refuses a design that cannot run, whatever the data.
void check_design(const Design& design);

}  // namespace gramsmith::detail
