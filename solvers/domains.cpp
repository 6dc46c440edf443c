#include <cmath>
#include <memory>
#include <utility>

#include <gramsmith/framework/model/compose.hpp>
#include <gramsmith/solvers/domains.hpp>

namespace gramsmith::detail {
namespace {

constexpr double vanishing_step = 1e-200;
/// Beyond the end of any domain that has one.
constexpr double far_away = 1e30;

bool has_hidden_domain(const AnyTerm& term, const InputMatrix& input) {
  if (term.folds() || term.linear_if_nonnegative || term.domain || !term.convex) {
    return false;
  }
  const arma::mat& given = input.dense();
  const arma::mat far = far_away * (arma::eye(arma::size(given)) + 1);
  return !std::isfinite(term.value(term.argument_at(-far), given) +
                        term.value(term.argument_at(far), given));
}

AnySet domain_of_kind(SetKind kind, const AnyTerm& term) {
  return {{kind}, "the domain of " + term.name, true};
}

/// The domain's end on one side, for each number of the argument.
std::shared_ptr<const arma::mat> ends_of(const AnyTerm& term, const arma::mat& input, double sign) {
  const arma::mat far(input.n_rows, term.on_entries() ? input.n_rows : 1,
                      arma::fill::value(sign * far_away));
  arma::mat ends = term.prox_of(far, vanishing_step, input);
  ends(arma::find(sign * ends > far_away / 2)).fill(sign * arma::datum::inf);
  // A barrier's prox stays just inside.
  ends.clean(1.0 / far_away);
  return std::make_shared<const arma::mat>(std::move(ends));
}

bool is_bounded_kind(const AnyTerm& term) {
  return term.on_entries() || term.kind == TermKind::row_sums;
}

}  // namespace

std::vector<AnySet> bounded_domains(const AnyObjective& objective, const InputMatrix& input) {
  std::vector<AnySet> sets;
  for (const AnyTerm& term : objective.terms) {
    if (!is_bounded_kind(term) || !has_hidden_domain(term, input)) {
      continue;
    }
    const auto bounds = [lower = ends_of(term, input.dense(), -1.0),
                         upper = ends_of(term, input.dense(), 1.0)](arma::uword i, arma::uword j) {
      return Interval{lower->at(i, j), upper->at(i, j)};
    };
    AnySet& set = sets.emplace_back(
        domain_of_kind(term.on_entries() ? SetKind::entrywise : SetKind::row_bounds, term));
    if (term.on_entries()) {
      set.own_bounds = bounds;
      symmetrize_bounds(set);
    } else {
      set.row_bounds = [bounds](arma::uword row) { return bounds(row, 0); };
    }
  }
  return sets;
}

std::vector<AnySet> block_domains(const AnyObjective& objective, const InputMatrix& input) {
  std::vector<AnySet> sets;
  for (const AnyTerm& term : objective.terms) {
    if (is_bounded_kind(term) || !has_hidden_domain(term, input)) {
      continue;
    }
    const auto project = [&term, &input](arma::mat& argument) {
      argument = term.prox_of(argument, vanishing_step, input.dense());
    };
    AnySet& set = sets.emplace_back(
        domain_of_kind(term.kind == TermKind::mapped ? SetKind::mapped : SetKind::general, term));
    set.project = project;
    set.map = term.map;
    if (term.kind == TermKind::spectral) {
      set.kind = SetKind::spectral;
      set.project_spectrum = project;
    }
  }
  return sets;
}

}  // namespace gramsmith::detail
