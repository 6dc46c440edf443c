#include <algorithm>
#include <iterator>
#include <numeric>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {
namespace {

std::string method_of_block(const Problem& problem, const Group& block) {
  if (problem.is_mapped(block)) {
    return "conjugate gradients on their maps";
  }
  if (!problem.is_spectral(block)) {
    return block.terms.empty() ? "one projection" : "its proximal map";
  }
  const bool may_be_partial =
      problem.plan.fused && std::ranges::any_of(block.sets, [&](std::size_t member) {
        return problem.sets[member].implies_psd && problem.sets[member].convex;
      });
  return may_be_partial ? "one eigendecomposition, partial while the rank is low"
                        : "one full eigendecomposition";
}

/// In the order in which `choose_dense_algorithms` lists them.
std::string algorithms_of(const Plan& plan) {
  if (plan.single_projection) {
    return "a single projection";
  }
  return concat(
      plan.allows_factored
          ? "the factored primal-dual iteration if the input is large and sparse, else "
          : "",
      plan.allows_newton ? "Newton's method on the dual if the bounds only fix a few entries, else "
                         : "",
      plan.allows_low_rank ? "a low-rank factor if the bounds only fix the diagonal, else " : "",
      plan.allows_dual_gradient
          ? "gradient steps on the dual if the spectral term is a log determinant, else "
          : "",
      "dense ADMM");
}

std::string listed(const std::vector<std::string>& names) {
  std::string text;
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (name != names.begin()) {
      text += name + 1 == names.end() ? " and " : ", ";
    }
    text += (std::find(names.begin(), name, *name) != name ? "another " : "") + *name;
  }
  return text;
}

/// An objective of one entrywise term is named in the first line, which is enough.
std::string names_in(const Problem& problem, const Group& group) {
  std::vector<std::string> names;
  const auto& terms = problem.objective.terms;
  for (const std::size_t member : group.terms) {
    if (terms.size() > 1 || !terms[member].on_entries()) {
      names.push_back(terms[member].name);
    }
  }
  for (const std::size_t member : group.sets) {
    names.push_back(problem.sets[member].name);
  }
  return listed(names);
}

std::string directed_algorithm_of(const Plan& plan) {
  if (plan.independent_rows) {
    return plan.on_list ? "each row alone, on its list of entries" : "each row alone";
  }
  return concat(
      plan.allows_closed_form ? "a closed form if the bounds only fix the diagonal, else " : "",
      plan.in_span ? "ADMM in the span of the points" : "ADMM");
}

std::string describe_directed(const Problem& problem) {
  std::string text = concat(problem.objective.name(), " objective of a directed graph, solved by ",
                            directed_algorithm_of(problem.plan), '\n');
  for (const Group& block : problem.plan.blocks) {
    const bool product = !block.terms.empty() && problem.objective.terms[block.terms[0]].on_product;
    const char* other = product ? "one decomposition of the points" : "its proximal map";
    text += concat("block: ", names_in(problem, block), ", by ",
                   problem.is_spectral(block) ? "the singular values" : other, '\n');
  }
  const std::string in_step = names_in(problem, problem.plan.graph_step);
  return in_step.empty() ? text : concat(text, "graph step: ", in_step, ", row by row\n");
}

bool keeps_an_entry_from_zero(const AnySet& set, arma::uword n) {
  // Those that suit a factor only ask for zeros and signs.
  if (set.kind != SetKind::entrywise || set.lists_entries || set.suits_factor) {
    return false;
  }
  LongStep step("reading the bounds", n);
  for (arma::uword j = 0; j < n; ++j) {
    arma::vec lower(n - j);
    arma::vec upper(n - j);
    set.narrow(j, {lower.memptr(), n - j}, {upper.memptr(), n - j});
    if (arma::accu(lower != 0.0) + arma::accu(upper != 0.0) > 0) {
      return true;
    }
    step.advance();
  }
  return false;
}

AnySet domain_of(const AnyTerm& term, const arma::mat& input) {
  AnySet set{{SetKind::entrywise}, "the domain of " + term.name, true};
  set.own_bounds = [domain = term.domain, &input](arma::uword i, arma::uword j) {
    return domain(input.at(i, j), i, j);
  };
  set.narrow = [domain = term.domain, &input](arma::uword column, std::span<double> lower,
                                              std::span<double> upper) {
    for (arma::uword k = 0; k < lower.size(); ++k) {
      const arma::uword row = column + k;
      narrow_entry(lower[k], upper[k], domain(input.at(row, column), row, column));
    }
  };
  return set;
}

}  // namespace

std::string AnyObjective::name() const {
  std::string text;
  for (const AnyTerm& term : terms) {
    text += concat(text.empty() ? "" : " + ", term.weight == 1.0 ? "" : concat(term.weight, " * "),
                   term.name);
  }
  return text.empty() ? "zero" : text;
}

bool AnyObjective::convex() const { return std::ranges::all_of(terms, &AnyTerm::convex); }

bool AnyObjective::squared_distance() const {
  return terms.size() == 1 && terms.front().squared_distance && terms.front().weight == 1.0;
}

bool AnyObjective::on_entries() const { return std::ranges::all_of(terms, &AnyTerm::on_entries); }

Curvature AnyObjective::curvature() const {
  Curvature sum{0.0, terms.empty() ? 1.0 : 0.0};
  for (const AnyTerm& term : terms) {
    sum.least += term.curvature.least;
    sum.typical += term.curvature.typical;
  }
  return sum;
}

double AnyObjective::value(const arma::mat& graph, const arma::mat& input) const {
  double sum = 0.0;
  arma::mat spectrum;
  for (const AnyTerm& term : terms) {
    if (term.kind == TermKind::spectral) {
      spectrum = spectrum.is_empty() ? term.argument_at(graph) : spectrum;
      sum += term.value(spectrum, input);
    } else if (term.kind == TermKind::row_sums || term.kind == TermKind::mapped) {
      sum += term.value(term.argument_at(graph), input);
    } else {
      sum += term.value(graph, input);
    }
  }
  return sum;
}

double AnyObjective::value_at_zero(double input_norm) const {
  double sum = 0.0;
  for (const AnyTerm& term : terms) {
    sum += term.squared_distance ? term.weight * input_norm * input_norm : term.at_zero;
  }
  return sum;
}

bool Problem::convex_sets() const { return std::ranges::all_of(sets, &AnySet::convex); }

Members Problem::all() const {
  Members members(sets.size());
  std::iota(members.begin(), members.end(), 0);
  return members;
}

bool Problem::may_share_rows() const {
  return plan.fused && objective.convex() && !plan.blocks.empty() &&
         !plan.graph_step.sets.empty() && !has_rows(plan.graph_step) &&
         !of_kind(plan.blocks.front().sets, SetKind::row_sums).empty();
}

Members Problem::of_kind(const Members& members, SetKind kind) const {
  Members found;
  std::ranges::copy_if(members, std::back_inserter(found),
                       [&](std::size_t member) { return sets[member].kind == kind; });
  return found;
}

Members Problem::of_kind(const Members& members, TermKind kind) const {
  Members found;
  std::ranges::copy_if(members, std::back_inserter(found),
                       [&](std::size_t member) { return objective.terms[member].kind == kind; });
  return found;
}

bool Problem::is_spectral(const Group& group) const {
  return !of_kind(group.sets, SetKind::spectral).empty() ||
         !of_kind(group.terms, TermKind::spectral).empty();
}

bool Problem::has_rows(const Group& group) const {
  return !of_kind(group.terms, TermKind::row_sums).empty() ||
         std::ranges::any_of(group.sets,
                             [&](std::size_t member) { return sets[member].on_rows(); });
}

bool Problem::is_mapped(const Group& block) const {
  return !of_kind(block.sets, SetKind::mapped).empty() ||
         !of_kind(block.sets, SetKind::row_bounds).empty() ||
         !of_kind(block.terms, TermKind::mapped).empty() ||
         !of_kind(block.terms, TermKind::row_sums).empty();
}

bool Problem::mixes_normals() const {
  return !of_kind(plan.graph_step.terms, TermKind::row_sums).empty() ||
         std::ranges::any_of(plan.blocks, [this](const Group& block) {
           return !block.terms.empty() && is_spectral(block);
         });
}

std::string Problem::names(const Members& members) const { return names_in(*this, {members}); }

std::string Problem::describe() const {
  if (directed) {
    return describe_directed(*this);
  }
  if (plan.on_factor) {
    return concat(objective.name(),
                  " objective, solved by gradient steps on a nonnegative factor\n",
                  "each step: ", names(all()), '\n');
  }
  std::string text = concat(objective.name(), " objective, solved by ", algorithms_of(plan), '\n');
  for (const Group& block : plan.blocks) {
    text += concat("block: ", names_in(*this, block), ", by ", method_of_block(*this, block), '\n');
  }
  const std::string in_step = names_in(*this, plan.graph_step);
  return text + concat("graph step: ", in_step.empty() ? "symmetry" : in_step, ", by ",
                       has_rows(plan.graph_step) ? "Newton's method on the row multipliers"
                                                 : "one entrywise pass",
                       '\n');
}

void Problem::replan(bool fused) {
  plan = make_plan(std::vector<TermTraits>(objective.terms.begin(), objective.terms.end()),
                   std::vector<SetTraits>(sets.begin(), sets.end()), fused, directed);
}

void Problem::require_directed_parts() const {
  const auto require = [this](const auto& parts) {
    for (const auto& part : parts) {
      if (directed && part.needs_symmetry()) {
        reject(part.name, " needs a symmetric graph, but this one is directed; of the spectral ",
               "parts, only norms and the rank apply to singular values");
      }
    }
  };
  require(objective.terms);
  require(sets);
}

void Problem::complete(const InputMatrix& input, bool fused) {
  directed = input.directed();
  require_directed_parts();
  std::erase_if(objective.terms, [](const AnyTerm& term) { return term.weight == 0.0; });
  for (AnyTerm& term : objective.terms) {
    if (term.isotropic && term.curvature.least == 0.0) {
      term.isotropic = false;
      term.kind = TermKind::linear;
    }
    if (term.domain) {
      sets.push_back(domain_of(term, input.dense()));
    }
  }
  replan(fused);
  if (plan.on_list) {
    for (AnySet& set : sets) {
      set.excludes_zero = keeps_an_entry_from_zero(set, input.size());
    }
    replan(fused);
  }
}

}  // namespace gramsmith::detail
