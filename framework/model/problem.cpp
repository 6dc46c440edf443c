#include <algorithm>
#include <iterator>
#include <numeric>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {
namespace {

std::string method_of_block(const Problem& problem, const Members& block) {
  if (problem.of_kind(block, SetKind::spectral).empty()) {
    return "one projection";
  }
  const bool may_be_partial =
      problem.plan.fused && std::ranges::any_of(block, [&](std::size_t member) {
        return problem.sets[member].implies_psd && problem.sets[member].convex;
      });
  return may_be_partial ? "one eigendecomposition, partial while the rank is low"
                        : "one full eigendecomposition";
}

/// In the order in which `choose_algorithm` considers them.
std::string algorithms_of(const Plan& plan) {
  if (plan.single_projection) {
    return "a single projection";
  }
  return concat(plan.allows_factored
                    ? "the factored primal-dual iteration if the input is large and sparse, else "
                    : "",
                plan.allows_newton
                    ? "Newton's method on the dual if the bounds only fix a few entries, else "
                    : "",
                "dense ADMM");
}

}  // namespace

arma::mat AnyObjective::prox(arma::mat point, double step, const arma::mat& input) const {
  if (!entrywise) {
    matrix_prox(point, step, input);
    return point;
  }
  for (arma::uword j = 0; j < point.n_cols; ++j) {
    column_prox(j, step, input.colptr(j) + j, {point.colptr(j) + j, point.n_rows - j});
  }
  mirror_lower(point, point);
  return point;
}

bool Problem::convex_sets() const { return std::ranges::all_of(sets, &AnySet::convex); }

Members Problem::all() const {
  Members members(sets.size());
  std::iota(members.begin(), members.end(), 0);
  return members;
}

bool Problem::may_share_rows() const {
  return plan.fused && objective.convex && !plan.blocks.empty() && !plan.graph_step.empty() &&
         of_kind(plan.graph_step, SetKind::row_sums).empty() &&
         !of_kind(plan.blocks.front(), SetKind::row_sums).empty();
}

Members Problem::of_kind(const Members& members, SetKind kind) const {
  Members found;
  std::ranges::copy_if(members, std::back_inserter(found),
                       [&](std::size_t member) { return sets[member].kind == kind; });
  return found;
}

std::string Problem::names(const Members& members) const {
  std::string text;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (i > 0) {
      text += i + 1 == members.size() ? " and " : ", ";
    }
    const std::string& name = sets[members[i]].name;
    const bool repeated =
        std::ranges::any_of(std::span(members).first(i),
                            [&](std::size_t earlier) { return sets[earlier].name == name; });
    text += (repeated ? "another " : "") + name;
  }
  return text;
}

std::string Problem::describe() const {
  std::string text = concat(objective.name, " objective, solved by ", algorithms_of(plan), '\n');
  for (const Members& block : plan.blocks) {
    text += concat("block: ", names(block), ", by ", method_of_block(*this, block), '\n');
  }
  if (!objective.entrywise) {
    text += concat("block: ", objective.name, ", by its proximal map\n");
  }
  const bool has_rows = !of_kind(plan.graph_step, SetKind::row_sums).empty();
  return text +
         concat("graph step: ", plan.graph_step.empty() ? "symmetry" : names(plan.graph_step),
                ", by ", has_rows ? "Newton's method on the row multipliers" : "one entrywise pass",
                '\n');
}

void Problem::replan(bool fused) {
  plan = make_plan(objective, std::vector<SetTraits>(sets.begin(), sets.end()), fused);
}

arma::vec tabulate_row_sums(const AnySet& set, arma::uword n) {
  arma::vec sums(n);
  for (arma::uword row = 0; row < n; ++row) {
    sums[row] = set.row_sum(row);
  }
  if (!sums.is_finite()) {
    reject("the set ", set.name, " asks for a row sum that is not finite");
  }
  return sums;
}

}  // namespace gramsmith::detail
