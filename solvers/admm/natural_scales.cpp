#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/framework/model/compose.hpp>
#include <gramsmith/solvers/admm/natural_scales.hpp>
#include <gramsmith/solvers/bounds/reach.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>
#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

double length_of(const arma::mat& matrix) { return arma::norm(matrix, "fro"); }

/// How far out a projection lets a point go, which it shows by taking two far points to one place.
template <class Project>
double limit_along(const arma::mat& direction, const Project& project) {
  const auto reached = [&](double distance) {
    arma::mat point = distance * direction;
    project(point);
    return length_of(point);
  };
  // A point over 1e13 times the set's size would round to zero.
  for (const double distance : {1e-18, 1e-12, 1e-6, 1.0, 1e6, 1e12, 1e18}) {
    const double near = reached(distance);
    if (near > 0.0 && near < distance / 10 && reached(10 * distance) < 2 * near) {
      return near;
    }
  }
  return endless;
}

/// About the largest norm that the sets allow.
double largest_length(const Problem& problem, arma::uword n) {
  double largest = reach_of_entries(problem, n).frobenius;
  const bool psd = std::ranges::any_of(problem.sets, &AnySet::implies_psd);
  for (const AnySet& set : problem.sets) {
    if (set.kind == SetKind::spectral) {
      // Beside PSD, a limit on the trace is one on the norm.
      const arma::vec spectrum = psd ? arma::ones(n) : arma::vec(arma::linspace(-1, 2, n));
      const double limit = limit_along(arma::normalise(spectrum), [&](arma::mat& values) {
        arma::vec projected = values;
        project_spectrum(set, projected);
        values = projected;
      });
      largest = std::min(largest, limit * std::pow(static_cast<double>(n), 0.25));
    } else if (set.kind == SetKind::general) {
      largest =
          std::min(largest, limit_along(arma::ones(n, n) / static_cast<double>(n), set.project));
    }
  }
  return largest;
}

/// The objective along the multiples of one graph of norm 1, which is positive and definite.
class Ray {
 public:
  Ray(const AnyObjective& objective, const arma::mat& input)
      : terms_(objective.terms), input_(input) {
    const auto n = static_cast<double>(input.n_rows);
    const double norm = std::sqrt(2 + (2 / std::sqrt(n)));
    const arma::mat graph = (arma::eye(arma::size(input)) / std::sqrt(n) + 1 / n) / norm;
    arma::vec spectrum(input.n_rows, arma::fill::value(1 / (std::sqrt(n) * norm)));
    spectrum.back() += 1 / norm;
    for (const AnyTerm& term : terms_) {
      arguments_.push_back(term.kind == TermKind::spectral ? spectrum : term.argument_at(graph));
    }
  }

  [[nodiscard]] double value(std::size_t term, double length) const {
    return terms_[term].value(length * arguments_[term], input_);
  }

  /// The norm of a graph at which the term alone is least, or 0 if there is none.
  [[nodiscard]] double own_length(std::size_t term) const {
    const arma::mat& unit = arguments_[term];
    const auto reached = [&](double step) {
      return length_of(terms_[term].prox_of(0 * unit, step / terms_[term].weight, input_));
    };
    const double near = reached(1e24);
    return near > 0.0 && length_of(unit) > 0.0 && reached(1e26) < 1.1 * near
               ? near / length_of(unit)
               : 0.0;
  }

  /// Where a barrier at zero balances the other terms, or 0 if there is none.
  [[nodiscard]] double barrier_length(double start) const {
    std::vector<bool> barriers(terms_.size());
    for (std::size_t term = 0; term < terms_.size(); ++term) {
      barriers[term] = !terms_[term].folds() && !std::isfinite(value(term, 0.0));
    }
    // The barriers' work is the same at any length, and that of the others grows as a power of it.
    double length = std::ranges::count(barriers, true) > 0 ? start : 0.0;
    for (int round = 0; round < 8 && length > 0.0; ++round) {
      double outward = 0.0;
      double inward = 0.0;
      for (std::size_t term = 0; term < terms_.size(); ++term) {
        (barriers[term] ? outward : inward) += work(term, length);
      }
      const double ratio = outward > 0.0 && inward > 0.0 ? outward / inward : 0.0;
      length *= std::pow(ratio, 2.0 / 3);
    }
    return length;
  }

  /// How much the term changes over a move of this length.
  [[nodiscard]] double work(std::size_t term, double length) const {
    const double change = std::abs(value(term, 2 * length) - value(term, length));
    return std::isfinite(change) ? change : 0.0;
  }

 private:
  const std::vector<AnyTerm>& terms_;
  const arma::mat& input_;
  std::vector<arma::mat> arguments_;
};

}  // namespace

NaturalScales natural_scales(const Problem& problem, const arma::mat& input) {
  const std::vector<AnyTerm>& terms = problem.objective.terms;
  const arma::uword n = input.n_rows;
  const Ray ray(problem.objective, input);

  arma::mat slopes(n, n);
  double curvature = 0.0;
  double length = 0.0;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    if (terms[k].folds()) {
      slopes += slopes_of(terms[k], input);
      curvature += terms[k].curvature.least;
    } else {
      length = std::max(length, ray.own_length(k));
    }
  }
  double pull = length_of(slopes);
  if (!problem.of_kind(problem.all(), SetKind::row_sums).empty()) {
    const double absorbed = row_shift_norm(row_shift(arma::sum(slopes, 1)));
    pull = std::sqrt(std::max((pull - absorbed) * (pull + absorbed), 1e-12 * pull * pull));
  }

  const double least = least_feasible_norm(problem, n);
  const double largest = largest_length(problem, n);
  const double balanced = ray.barrier_length(std::max({length, least, 1e-3}));
  if (balanced > 0.0) {
    length = std::max(length, balanced);
  } else if (curvature > 0.0) {
    length = std::max(length, pull / curvature);
  } else if (length == 0.0 && pull > 0.0 && std::isfinite(largest)) {
    length = least > 0.0 ? std::sqrt(least * largest) : largest;
  }
  length = std::max(std::min(length, largest), least);
  if (length == 0.0) {
    length = std::isfinite(largest) && largest > 0.0 ? largest : 1.0;
  }

  double force = pull + (curvature * length);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    force += terms[k].folds() ? 0.0 : ray.work(k, length) / length;
  }
  return {length, force > 0.0 && std::isfinite(force) ? force : length};
}

}  // namespace gramsmith::detail
