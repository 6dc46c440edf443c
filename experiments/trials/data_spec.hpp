#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <gramsmith/experiments/pipeline/input.hpp>
#include <gramsmith/framework/base/text.hpp>

namespace gramsmith::detail {

/// By which a results folder knows its data again.
struct Checksum {
  std::string name;
  std::string sha256;
};

/// A data set of a study, or one trial's draw of it.
struct DataSpec {
  std::string name;
  /// How it was read, and whether to standardise.
  Settings settings{};
  std::deque<View> views{};
  /// In place of views, from a C++ caller.
  std::shared_ptr<const Input> ready{};
  Texts point_names{};
  std::optional<KnownPairs> pairs{};
  /// Only the draws and the scores read it.
  Labels truth{Texts{}};
  std::vector<Checksum> checksums{};
  std::string truth_sha256{};
  std::string credit{};
  /// Of generated data, the graph without its noise.
  arma::mat clean{};
  /// Of a subsample, which of all the points it has.
  arma::uvec kept{};
  /// Whether the study has replaced its features or distances by their graph.
  bool became_graph = false;

  [[nodiscard]] arma::uword points() const { return truth.size(); }
  [[nodiscard]] arma::uword classes() const { return truth.class_names().size(); }
  [[nodiscard]] arma::uvec class_sizes() const;
  /// Of its points in the whole data set.
  [[nodiscard]] arma::uvec positions() const;
  [[nodiscard]] Texts notes() const { return views.empty() ? Texts{} : views.front().data.notes; }

  /// Of each view, as the settings say or else as its values show.
  [[nodiscard]] std::vector<DataKind> kinds() const;

  /// Each view with a row for every point. Where it lacks one, a dense view has NaN. Empty cells
  /// are filled, if the settings say so.
  [[nodiscard]] std::vector<Dataset> aligned_views() const;
};

/// The graph or the kernels of a data set, under settings that `resolve_input` has settled.
Input input_of(const DataSpec& data, Settings settings, InputForm form);

}  // namespace gramsmith::detail
