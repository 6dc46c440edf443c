#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <gramsmith/framework/model/erase.hpp>
#include <gramsmith/solvers/parts.hpp>
#include <gramsmith/solvers/solve.hpp>

namespace gramsmith::detail {

/// What stands between the graph and some parts: they apply to `scale`·map(G) − `offset`.
struct RuntimeArgument {
  AnyMap map;
  arma::mat offset{};
  double scale = 1.0;
};

/// A SplittingALM whose parts are chosen at run time. Each goes through the adaptor of its kind to
/// the same plan and the same iteration. Until it is given a term, its objective is `Frobenius`.
class RuntimeALM {
 public:
  /// Adds a set, or a term of the objective.
  template <class Part>
    requires ConstraintSet<Part> || Term<Part>
  void add(Part part) {
    has_terms_ = has_terms_ || Term<Part>;
    parts_.emplace_back([given = std::move(part)](Problem& problem, const InputMatrix& input) {
      add_part(problem, prepared(given, input), input);
    });
  }

  /// Adds the set's `default_for` the solver's input.
  template <ConstraintSet Set>
  void add_default() {
    parts_.emplace_back([](Problem& problem, const InputMatrix& input) {
      add_part(problem, resolve(std::optional<Set>(), input), input);
    });
  }

  void add(Directed /*variable*/) { directed_ = true; }
  [[nodiscard]] bool directed() const { return directed_; }
  [[nodiscard]] const Policies& policies() const { return policies_; }

  // Parts that have no C++ type.
  void add_erased(AnySet set);
  void add_erased(AnyTerm term);

  /// Adds the terms of `others`, each times `weight`, and its sets.
  void add_all(const RuntimeALM& others, double weight,
               const std::optional<RuntimeArgument>& argument = std::nullopt);

  /// Takes a plan, a penalty schedule and a stop rule, or some of them.
  template <class... Chosen>
  void use(const Chosen&... policies) {
    fused_ = !(std::same_as<Chosen, Unfused> || ...);
    (policies_.choose(policies), ...);
  }

  [[nodiscard]] Result solve(const InputMatrix& input, const Options& options = {}) const;

  /// The problem for this input, which must outlive it, and be directed if the graph is.
  [[nodiscard]] Problem bind(const InputMatrix& input) const;

 private:
  std::vector<std::function<void(Problem&, const InputMatrix&)>> parts_;
  bool has_terms_ = false;
  bool fused_ = true;
  bool directed_ = false;
  Policies policies_;
};

}  // namespace gramsmith::detail
