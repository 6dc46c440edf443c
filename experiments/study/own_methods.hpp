#pragma once

#include <concepts>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/methods/methods.hpp>
#include <gramsmith/projections/trace_norm_ball.hpp>
#include <gramsmith/solvers/alternation/alternating.hpp>

namespace gramsmith {

/// What a study tells a method of your own. It holds no label.
template <class Graph>
struct BasicMethodContext {
  /// The one that the method does not solve for is empty.
  const Graph& graph;
  const KernelList& kernels;
  arma::uword classes;
  /// From `trace-norm` or `trace-fraction`, if the method has a `TraceNormBall`.
  double radius;
  /// The keys that the method was added with.
  const std::map<std::string, double>& parameters;
};

/// Its `graph` is a dense copy if the study's is sparse. The solver still gets the sparse one.
using MethodContext = BasicMethodContext<arma::mat>;

/// For graphs that are too large for a dense copy.
using SparseMethodContext = BasicMethodContext<arma::sp_mat>;

namespace detail {

/// All but its `solve`.
template <class Solver>
Method outline_method() {
  Method method{.needs = {.kernels = SolvesKernels<Solver>, .all_points = true}, .is_users = true};
  if constexpr (!Alternates<Solver>) {
    method.outline = SolverAccess::outline<Solver>();
  } else if constexpr (!SolvesKernels<Solver>) {
    method.outline = SolverAccess::outline<typename Solver::GraphSolver>();
    method.needs.rounds = true;
  }
  return method;
}

/// `with_solver(call, use)` makes a solver, and returns `use(solver)`.
template <class Solver, class WithSolver>
Method method_using(const WithSolver& with_solver) {
  Method method = outline_method<Solver>();
  method.solve = [with_solver](const MethodCall& call) {
    return with_solver(call, [&](const Solver& solver) { return call.run(solver); });
  };
  if constexpr (!Alternates<Solver>) {
    method.inspect = [with_solver](const MethodCall& call, const InputMatrix& input,
                                   const ProblemVisitor& see) {
      with_solver(call, [&](const Solver& solver) { see(SolverAccess::bind(solver, input)); });
    };
  }
  return method;
}

/// `make` gives a solver for each call. The method's copies share it, since it may hold matrices.
template <class Make>
Method method_made_by(Make make) {
  return method_using<std::invoke_result_t<const Make&, const MethodCall&>>(
      [shared = std::make_shared<const Make>(std::move(make))](
          const MethodCall& call, const auto& use) { return use((*shared)(call)); });
}

template <class Function, class Context>
concept MakesSolver = std::invocable<const Function&, const Context&> ||
                      std::invocable<const Function&, const Context&, const Labels&>;

template <class Graph, class Function>
Method method_of_function(Function function, const Graph& (InputMatrix::*form)() const) {
  using Context = BasicMethodContext<Graph>;
  constexpr bool with_labels = std::invocable<const Function&, const Context&, const Labels&>;
  const auto make = [shared = std::make_shared<const Function>(std::move(function))](
                        const Context& context, [[maybe_unused]] const MethodInput& input) {
    if constexpr (with_labels) {
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): such a method always gets a split.
      return (*shared)(context, input.known.value());
    } else {
      return (*shared)(context);
    }
  };
  Method method =
      method_using<std::invoke_result_t<decltype(make), const Context&, const MethodInput&>>(
          [make, form](const MethodCall& call, const auto& use) {
            // These outlive the solver, whose sets may refer to them.
            const InputMatrix graph = call.input.graph;
            const Context context{
                (graph.*form)(), call.input.kernels, call.settings.clusters.value_or(0),
                call.settings.trace_norm.value_or(arma::datum::nan), call.parameters};
            return use(make(context, call.input));
          });
  method.needs.radius = method.has_set(TraceNormBall::name);
  method.needs.labels = with_labels;
  method.needs.dense_copy = std::same_as<Graph, arma::mat>;
  return method;
}

class MethodTable;

}  // namespace detail

/// Methods of your own, for a study file to name. They are called from several threads at once.
class OwnMethods {
 public:
  /// `method` is a `SplittingALM` or an `Alternating`, or a function that makes one from a
  /// `MethodContext` or a `SparseMethodContext`. A function that also takes `Labels` is called for
  /// each split, with its known labels. `parameters` are keys that the study file must then give a
  /// number, or a list to sweep.
  template <class Given>
  OwnMethods& add(const std::string& name, Given method,
                  const std::vector<std::string>& parameters = {}) {
    using detail::InputMatrix;
    detail::Method erased;
    if constexpr (detail::MakesSolver<Given, MethodContext>) {
      erased = detail::method_of_function(std::move(method), &InputMatrix::dense);
    } else if constexpr (detail::MakesSolver<Given, SparseMethodContext>) {
      erased = detail::method_of_function(std::move(method), &InputMatrix::sparse);
    } else {
      erased = detail::method_made_by(
          [solver = std::move(method)](const detail::MethodCall& /*call*/) { return solver; });
    }
    insert(name, std::move(erased), parameters);
    return *this;
  }

 private:
  friend class detail::MethodTable;

  void insert(const std::string& name, detail::Method method,
              const std::vector<std::string>& parameters);

  std::vector<detail::Method> methods_;
};

}  // namespace gramsmith
