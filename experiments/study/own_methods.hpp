#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/pipeline/learned.hpp>
#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/projections/trace_norm_ball.hpp>
#include <gramsmith/solvers/alternation/alternating.hpp>

namespace gramsmith {

/// What a study tells a method of your own. It holds no label.
struct MethodContext {
  /// The one that the method does not solve for is empty.
  const arma::mat& graph;
  const KernelList& kernels;
  arma::uword classes;
  /// From `trace-norm` or `trace-fraction`, if the method has a `TraceNormBall`.
  double radius;
  /// The keys that the method was added with.
  const std::map<std::string, double>& parameters;
};

namespace detail {

class MethodTable;

struct SolveRequest {
  MethodContext context;
  const std::optional<Labels>& known;
  Options options;
  std::uint64_t seed;
  const Learned* start;
};

/// A set that an ablation left out, and the projection of a graph on it.
struct DroppedSet {
  std::string name;
  std::function<Result(const arma::mat& graph, const SolveRequest&)> project;
};

struct OwnMethod {
  std::string name;
  std::function<Learned(const SolveRequest&)> solve{};
  /// Of a SplittingALM.
  std::optional<Problem> outline{};
  bool kernels = false;
  bool labels = false;
  /// Whether it reads `MethodContext::radius`.
  bool takes_radius = false;
  std::vector<std::string> parameters{};
  /// The same without labels, whose solution each split then starts from.
  std::shared_ptr<const OwnMethod> without_labels{};
  std::vector<DroppedSet> dropped{};
  /// Whether it is ours, and not part of a user's program.
  bool built_in = false;

  [[nodiscard]] bool has_ball() const {
    return outline && std::ranges::count(outline->sets, TraceNormBall::name, &AnySet::name) > 0;
  }
};

template <class Solver>
concept SolvesKernels = requires(const Solver& solver, const KernelList& kernels) {
  { solver.solve(kernels) } -> std::same_as<AlternatingResult>;
};

/// `make` gives a solver for each request.
template <class Make>
OwnMethod erase_method(std::string name, const Make& make) {
  using Solver = std::remove_cvref_t<std::invoke_result_t<const Make&, const SolveRequest&>>;
  OwnMethod method{.name = std::move(name), .kernels = SolvesKernels<Solver>};
  if constexpr (SolvesKernels<Solver>) {
    method.solve = [make](const SolveRequest& request) -> Learned {
      return make(request).solve(request.context.kernels,
                                 alternating_options(request.options, request.seed, request.start));
    };
  } else {
    method.outline = SolverAccess::outline<Solver>();
    method.solve = [make](const SolveRequest& request) -> Learned {
      return make(request).solve(request.context.graph, request.options);
    };
  }
  return method;
}

}  // namespace detail

/// Methods of your own, for a study file to name. They are called from several threads at once.
class OwnMethods {
 public:
  /// `method` is a `SplittingALM` or an `Alternating`, or a function that makes one from a
  /// `MethodContext`. A function that also takes `Labels` is called for each split, with its known
  /// labels. `parameters` are keys that the study file must then give a number, or a list to sweep.
  template <class Method>
  OwnMethods& add(const std::string& name, Method method,
                  const std::vector<std::string>& parameters = {}) {
    constexpr bool with_labels = std::invocable<const Method&, const MethodContext&, const Labels&>;
    constexpr bool is_function = with_labels || std::invocable<const Method&, const MethodContext&>;
    detail::OwnMethod own = detail::erase_method(
        name, [method = std::move(method)]([[maybe_unused]] const detail::SolveRequest& request) {
          if constexpr (with_labels) {
            // NOLINTNEXTLINE(bugprone-unchecked-optional-access): such a method always gets a
            // split.
            return method(request.context, request.known.value());
          } else if constexpr (is_function) {
            return method(request.context);
          } else {
            return method;
          }
        });
    own.labels = with_labels;
    own.takes_radius = is_function && own.has_ball();
    own.parameters = parameters;
    insert(std::move(own));
    return *this;
  }

 private:
  friend class detail::MethodTable;

  void insert(detail::OwnMethod method);

  std::vector<std::shared_ptr<const detail::OwnMethod>> methods_;
};

}  // namespace gramsmith
