#include <gramsmith/solvers/runtime_alm.hpp>

namespace gramsmith::detail {

std::vector<std::shared_ptr<const void>> RuntimeALM::bind(Problem& problem,
                                                          const InputMatrix& input) const {
  std::vector<std::shared_ptr<const void>> parts;
  parts.reserve(sets_.size() + 1);
  for (const Adaptor& set : sets_) {
    parts.push_back(set(problem, input));
  }
  parts.push_back(objective_(problem, input));
  problem.replan(fused_);
  return parts;
}

Result RuntimeALM::solve(const InputMatrix& input, const Options& options) const {
  const CheckedInput checked(input, options);
  Problem problem;
  const auto parts = bind(problem, checked.matrix());
  require_room(problem, checked, options);
  return solve_problem({problem, policies_, checked, options});
}

}  // namespace gramsmith::detail
