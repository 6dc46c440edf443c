#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/solvers/runtime_alm.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

namespace gramsmith::detail {

void RuntimeALM::add_erased(AnySet set) {
  parts_.emplace_back([given = std::move(set)](Problem& problem, const InputMatrix& /*input*/) {
    problem.sets.push_back(given);
  });
}

void RuntimeALM::add_erased(AnyTerm term) {
  has_terms_ = true;
  parts_.emplace_back([given = std::move(term)](Problem& problem, const InputMatrix& input) {
    AnyTerm& added = problem.objective.terms.emplace_back(given);
    added.directed = input.directed();
    // Its own value may read one triangle of the slopes.
    if (added.directed && added.kind == TermKind::linear) {
      added.known_at_zero = true;
      added.value = std::bind_front(linear_value, added.entry_prox);
    }
  });
}

void RuntimeALM::add_all(const RuntimeALM& others, double weight,
                         const std::optional<RuntimeArgument>& argument) {
  if (others.directed_) {
    reject("directed applies to the graph itself, and not to a map of it");
  }
  has_terms_ = has_terms_ || others.has_terms_;
  parts_.emplace_back([parts = others.parts_, weight, argument](Problem& problem,
                                                                const InputMatrix& input) {
    std::optional<Argument> inside;
    if (argument) {
      inside.emplace(argument->map, input, argument->offset, argument->scale);
    }
    const InputMatrix of_inside = inside ? inside->zero_input() : InputMatrix(GraphMatrix());
    Problem added;
    for (const auto& add_to : parts) {
      add_to(added, inside ? of_inside : input);
    }
    for (const AnyTerm& term : added.objective.terms) {
      problem.objective.terms.push_back(weighted(inside ? through(*inside, term) : term, weight));
    }
    for (const AnySet& set : added.sets) {
      problem.sets.push_back(inside ? through(*inside, set) : set);
    }
  });
}

Problem RuntimeALM::bind(const InputMatrix& input) const {
  Problem problem;
  for (const auto& add_to : parts_) {
    add_to(problem, input);
  }
  if (!has_terms_) {
    add_part(problem, Frobenius{}, input);
  }
  problem.complete(input, fused_);
  return problem;
}

Result RuntimeALM::solve(const InputMatrix& input, const Options& options) const {
  const CheckedInput checked({input.given(), directed_}, options);
  const Problem problem = bind(checked.matrix());
  require_room(problem, checked, options);
  return solve_problem({problem, policies_, checked, options});
}

}  // namespace gramsmith::detail
