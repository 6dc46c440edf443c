#pragma once

#include <functional>
#include <map>
#include <optional>

#include <gramsmith/experiments/methods/learned.hpp>
#include <gramsmith/experiments/pipeline/input.hpp>
#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {

/// What a method or a list of constraints takes from the other flags.
struct Needs {
  bool radius = false;
  bool labels = false;
  bool k = false;
  /// Of a nonnegative factor.
  bool width = false;
  bool kernels = false;
  /// A dense copy of the graph, even where its solver keeps the graph sparse.
  bool dense_copy = false;
  /// The limits of an alternation.
  bool rounds = false;
  /// Perhaps all points in their order, since a part could refer to some by their numbers.
  bool all_points = false;
};

/// What the parts of a method are built from.
struct PartContext {
  const MethodInput& input;
  const Settings& settings;
  const Console& console;
};

/// A number of a method that `--param` sets.
struct NamedWeight {
  std::string name;
  /// Without this, the weight must be given.
  double (*by_default)(const PartContext&) = nullptr;

  [[nodiscard]] double value_in(const PartContext& context) const;
};

/// A default that comes from the dense form of the method's matrix, and perhaps the settings.
template <auto Rule>
double of_matrix(const PartContext& context) {
  const GraphMatrix matrix = context.input.graph.to_dense();
  if constexpr (std::invocable<decltype(Rule), const arma::mat&>) {
    return Rule(matrix.dense());
  } else {
    return Rule(matrix.dense(), context.settings);
  }
}

template <class Solver>
concept Alternates = requires { Solver::takes_kernels; };

template <class Solver>
concept SolvesKernels = Alternates<Solver> && Solver::takes_kernels;

struct MethodCall : PartContext {
  const Options& options;
  const Learned* start;
  const std::map<std::string, double>& parameters;

  /// Gives a `SplittingALM` the graph, dense or sparse as it is, and an `Alternating` the kernels
  /// or the views.
  template <class Solver>
  [[nodiscard]] Learned run(const Solver& solver) const {
    if constexpr (SolvesKernels<Solver>) {
      return solver.solve(input.kernels, alternating_options(options, settings.seed, start));
    } else if constexpr (Alternates<Solver>) {
      return solver.solve(input.all_views(), alternating_options(options, settings.seed, start));
    } else {
      return input.graph.visit_matrix(
          [&](const auto& graph) { return solver.solve(graph, options); });
    }
  }
};

using ProblemVisitor = std::function<void(const Problem&)>;

/// A published method, a combination of sets, or a user's method.
struct Method {
  Needs needs{};
  /// The objective, the sets and their plan, if it is a SplittingALM or alternates with one.
  std::optional<Problem> outline{};
  std::function<Learned(const MethodCall&)> solve{};
  /// Empty for a method of the catalogue, which its settings name.
  std::string name{};
  /// Numbers that are no option of ours, by name.
  std::map<std::string, double> parameters{};
  /// Whether its code is in a user's program.
  bool is_users = false;
  std::vector<NamedWeight> weights{};
  /// It counts only if it is a point matrix or a list. Else `input_form` chooses.
  InputForm takes = InputForm::dense_graph;
  EdgeRule edges{};
  /// Shows its terms and sets, bound to an input. Not every method can.
  std::function<void(const MethodCall&, const InputMatrix&, const ProblemVisitor&)> inspect{};

  [[nodiscard]] bool in_catalogue() const { return name.empty(); }
  [[nodiscard]] bool has_set(std::string_view set) const;
  [[nodiscard]] bool has_factor() const;

  /// The n × n matrices that it holds at its peak, if its storage is dense.
  [[nodiscard]] double matrices() const;

  /// `start` may be the result of a similar solve.
  Learned run(const MethodInput& input, const Settings& settings, const Observer& observer,
              const Console& console, const Learned* start = nullptr) const;
};

/// If no method, objective or set was named: none for `cluster` and `classify`, unless a radius or
/// an algorithm asks for one, and else NLK. Returns a note if a given option then has no effect.
std::optional<std::string> choose_default_method(Settings& settings);

/// Refuses options that the method cannot use, and fills in its defaults. Needs no input.
void resolve_method(Settings& settings, const Method& method);

/// The form that the method prefers, once it is resolved.
InputForm input_form(const Settings& settings, const Method& method);

/// Fills in a classifier's k and the rank of a factor, once the input is known.
void resolve_counts(Settings& settings, const Method& method, std::optional<arma::uword> classes,
                    arma::uword points);

/// Refuses a factor that cannot fit beside its graph, before the graph takes time to build. Where
/// the rank is not yet known, only the solver can tell.
void require_room_for_factor(const Settings& settings, const Method& method, arma::uword points);

/// Turns a share of the graph's trace norm, or a default rule, into a radius.
void measure_radius(const InputMatrix& graph, Settings& settings);

/// Normalises the graph if the settings say so, and measures the radius on it. Returns a warning
/// if negative weights had to go.
std::optional<std::string> prepare_graph(GraphMatrix& graph, Settings& settings);

}  // namespace gramsmith::detail
