#include <algorithm>
#include <cmath>
#include <set>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/solvers/nonnegative_factor/translation.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>
#include <gramsmith/solvers/terms/cost.hpp>
#include <gramsmith/solvers/terms/linear.hpp>

namespace gramsmith::detail {
namespace {

constexpr double rounding = 1e-9;

/// The c of a term c⟨W, G⟩, which needs no dense matrix.
std::optional<double> multiple_of_input(const AnyTerm& term) {
  if (term.kind != TermKind::linear || term.composed ||
      (term.name != Linear::name && term.name != Cost::name)) {
    return std::nullopt;
  }
  const double input = 1.0;
  double entry = 0.0;
  term.entry_prox({}, 1.0, &input, {&entry, 1});
  return -entry;
}

void add_objective(const AnyObjective& objective, const InputMatrix& input, FactorModel& model) {
  const arma::sp_mat& given = input.sparse();
  model.weight = 0.0;
  model.curvature = objective.curvature().least / distance_curvature;
  arma::mat other_slopes;
  for (const AnyTerm& term : objective.terms) {
    if (term.squared_distance) {
      model.weight += term.weight;
      model.constant += term.weight * std::pow(arma::norm(given, "fro"), 2);
    } else if (const auto multiple = multiple_of_input(term)) {
      model.weight -= *multiple / 2;
    } else {
      const arma::mat slopes = slopes_of(term, input.dense());
      other_slopes = other_slopes.is_empty() ? slopes : other_slopes + slopes;
      model.constant += term.value(arma::mat(arma::size(slopes)), input.dense());
    }
  }
  model.target = GraphMatrix::borrow(given);
  if (!other_slopes.is_empty()) {
    model.target =
        GraphMatrix(arma::sp_mat(model.weight * input.dense() - arma::symmatl(other_slopes) / 2));
    model.weight = 1.0;
  }
}

void add_limits(FactorLimits limits, FactorModel& model) {
  model.width = std::min(model.width, limits.width.value_or(model.width));
  model.trace = {std::max(model.trace.lower, limits.trace.lower),
                 std::min(model.trace.upper, limits.trace.upper)};
  if (limits.labels) {
    model.labels.push_back(std::move(*limits.labels));
  }
  model.pairs.insert(model.pairs.end(), limits.pairs.begin(), limits.pairs.end());
}

/// The factor, and the sets that `counts`.
Members factor_and(const Problem& problem, const auto& counts) {
  Members members = problem.all();
  std::erase_if(members, [&](std::size_t member) {
    return problem.sets[member].kind != SetKind::factor && !counts(problem.sets[member]);
  });
  return members;
}

bool bounds_trace(const AnySet& set) { return set.on_factor && set.on_factor().bounds_trace(); }

/// Of the classes that have a point whose row is not zero.
std::size_t count_classes(const Labels& labels, const arma::vec& row_sums) {
  std::set<arma::uword> classes;
  for (arma::uword point = 0; point < row_sums.n_elem; ++point) {
    if (const auto label = labels[point]; label && row_sums[point] > 0.0) {
      classes.insert(*label);
    }
  }
  return classes.size();
}

std::optional<Conflict> conflict_with_rows(const Problem& problem, const FactorModel& model) {
  const arma::vec& sums = model.row_sums;
  const Members rows = problem.of_kind(problem.all(), SetKind::row_sums);
  for (const std::size_t member : rows) {
    if (!arma::approx_equal(tabulate_row_sums(problem.sets[member], sums.n_elem), sums, "reldiff",
                            rounding)) {
      return Conflict{rows, "they ask for different row sums"};
    }
  }
  if (sums.min() < 0.0) {
    return Conflict{factor_and(problem, [](const AnySet& set) { return set.on_rows(); }),
                    concat("row ", sums.index_min(), " would need a negative sum")};
  }
  // Every eigenvalue is at most the largest sum, and one is at least ‖s‖² / Σs.
  const double least = sums.is_zero() ? 0.0 : arma::dot(sums, sums) / arma::accu(sums);
  const double most = arma::accu(arma::vec(arma::sort(sums, "descend")).head(model.width));
  if (model.trace.upper < (1 - rounding) * least || model.trace.lower > (1 + rounding) * most) {
    return Conflict{
        factor_and(problem, [](const AnySet& set) { return set.on_rows() || bounds_trace(set); }),
        concat("at this rank the row sums need a trace between ", least, " and ", most)};
  }
  for (const Labels& labels : model.labels) {
    if (const std::size_t classes = count_classes(labels, sums); classes > model.width) {
      return Conflict{factor_and(problem,
                                 [](const AnySet& set) {
                                   return set.on_rows() || set.on_factor().labels.has_value();
                                 }),
                      concat("each of the ", classes, " classes needs a column of its own")};
    }
  }
  return std::nullopt;
}

}  // namespace

void require_factor_parts(const Problem& problem) {
  const std::string factor = problem.names({problem.of_kind(problem.all(), SetKind::factor)[0]});
  for (const AnyTerm& term : problem.objective.terms) {
    if (!term.folds()) {
      reject(factor, " does not combine with the term ", term.name,
             "; it takes the Frobenius and linear objectives");
    }
  }
  for (const AnySet& set : problem.sets) {
    if (!set.suits_factor) {
      reject(factor, " does not combine with ", set.name, "; it takes psd, nonnegative, trace, ",
             "trace-bounds, trace-norm, fixed row sums, label-zero and cannot-link");
    }
  }
  if (!problem.plan.fused) {
    reject(factor, " has an algorithm of its own, so it does not take the paper's");
  }
}

FactorModel factor_model_of(const Problem& problem, const InputMatrix& input) {
  FactorModel model;
  model.width = input.size();
  add_objective(problem.objective, input, model);
  for (const AnySet& set : problem.sets) {
    if (set.kind == SetKind::row_sums) {
      model.row_sums = tabulate_row_sums(set, input.size());
    } else {
      add_limits(set.on_factor(), model);
    }
  }
  if (model.curvature == 0.0 && model.weight != 0.0 && model.row_sums.is_empty() &&
      std::isinf(model.trace.upper)) {
    reject("on a nonnegative factor, the objective ", problem.objective.name(),
           " needs a trace, a trace-norm or row sums to keep it bounded");
  }
  return model;
}

std::optional<Conflict> factor_conflict(const Problem& problem, const FactorModel& model) {
  if (model.trace.lower > model.trace.upper) {
    return Conflict{factor_and(problem, bounds_trace),
                    concat("the trace would be at least ", model.trace.lower, " and at most ",
                           model.trace.upper)};
  }
  return model.row_sums.is_empty() ? std::nullopt : conflict_with_rows(problem, model);
}

}  // namespace gramsmith::detail
