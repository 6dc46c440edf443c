#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/experiments/pipeline/option.hpp>
#include <gramsmith/framework/base/options.hpp>
#include <gramsmith/learners/affinities/affinity.hpp>
#include <gramsmith/learners/affinities/metric_learning.hpp>
#include <gramsmith/learners/classification/propagation.hpp>
#include <gramsmith/learners/clustering/cluster_count.hpp>
#include <gramsmith/learners/methods/smkl.hpp>

// The settings of a run, and the table that describes each option among them. The flags, the keys
// of a study file, Python's parameters, the report and a study's manifest all derive from the
// table.
namespace gramsmith {

// These stand in their enums' namespace, where `NamedEnum` looks for them.
inline detail::Texts names_of(DataKind /*any*/) {
  return {"features", "similarity", "distance", "edges", "kernels"};
}
inline detail::Texts names_of(Storage /*any*/) { return {"automatic", "dense", "factored"}; }
inline detail::Texts names_of(Precision /*any*/) { return {"automatic", "full"}; }

}  // namespace gramsmith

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

/// What the settings are for. `transform` is Python's transformer.
enum class Command : unsigned char { study, forge, transform, cluster, classify, predict };
inline Texts names_of(Command /*any*/) {
  return {"study", "forge", "transform", "cluster", "classify", "predict"};
}

enum class MissingCells : unsigned char { refuse, fill };
inline Texts names_of(MissingCells /*any*/) { return {"refuse", "fill"}; }

enum class DecimalMark : unsigned char { point, comma };
inline Texts names_of(DecimalMark /*any*/) { return {"point", "comma"}; }

enum class AffinityKind : unsigned char { adaptive, entropic, knn, gaussian };
inline Texts names_of(AffinityKind /*any*/) { return {"adaptive", "entropic", "knn", "gaussian"}; }

enum class Fusion : unsigned char { joint, equal_weights, mean };
inline Texts names_of(Fusion /*any*/) { return {"joint", "equal-weights", "mean"}; }

enum class Normalization : unsigned char { symmetric, none };
inline Texts names_of(Normalization /*any*/) { return {"symmetric", "none"}; }

enum class SolverPath : unsigned char { fused, paper };
inline Texts names_of(SolverPath /*any*/) { return {"fused", "paper"}; }

/// A study counts the cut among its learners. All others classify.
enum class LearnerKind : unsigned char { ncut, gfhf, lgc, green, poisson, centered, adaptive };
inline Texts names_of(LearnerKind /*any*/) {
  return {"ncut", "gfhf", "lgc", "green", "poisson", "centered", "adaptive"};
}
inline Texts classifier_names() {
  Texts names = names_of(LearnerKind{});
  std::erase(names, enum_name(LearnerKind::ncut));
  return names;
}

/// Where the radius comes from.
enum class RadiusRule : unsigned char {
  given,
  /// The number of clusters, times the graph's largest eigenvalue.
  clusters,
  /// The same for the number of clusters that the factor's rank is meant for.
  rank,
  /// `TraceNormBall::default_for`.
  spectrum
};

/// A nonnegative factor has this many columns for each cluster, class or unit of the radius, and
/// the default rank if there is none of these.
inline constexpr arma::uword factor_rank_per_cluster = 4;
inline constexpr arma::uword default_factor_rank = 64;
/// For a factor that is cut or classified on. A tighter one takes five times as many iterations,
/// and gives no better clusters.
inline constexpr double learner_factor_tolerance = 1e-2;

/// What a method learns from. Distances are squared, the covariance is that between the points, and
/// `gram` holds their inner products. The last four are sparse: the steps of a random walk, or each
/// point's distances to its nearest, of all views together or of each.
enum class InputForm : unsigned char {
  dense_graph,
  sparse_graph,
  kernels,
  distances,
  covariance,
  gram,
  walk,
  neighbors,
  view_walks,
  view_neighbors
};

constexpr bool is_point_matrix(InputForm form) {
  return form == InputForm::distances || form == InputForm::covariance || form == InputForm::gram;
}

constexpr bool is_of_each_view(InputForm form) {
  return form == InputForm::view_walks || form == InputForm::view_neighbors;
}

constexpr bool is_list(InputForm form) {
  return form == InputForm::walk || form == InputForm::neighbors || is_of_each_view(form);
}

/// Gives the edges of a result that is no graph as it stands, such as a precision matrix.
using EdgeRule = std::function<arma::mat(const arma::mat&)>;

/// What the pipeline knows of a registered method, beside how to run it.
struct MethodTraits {
  /// Otherwise it leaves the input's graph as it is.
  bool forges = true;
  /// Whether it is defined on the normalised graph or, if it takes a covariance, whether learners
  /// are better served by correlations.
  bool normalizes = false;
  /// Whether it repairs correlations, so that features are probably a mistake.
  bool takes_correlations = false;
  /// The method that a study runs in its place before the labels are known.
  std::string_view without_labels{};
  /// Whether it works against the bottlenecks that learners look for.
  bool blurs_groups = false;
};

// named_methods.cpp defines these two from its entries.
Texts method_names();
/// A name that is not registered, such as that of a user's method, has the plain traits.
MethodTraits method_traits(const std::string& name);

/// The name that stands for the method if the listed sets stand alone.
inline constexpr std::string_view sets_alone = "constraints";

/// A member left empty is filled in with the value used, if it applies, as the work goes on; the
/// report then lists them all.
struct Settings {
  Command command = Command::study;
  /// How the interface that made these settings writes an option.
  Speller speller = as_flag;
  /// The names of the options that the user gave.
  Texts given;

  Texts inputs;
  std::optional<std::string> output;
  std::optional<arma::uword> keep_edges;
  std::optional<std::string> factor;
  std::optional<std::string> history;
  std::optional<std::string> report;
  std::optional<std::string> plot;
  std::optional<std::string> model;
  /// Whether new points may come although no model is saved, as they may to an estimator.
  bool predicts = false;

  std::optional<DataKind> kind;
  /// Once it is resolved, it is empty unless the views differ in kind.
  Texts view_kinds;
  std::optional<std::string> label_column;
  std::optional<std::string> id_column;
  std::optional<std::string> weight_column;
  Texts drop;
  Texts feature_columns;
  std::optional<MissingCells> missing;
  std::optional<DecimalMark> decimal_mark;
  std::optional<std::string> truth;
  std::optional<AffinityKind> affinity;
  std::optional<arma::uword> neighbors;
  std::optional<arma::uword> dimensions;
  std::optional<double> bandwidth;
  std::optional<bool> standardize;
  std::optional<Fusion> fusion;
  std::optional<std::string> pairs;

  /// Whether `cluster` or `classify` was left to choose the method, and so forges nothing.
  bool automatic = false;
  /// Empty until it is resolved, unless one was named. What follows from it is in `traits`.
  std::string method;
  Texts constraints;
  std::optional<std::string> objective;
  /// Where the files that these two name are, if not in the working folder.
  std::filesystem::path folder;
  /// Each is NAME=VALUE.
  Texts param;
  /// The value of every named weight, once the input is known.
  std::map<std::string, double> weights;
  /// The names of the terms and sets that an ablation took out of the method.
  Texts left_out;
  /// These four are the method's, once it is resolved.
  bool directed = false;
  bool on_list = false;
  InputForm takes = InputForm::dense_graph;
  EdgeRule edges;
  SolverPath algorithm = SolverPath::fused;
  std::optional<Normalization> normalize;
  std::optional<double> trace_norm;
  std::optional<double> trace_fraction;
  RadiusRule radius_rule = RadiusRule::given;
  /// Whether `trace_norm` rests on an estimate of the graph's.
  bool radius_estimated = false;
  /// Of a nonnegative factor.
  std::optional<arma::uword> rank;
  std::optional<std::string> labels;
  std::optional<double> alpha;
  std::optional<double> beta;
  std::optional<double> gamma;
  bool adapt_alpha = false;

  std::optional<LearnerKind> learner;
  std::optional<double> spread;
  bool class_mass = false;

  std::optional<double> tolerance;
  std::optional<std::size_t> max_iterations;
  std::optional<double> time_limit;
  Storage storage = Storage::automatic;
  Precision precision = Precision::automatic;
  /// These five, once the method's defaults are in.
  Options solver;

  std::optional<arma::uword> clusters;
  /// Whether the number of clusters is "auto", and then the most to consider.
  bool counts_clusters = false;
  std::optional<arma::uword> max_clusters;
  std::optional<double> resolution;
  bool keep_strays = false;
  std::optional<bool> refine;
  std::uint64_t seed = 0;
  std::optional<std::size_t> threads;

  /// The parts of a `Message`, as the interface writes them.
  template <class... Parts>
  [[nodiscard]] std::string spell(const Parts&... parts) const {
    return Message(parts...).spell(speller);
  }

  [[nodiscard]] MethodTraits traits() const { return method_traits(method); }

  /// How the user chose the method, for messages.
  [[nodiscard]] Message method_option() const {
    if (automatic) {
      return Message("the default method");
    }
    if (has_named_method()) {
      return Message(OptionName{"method", method});
    }
    return Message(OptionName{constraints.empty() ? "objective" : "constraints"});
  }

  /// Otherwise the listed terms and sets stand alone.
  [[nodiscard]] bool has_named_method() const {
    return !method.empty() && method != sets_alone && (constraints.empty() || traits().forges);
  }

  /// Whether the graph itself is the answer.
  [[nodiscard]] bool returns_graph() const {
    return command == Command::forge || command == Command::transform;
  }

  /// Whether an asymmetric similarity counts as it is.
  [[nodiscard]] bool keeps_direction() const {
    return directed && returns_graph() && normalize == Normalization::none &&
           !is_point_matrix(takes) && !fuses_jointly() && !pairs;
  }

  [[nodiscard]] bool fuses_jointly() const { return fusion && fusion != Fusion::mean; }

  [[nodiscard]] bool fills_missing() const { return missing == MissingCells::fill; }

  /// Whether one of `shaping_options` is set.
  [[nodiscard]] bool shapes_graph() const {
    return affinity || neighbors || dimensions || bandwidth;
  }
};

inline Message shaping_options() {
  return Message(OptionName{"affinity"}, ", ", OptionName{"neighbors"}, ", ",
                 OptionName{"dimensions"}, " and ", OptionName{"bandwidth"});
}

// The table. Each row has a name, a member, the places where it applies, its help, and any details.
// The rows are laid out by hand, so that they read as a table.
// clang-format off

inline std::vector<Option> answer_options() {
  using namespace used_in;
  return {
      {"output", &Settings::output, forge, "The graph: .npy, .npz, .mtx, .mat, .csv or .edges",
       {.letter = "o", .required_in = forge, .is_output = true}},
      {"keep-edges", &Settings::keep_edges, forge | transformer,
       "Write only this many of each node's strongest edges"},
      {"factor", &Settings::factor, forge,
       "Also write B, where the graph is BB': .npy, .mat or .csv", {.is_output = true}},
      {"clusters", &Settings::clusters, forge | transformer,
       "The number of clusters, for a method or a set that needs it",
       {.letter = "k", .python_name = "n_clusters"}},
      {"clusters", &Settings::clusters, cluster | clustering, "The number of clusters, or auto",
       {.letter = "k", .python_name = "n_clusters", .if_auto = &Settings::counts_clusters}},
      {"max-clusters", &Settings::max_clusters, cluster | clustering, "For -k auto",
       {.by_default = concat(default_most_clusters), .least = 2}},
      {"resolution", &Settings::resolution, cluster | clustering,
       "For -k auto: above 1 gives more clusters, and below 1 fewer", {.by_default = "1"}},
      {"refine", &Settings::refine, cluster | ablate | study_learner | clustering,
       "After the cut, move points to the clusters that fit a network's edges, or the pairs",
       {.by_default = "on, but off for a forged network", .opposite_help = "Keep the cut as it is"}},
      {"output", &Settings::output, cluster, "A .csv of id,cluster",
       {.by_default = "standard output", .letter = "o", .is_output = true}},
      {"output", &Settings::output, classify, "A .csv of id,label,confidence",
       {.by_default = "standard output", .letter = "o", .is_output = true}},
      {"output", &Settings::output, predict, "A .csv with the columns of cluster or classify",
       {.by_default = "standard output", .letter = "o", .is_output = true}},
      {"keep-strays", &Settings::keep_strays, cluster | ablate | study_learner | clustering,
       "Cut as published, so that isolated nodes and tiny groups may take a cluster",
       {.recorded = Recorded::never}}};
}

inline std::vector<Option> learner_options() {
  using namespace used_in;
  return {
      {"learner", &Settings::learner, all_learners, "How labels spread",
       {.by_default = "adaptive", .choices = classifier_names()}},
      {"class-mass", &Settings::class_mass, all_learners,
       "For gfhf: keep the classes in the labels' proportions", {.recorded = Recorded::always}},
      {"spread", &Settings::spread, all_learners, "For lgc: how far labels travel, between 0 and 1",
       {.by_default = concat(LGC{}.spread())}}};
}

inline std::vector<Option> input_options() {
  using namespace used_in;
  return {
      {"kind", &Settings::kind, all_readers & ~predict,
       "What the input is; inferred when that is plain"},
      {"view-kinds", &Settings::view_kinds, (all_readers & ~predict) | estimators,
       "The kind of each view, as in features,edges", {.excludes = "kind"}},
      {"label-column", &Settings::label_column, all_readers,
       "The column or variable of true classes, or 'last'; for scoring only",
       {.recorded = Recorded::never}},
      {"truth", &Settings::truth, all_readers & ~forge, "A file of true classes; for scoring only",
       {.excludes = "label-column", .recorded = Recorded::never}},
      {"id-column", &Settings::id_column, all_readers,
       "The column that names the rows, by its name or its number from 1, or 'none'"},
      {"weight-column", &Settings::weight_column, all_readers,
       "The column of an edge list that holds the weights, or 'none'"},
      {"drop", &Settings::drop, all_readers, "Columns to leave out, as in batch,date or 2-5"},
      {"feature-columns", &Settings::feature_columns, all_readers,
       "The only columns to take as features, in this order"},
      {"missing", &Settings::missing, all_readers | estimators,
       "What an empty cell among the features gets",
       {.by_default = "refuse", .other_in = predict, .other_default = "as for the model"}},
      {"decimal-mark", &Settings::decimal_mark, all_readers,
       "For numbers such as 1.234; the other mark then stands between thousands"},
      {"affinity", &Settings::affinity, all_graphs, "The graph of the points",
       {.by_default = "adaptive, or entropic for distances", .other_in = forge | transformer,
        .other_default = "knn"}},
      {"neighbors", &Settings::neighbors, all_graphs, "For all but gaussian",
       {.by_default = concat(KnnAffinity{}.neighbors), .python_name = "n_neighbors"}},
      {"dimensions", &Settings::dimensions, all_graphs,
       "For adaptive: the most principal components",
       {.by_default = concat(MetricOptions{}.dimensions)}},
      {"bandwidth", &Settings::bandwidth, all_graphs, "For gaussian",
       {.by_default = "the mean distance"}},
      {"standardize", &Settings::standardize, all_graphs | study_data,
       "Scale features to unit variance",
       {.by_default = "for SMKL, unless they are sparse; adaptive chooses its own scaling",
        .opposite_help = "Keep the features' units"}},
      {"fusion", &Settings::fusion, all_graphs, "For several views: one graph of all, with learned or equal weights, or their mean",
       {.by_default = "joint, or mean for knn and gaussian", .other_in = forge | transformer,
        .other_default = "mean"}},
      {"pairs", &Settings::pairs, cluster | classify | ablate | study_data,
       "A file whose rows are two points, and same or different",
       {.recorded = Recorded::never}}};
}

inline std::vector<Option> method_options() {
  using namespace used_in;
  return {
      {"method", &Settings::method, all_methods, "How to forge the graph",
       {.by_default = "nlk", .other_in = cluster | classify, .other_default = "none",
        .choices = method_names(), .recorded = Recorded::always}},
      {"constraints", &Settings::constraints, all_methods,
       "Sets to add to a --method, or alone, as in psd,trace-norm=3; see gramsmith list"},
      {"objective", &Settings::objective, all_methods,
       "What to minimise in place of a --method, as in \"frobenius + 0.01 * norm1\"",
       {.by_default = "frobenius", .excludes = "method"}},
      {"param", &Settings::param, all_methods,
       "Weights of the method or the objective, as in lambda=0.1; see gramsmith list",
       {.by_default = "from the data"}},
      {"trace-norm", &Settings::trace_norm, all_methods, "NLK's radius; larger gives a higher rank",
       {.by_default = "k for cluster", .for_default_method = ForDefaultMethod::asks_for_nlk}},
      {"trace-fraction", &Settings::trace_fraction, all_methods,
       "The radius as a share of the input's trace norm",
       {.by_default = "else about 0.5", .excludes = "trace-norm",
        .for_default_method = ForDefaultMethod::asks_for_nlk}},
      {"rank", &Settings::rank, all_methods, "The number of columns of a nonnegative factor",
       {.by_default = concat(factor_rank_per_cluster, " for each cluster or class"), .least = 1,
        .for_default_method = ForDefaultMethod::asks_for_factor}},
      {"normalize", &Settings::normalize, all_methods,
       "Scale the graph by its degrees, whatever the method",
       {.by_default = "symmetric", .other_in = forge,
        .other_default = "symmetric for NLK, else none",
        .other_help = "Scale by the degrees before forging"}},
      {"labels", &Settings::labels, single_runs,
       "Known labels: one on each row, with ? or NA for an unknown one; or id label pairs",
       {.required_in = classify}}};
}

inline std::vector<Option> smkl_options() {
  using namespace used_in;
  return {
      {"alpha", &Settings::alpha, all_methods, "The weight of the cluster or label term",
       {.by_default = concat(default_alpha)}},
      {"beta", &Settings::beta, all_methods, "How closely the consensus keeps to the kernels",
       {.by_default = concat(Consensus{}.beta)}},
      {"gamma", &Settings::gamma, all_methods, "The weight of the graph's squared norm",
       {.by_default = concat(SelfExpression{}.gamma())}},
      {"adapt-alpha", &Settings::adapt_alpha, all_methods & ~(classify | classifier),
       "Change alpha until the graph has exactly k components", {.recorded = Recorded::always}}};
}

inline std::vector<Option> solver_options() {
  using namespace used_in;
  constexpr ForDefaultMethod needs_a_solve = ForDefaultMethod::has_no_effect;
  return {
      {"algorithm", &Settings::algorithm, all_methods, "The tuned path, or the NLK paper's",
       {.for_default_method = ForDefaultMethod::asks_for_nlk, .recorded = Recorded::always}},
      {"storage", &Settings::storage, all_methods, "n by n matrices, or a low-rank factor"},
      {"precision", &Settings::precision, all_methods, "Of a factor: single where safe, or double"},
      {"tolerance", &Settings::tolerance, all_methods, "Relative distance to the optimum",
       {.by_default = concat(Options{}.tolerance, "; SMKL ", AlternatingOptions{}.tolerance,
                             "; to cluster or classify on a factor ", learner_factor_tolerance),
        .for_default_method = needs_a_solve}},
      {"max-iterations", &Settings::max_iterations, all_methods, "The iteration limit",
       {.by_default = concat(Options{}.max_iterations, "; SMKL ",
                             AlternatingOptions{}.max_iterations, " rounds"),
        .for_default_method = needs_a_solve}},
      {"time-limit", &Settings::time_limit, all_methods, "For the solve, in seconds",
       {.for_default_method = needs_a_solve, .recorded = Recorded::always}},
      {"seed", &Settings::seed, single_runs | clustering, "For k-means",
       {.python_name = "random_state", .least = 0}},
      {"threads", &Settings::threads, single_runs | predict, "For reading, solving and the BLAS",
       {.by_default = "all cores"}},
      {"history", &Settings::history, single_runs, "Write each iteration to this .csv file",
       {.for_default_method = needs_a_solve, .is_output = true}},
      {"report", &Settings::report, single_runs, "Write the outcome to this .json file",
       {.is_output = true}}};
}

inline std::vector<Option> further_output_options() {
  using namespace used_in;
  return {
      {"plot", &Settings::plot, cluster | classify,
       "Draw the graphs, spectrum and embedding: .png, .svg or .pdf", {.is_output = true}},
      {"save-model", &Settings::model, cluster | classify,
       "Write what gramsmith predict needs to this .json file", {.is_output = true}}};
}

// clang-format on

/// Each group has a heading in a command's help.
inline std::vector<std::pair<std::string, std::vector<Option>>> option_groups() {
  return {{"Options", answer_options()},
          {"Learner", learner_options()},
          {"Input", input_options()},
          {"Method", method_options()},
          {"SMKL", smkl_options()},
          {"Solver", solver_options()},
          {"Further output", further_output_options()}};
}

}  // namespace gramsmith::detail
