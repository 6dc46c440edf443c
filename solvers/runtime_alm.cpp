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
  parts_.emplace_back([given = std::move(term)](Problem& problem, const InputMatrix& /*input*/) {
    problem.objective.terms.push_back(given);
  });
}

void RuntimeALM::add_all(const RuntimeALM& others, double weight,
                         const std::optional<RuntimeArgument>& argument) {
  has_terms_ = has_terms_ || others.has_terms_;
  parts_.emplace_back([parts = others.parts_, weight, argument](Problem& problem,
                                                                const InputMatrix& input) {
    std::optional<Argument> inside;
    arma::mat zeros;
    if (argument) {
      inside.emplace(argument->map, input.size(), argument->offset, argument->scale);
      zeros.zeros(arma::size(inside->offset));
    }
    const InputMatrix of_inside(zeros);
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
  const CheckedInput checked(input, options);
  const Problem problem = bind(checked.matrix());
  require_room(problem, checked, options);
  return solve_problem({problem, policies_, checked, options});
}

}  // namespace gramsmith::detail
