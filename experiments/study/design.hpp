#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <gramsmith/experiments/pipeline/input.hpp>
#include <gramsmith/experiments/study/method_config.hpp>
#include <gramsmith/experiments/study/study.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/text.hpp>

// A study as it was asked for, whether by a file, by `gramsmith ablate` or by `ablate<>`.
namespace gramsmith::detail {

/// By which a results folder knows its data again.
struct Checksum {
  std::string name;
  std::string sha256;
};

struct DataSpec {
  std::string name;
  /// How it was read, and whether to standardise.
  Settings settings{};
  std::deque<View> views{};
  /// In place of views, from a C++ caller.
  std::shared_ptr<const Input> ready{};
  Texts point_names{};
  std::optional<KnownPairs> pairs{};
  /// Only the splits and the scores read it.
  Labels truth{Texts{}};
  std::vector<Checksum> checksums{};
  std::string credit{};
  /// Of generated data, the graph without its noise.
  arma::mat clean{};

  [[nodiscard]] arma::uword points() const { return truth.size(); }
  [[nodiscard]] arma::uword classes() const { return truth.class_names().size(); }
  [[nodiscard]] arma::uvec class_sizes() const;
  [[nodiscard]] Texts notes() const { return views.empty() ? Texts{} : views.front().data.notes; }
};

/// The settings of a graph, with those by which a data set was read.
Settings with_reading_of(const Settings& data, Settings graph);

/// What results call the input of a method that learns from kernels.
inline constexpr std::string_view kernels_graph = "kernels";

/// A graph or a learner.
struct NamedSettings {
  std::string name;
  Settings settings{};
  /// For messages: the file and line, with a colon after them.
  std::string place{};
};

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
  /// Whether the tables show the family's best setting and its mean, and not each one.
  bool pick_best = false;
  /// By metric, and then by data set.
  std::map<std::string, std::map<std::string, std::string>> published{};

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

  [[nodiscard]] bool clusters() const {
    return learners.front().settings.learner == LearnerKind::ncut;
  }
};

/// With their defaults.
std::vector<NamedSettings> learners_named(const Texts& names);

/// A number, or a multiple of the number of classes such as "k" or "0.5k".
void set_radius(MethodSpec& method, const std::string& text);

void check_protocol(const Protocol& protocol);

/// Refuses a design that cannot run, whatever the data.
void check_design(const Design& design);

}  // namespace gramsmith::detail
