#include <utility>
#include <vector>

#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>
#include <gramsmith/solvers/proximal/increasing_root.hpp>

namespace gramsmith::detail {
namespace {

GRAMSMITH_VECTORIZED
void prox_of_parabola(std::span<double> entries, const double* slopes, double step, double kept) {
  const std::size_t length = entries.size();
  double* x = entries.data();
#pragma omp simd
  for (std::size_t k = 0; k < length; ++k) {
    x[k] = (x[k] - (step * slopes[k])) * kept;
  }
}

}  // namespace

// For any z, x = prox_g(z) has the subgradient (z − x)/t. The answer is the x that prox_f returns
// when that subgradient is taken from its point, and the difference of the two grows with z.
EntryProx prox_of_sum(EntryProx first, EntryProx second) {
  if (!first) {
    return second;
  }
  return [f = std::move(first), g = std::move(second)](
             EntryLine line, double step, const double* input, std::span<double> entries) {
    const std::size_t length = entries.size();
    std::vector<IncreasingRoot> roots(entries.begin(), entries.end());
    std::vector<double> of_f(length);
    std::vector<double> of_g(length);
    bool found = false;
    for (int round = 0; round < IncreasingRoot::most_steps && !found; ++round) {
      std::ranges::transform(roots, of_g.begin(), &IncreasingRoot::next);
      g(line, step, input, of_g);
      for (std::size_t k = 0; k < length; ++k) {
        of_f[k] = entries[k] - (roots[k].next() - of_g[k]);
      }
      f(line, step, input, of_f);
      found = true;
      for (std::size_t k = 0; k < length; ++k) {
        const double size = std::abs(entries[k]) + std::abs(roots[k].next()) + std::abs(of_g[k]);
        found = roots[k].take(of_g[k] - of_f[k], 1e-15 * size) && found;
      }
    }
    // They agree to rounding. A zero is exact, and so more likely at a kink or in both domains.
    std::ranges::transform(of_f, of_g, entries.begin(),
                           [](double a, double b) { return std::abs(a) < std::abs(b) ? a : b; });
  };
}

arma::mat slopes_of(const AnyTerm& term, const arma::mat& input) {
  const double curvature = term.curvature.least;
  const double step = curvature > 0.0 ? 1.0 / curvature : 1.0;
  arma::mat slopes = term.prox_of(arma::mat(arma::size(input)), step, input);
  slopes *= -(curvature + (1.0 / step));
  return slopes;
}

arma::mat slopes_at_zero(const AnyObjective& objective, const arma::mat& input, double scale) {
  const arma::uword n = input.n_rows;
  const bool directed = std::ranges::any_of(objective.terms, &AnyTerm::directed);
  arma::mat slopes(n, n, arma::fill::none);
  arma::vec moved(n);
  for (arma::uword j = 0; j < n; ++j) {
    const arma::uword first = directed ? 0 : j;
    arma::vec column(slopes.colptr(j) + first, n - first, false, true);
    column.zeros();
    for (const AnyTerm& term : objective.terms) {
      if (term.folds()) {
        const double step = term.curvature.least > 0.0 ? 1.0 / term.curvature.least : 1.0;
        moved.zeros();
        term.entry_prox({first, j}, step, input.colptr(j) + first, {moved.memptr(), n - first});
        column -= (term.curvature.least + (1.0 / step)) * moved.head(n - first);
      }
      for (arma::uword i = first; i < n && !term.folds() && term.positive_slope; ++i) {
        slopes.at(i, j) += term.positive_slope(i, j);
      }
    }
    column *= scale;
  }
  if (!directed) {
    mirror_lower(slopes, slopes);
  }
  return slopes;
}

EntryTerms::EntryTerms(const Problem& problem, const Members& members, const arma::mat& input)
    : input_(input) {
  for (const std::size_t member : members) {
    const AnyTerm& term = problem.objective.terms[member];
    if (!term.on_entries()) {
      continue;
    }
    terms_.push_back(&term);
    if (!term.folds()) {
      curved_ = prox_of_sum(std::move(curved_), term.entry_prox);
    } else if (slopes_.is_empty()) {
      slopes_ = slopes_of(term, input);
    } else {
      slopes_ += slopes_of(term, input);
    }
    curvature_ += term.isotropic ? term.curvature.least : 0.0;
  }
}

void EntryTerms::prox(arma::uword column, double step, std::span<double> entries) const {
  const double kept = 1.0 / (1.0 + (step * curvature_));
  if (!slopes_.is_empty()) {
    prox_of_parabola(entries, slopes_.colptr(column) + column, step, kept);
  }
  if (curved_) {
    curved_({column, column}, step * kept, input_.colptr(column) + column, entries);
  }
}

void EntryTerms::prox(arma::mat& point, double step) const {
  for (arma::uword j = 0; j < point.n_cols; ++j) {
    prox(j, step, {point.colptr(j) + j, point.n_rows - j});
  }
  mirror_lower(point, point);
}

double EntryTerms::value(const arma::mat& graph) const {
  double sum = 0.0;
  for (const AnyTerm* term : terms_) {
    sum += term->value(graph, input_);
  }
  return sum;
}

}  // namespace gramsmith::detail
