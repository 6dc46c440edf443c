#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <gramsmith/framework/base/options.hpp>
#include <gramsmith/learners/affinities/affinity.hpp>

namespace gramsmith::detail {

enum class ExitCode : unsigned char {
  done = 0,
  failure = 1,
  bad_input = 2,
  limit = 3,
  infeasible = 4
};

/// Results go to `out`; notes, warnings and progress go to `err`.
struct Console {
  std::ostream& out;
  std::ostream& err;
  /// Whether `err` is a terminal.
  bool interactive = false;
};

inline std::vector<std::string> affinity_names() {
  return {"adaptive", "entropic", "knn", "gaussian"};
}
inline std::vector<std::string> missing_names() { return {"refuse", "fill"}; }
inline std::vector<std::string> normalization_names() { return {"symmetric", "none"}; }
inline std::vector<std::string> algorithm_names() { return {"fused", "paper"}; }
inline std::vector<std::string> storage_names() { return {"automatic", "dense", "factored"}; }
inline std::vector<std::string> precision_names() { return {"automatic", "full"}; }

/// Where the radius comes from.
enum class RadiusRule : unsigned char {
  given,
  /// The number of clusters, times the graph's largest eigenvalue.
  clusters,
  /// `TraceNormBall::default_for`.
  spectrum
};

inline constexpr std::string_view graph_flags =
    "--affinity, --neighbors, --dimensions and --bandwidth";

/// The arguments of `forge`, `cluster` and `classify`. A member left empty is filled in with the
/// value used, if it applies, as the work goes on; the report then lists them all.
struct Settings {
  std::string command;
  std::vector<std::string> inputs;
  std::optional<std::string> output;
  std::optional<arma::uword> keep_edges;
  std::optional<std::string> factor;
  std::optional<std::string> history;
  std::optional<std::string> report;
  std::optional<std::string> plot;
  std::optional<std::string> model;
  /// Whether new points may come although no model is saved, as they may to an estimator.
  bool predicts = false;

  std::optional<std::string> kind;
  std::optional<std::string> label_column;
  std::optional<std::string> id_column;
  std::optional<std::string> weight_column;
  std::vector<std::string> drop;
  std::vector<std::string> feature_columns;
  std::optional<std::string> missing;
  std::optional<std::string> decimal_mark;
  std::optional<std::string> truth;
  std::optional<std::string> affinity;
  std::optional<arma::uword> neighbors;
  std::optional<arma::uword> dimensions;
  std::optional<double> bandwidth;
  std::optional<bool> standardize;

  /// Whether `cluster` or `classify` was left to choose the method, and so forges nothing.
  bool automatic = false;
  /// Empty until it is resolved, unless one was named. "constraints" if those stand alone.
  std::string method;
  std::vector<std::string> constraints;
  std::optional<std::string> objective;
  /// Where the files that these two name are, if not in the working folder.
  std::filesystem::path folder;
  std::string algorithm = "fused";
  std::optional<std::string> normalize;
  std::optional<double> trace_norm;
  std::optional<double> trace_fraction;
  RadiusRule radius_rule = RadiusRule::given;
  /// Whether `trace_norm` rests on an estimate of the graph's.
  bool radius_estimated = false;
  std::optional<std::string> labels;
  std::optional<double> alpha;
  std::optional<double> beta;
  std::optional<double> gamma;
  bool adapt_alpha = false;

  std::optional<std::string> learner;
  std::optional<double> spread;
  bool class_mass = false;

  std::optional<double> tolerance;
  std::optional<std::size_t> max_iterations;
  std::string storage = "automatic";
  std::string precision = "automatic";
  /// These and the time limit, once the method's defaults are in.
  Options solver;

  std::optional<arma::uword> clusters;
  /// For -k auto, the most to consider.
  std::optional<arma::uword> max_clusters;
  bool keep_strays = false;
  std::uint64_t seed = 0;
  std::optional<int> threads;

  /// How the user chose the method, for messages.
  [[nodiscard]] std::string method_flag() const {
    if (automatic) {
      return "the default method";
    }
    return has_named_method() ? "--method " + method : "--constraints";
  }

  /// Otherwise the listed sets stand alone.
  [[nodiscard]] bool has_named_method() const {
    return constraints.empty() || (!method.empty() && method != "constraints" && method != "none");
  }

  /// Whether the graph itself is the answer, as for `forge` and Python's transformer.
  [[nodiscard]] bool returns_graph() const { return command == "forge" || command == "transform"; }

  [[nodiscard]] bool fills_missing() const { return missing == "fill"; }

  /// Whether one of `graph_flags` is set.
  [[nodiscard]] bool shapes_graph() const {
    return affinity || neighbors || dimensions || bandwidth;
  }
};

}  // namespace gramsmith::detail
