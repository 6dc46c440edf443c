#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/pipeline/empty_cells.hpp>
#include <gramsmith/experiments/pipeline/settings.hpp>
#include <gramsmith/framework/graphs/input_matrix.hpp>
#include <gramsmith/framework/graphs/kernel_list.hpp>
#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/framework/graphs/views.hpp>
#include <gramsmith/learners/affinities/metric.hpp>
#include <gramsmith/learners/embedding/trimmed_graph.hpp>
#include <gramsmith/learners/neighbors/candidates.hpp>

namespace gramsmith::detail {

/// One of the matrices that describe the points.
struct View {
  /// For messages: its file, and its place there if the file holds several.
  std::string source;
  /// For results: as short as tells it from the others.
  std::string name;
  Dataset data;
  /// Of equal rows, once `copies_of_rows` has found them.
  std::optional<Copies> copies{};
  /// Which of all points each row is. It is empty if the view has them all, in their order.
  arma::uvec points{};

  const Copies& copies_of_rows();
};

/// What is kept of a view once the graph is built.
struct ViewRecord {
  std::string name;
  /// As in `View`.
  arma::uvec points;
  double weight;
  /// Where in `Input::mapped` its metrics end.
  std::size_t mapped_end;
  /// If empty cells are filled.
  Estimates estimates;
  std::vector<std::string> column_names;
  std::optional<arma::uword> first_index;
};

/// All that a method may see, which leaves out the true classes.
struct MethodInput {
  /// Or the matrix that the method takes in its place.
  GraphMatrix graph;
  const KernelList& kernels;
  arma::uword points;
  const std::vector<std::string>& names;
  const std::optional<Labels>& known;
  /// For a method that takes a matrix of each view.
  Views views{};

  /// Those, or else the one matrix.
  [[nodiscard]] Views all_views() const {
    Views all = views;
    if (all.size() == 0) {
      all.add(graph);
    }
    return all;
  }
};

struct Input {
  /// Symmetric, and not yet normalised. It is sparse only if the method can keep it so.
  GraphMatrix graph;
  /// In place of the graph, for a method that learns from kernels.
  KernelList kernels;
  /// Beside the graph, for a method that learns from another matrix, or from one of each view.
  GraphMatrix point_matrix;
  Views view_matrices;
  arma::uword points = 0;
  std::vector<std::string> names;
  std::optional<Labels> known;
  std::optional<Labels> truth;
  std::optional<KnownPairs> pairs;
  /// The points under each metric: for the adaptive affinity, and for a model.
  std::vector<MappedPoints> mapped;
  /// The lowest, if any search for neighbours was approximate.
  Recall recall;
  /// The copies and the distances, which a cut needs beside the graph.
  NodeFacts facts;
  std::vector<ViewRecord> views;
  /// For a figure: the graph that the features give without a learned metric.
  GraphMatrix plain_graph;
  /// What was read and how it became a graph, in a line.
  std::string description;
  /// Already shown on the console.
  std::vector<std::string> warnings;
  /// On what was repaired beyond doubt. These were shown too.
  std::vector<std::string> notes;

  [[nodiscard]] std::vector<MappedPoints> metrics_of(std::size_t view) const;

  [[nodiscard]] GraphMatrix& for_method() { return point_matrix.size() > 0 ? point_matrix : graph; }
  [[nodiscard]] const GraphMatrix& for_method() const {
    return point_matrix.size() > 0 ? point_matrix : graph;
  }

  [[nodiscard]] MethodInput seen_with(const std::optional<Labels>& labels) const {
    return {for_method(), kernels, points, names, labels, view_matrices};
  }
};

/// Said at once, since the solve may be long, and kept for the report.
void warn(const std::string& warning, const Console& console, Input& input);

/// Refuses views of different sizes, too many points, and too few for the clusters.
arma::uword count_points(const std::deque<View>& views, const Settings& settings);

/// Settles the kind and the affinity, and refuses options that do not apply to them.
void resolve_input(const std::deque<View>& views, Settings& settings, bool as_kernels);

/// The n × n matrices that `build_input` adds to the views.
double input_matrices(const std::deque<View>& views, const Settings& settings, bool as_kernels);

/// Turns the views into `input`'s graph or kernels.
void build_input(std::deque<View> views, Settings& settings, InputForm form, const Console& console,
                 Input& input);

/// `form`, but sparse only if the views allow that too. Refuses a dense one unless it and the
/// method's n × n matrices fit in memory.
InputForm affordable_form(const std::deque<View>& views, const Settings& settings, InputForm form,
                          double method_matrices);

}  // namespace gramsmith::detail
