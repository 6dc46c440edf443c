#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/erase.hpp>
#include <gramsmith/solvers/solve.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

namespace gramsmith::detail {

/// A SplittingALM whose parts are chosen at run time. Each goes through the adaptor of its kind to
/// the same plan and the same iteration.
class RuntimeALM {
 public:
  RuntimeALM() { minimize(Frobenius{}); }

  template <Objective F>
  void minimize(F objective) {
    objective_ = [given = std::move(objective)](Problem& problem, const InputMatrix& input) {
      auto ready = std::make_shared<const F>(prepared(given, input));
      problem.objective = outline_objective<F>();
      bind_objective(problem.objective, *ready, input);
      add_domain(problem, *ready, input);
      return ready;
    };
  }

  template <ConstraintSet S>
  void add(S set) {
    sets_.emplace_back([given = std::move(set)](Problem& problem, const InputMatrix& input) {
      auto ready = std::make_shared<const S>(prepared(given, input));
      bind_set(problem.sets.emplace_back(outline_set<S>()), *ready);
      return ready;
    });
  }

  /// A set that has no C++ type.
  void add_erased(AnySet set) {
    sets_.emplace_back([given = std::move(set)](Problem& problem, const InputMatrix& /*input*/) {
      problem.sets.push_back(given);
      return nullptr;
    });
  }

  /// Takes a plan, a penalty schedule and a stop rule, or some of them.
  template <class... Chosen>
  void use(const Chosen&... policies) {
    fused_ = !(std::same_as<Chosen, Unfused> || ...);
    (policies_.choose(policies), ...);
  }

  [[nodiscard]] Result solve(const InputMatrix& input, const Options& options = {}) const;

  /// Fills in `problem`, and returns what it then refers to beside `input`.
  [[nodiscard]] std::vector<std::shared_ptr<const void>> bind(Problem& problem,
                                                              const InputMatrix& input) const;

 private:
  /// Puts a part in the problem, and returns what the problem then refers to.
  using Adaptor = std::function<std::shared_ptr<const void>(Problem&, const InputMatrix&)>;

  Adaptor objective_;
  std::vector<Adaptor> sets_;
  bool fused_ = true;
  Policies policies_;
};

}  // namespace gramsmith::detail
