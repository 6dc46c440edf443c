// Proxes of sums, against searches that use only the terms' values.
#include <algorithm>
#include <cmath>
#include <functional>

#include <gramsmith/gramsmith.hpp>
#include <gramsmith/solvers/proximal/entry_terms.hpp>
#include <gramsmith/solvers/proximal/row_function.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

/// Of a convex function that is finite from some point up, to about eight digits.
double ternary_minimum(const std::function<double(double)>& function, Interval range) {
  for (int round = 0; round < 100; ++round) {
    const double third = (range.upper - range.lower) / 3;
    if (function(range.lower + third) < function(range.upper - third)) {
      range.upper -= third;
    } else {
      range.lower += third;
    }
  }
  return range.upper;
}

template <class... Terms>
void check_prox_of_sum(const Terms&... terms) {
  const arma::mat input{0.7};
  const detail::Problem problem = detail::problem_for_laws((terms + ...), input);
  CAPTURE(problem.objective.name());
  detail::EntryProx prox;
  for (const detail::AnyTerm& term : problem.objective.terms) {
    prox = detail::prox_of_sum(prox, term.entry_prox);
  }
  const arma::vec points{-30.0, -1.0, 0.0, 0.05, 0.7, 0.9, 4.0, 100.0};
  const arma::vec inputs(points.n_elem, arma::fill::value(0.7));
  for (const double step : {1e-3, 1.0, 1e3}) {
    CAPTURE(step);
    arma::vec found = points;
    prox({}, step, inputs.memptr(), {found.memptr(), found.n_elem});
    for (arma::uword k = 0; k < points.n_elem; ++k) {
      CAPTURE(points[k]);
      const auto cost = [&](double x) {
        return problem.objective.value(arma::mat{x}, input) +
               (std::pow(x - points[k], 2) / (2 * step));
      };
      const double expected = ternary_minimum(cost, {-1e4, 1e4});
      CHECK(std::abs(found[k] - expected) < 1e-6 * (1 + std::abs(points[k]) + std::abs(expected)));
      CHECK(std::isfinite(cost(found[k])));
    }
  }
}

TEST_CASE("the prox of a sum of terms on one entry is its minimiser") {
  check_prox_of_sum(Norm1{0.5}, L1Distance{});
  check_prox_of_sum(L1Distance{}, Norm1{3.0});
  check_prox_of_sum(HuberLoss{0.3}, Norm1{0.2});
  check_prox_of_sum(LogBarrier{0.1}, L1Distance{});
  check_prox_of_sum(Norm1{2.0}, LogBarrier{0.1});
  check_prox_of_sum(Frobenius{}, Cost{});
  check_prox_of_sum(LogBarrier{0.01}, 2.0 * KLDivergence{}, Norm1{0.3});
}

TEST_CASE("the prox of a sum gives an exact zero at a kink") {
  const arma::mat input{0.7};
  const auto terms = detail::problem_for_laws(Norm1{2.0} + HuberLoss{0.3}, input).objective.terms;
  for (const std::size_t first : {0U, 1U}) {
    arma::vec point{0.9};
    detail::prox_of_sum(terms[first].entry_prox, terms[1 - first].entry_prox)(
        {}, 1.0, input.memptr(), {point.memptr(), 1});
    CHECK(point[0] == 0.0);
  }
}

/// Over two rows, so that a search along each in turn finds the minimiser.
template <class... Parts>
void check_row_function(Interval each, Interval total, const Parts&... terms) {
  const arma::mat input(2, 2);
  detail::Problem problem;
  detail::add_part(problem, RowSumBounds{each.lower, each.upper}, input);
  detail::add_part(problem, TotalWeight{total.lower, total.upper}, input);
  (detail::add_part(problem, terms, input), ...);
  problem.replan(true);
  const detail::RowFunction function(problem, problem.plan.graph_step, 2);
  constexpr double step = 0.8;
  for (const arma::vec& point : {arma::vec{-3.0, 0.4}, arma::vec{1.1, 1.6}, arma::vec{9.0, 2.5}}) {
    CAPTURE(point);
    const auto cost = [&](const arma::vec& sums) {
      return function.value(sums) + (arma::accu(arma::square(sums - point)) / (2 * step));
    };
    const auto best_with = [&](double first) -> arma::vec {
      return {first, ternary_minimum([&](double second) { return cost({first, second}); },
                                     {std::max(each.lower, total.lower - first),
                                      std::min(each.upper, total.upper - first)})};
    };
    const arma::vec expected =
        best_with(ternary_minimum([&](double first) { return cost(best_with(first)); },
                                  {std::max(each.lower, total.lower - each.upper),
                                   std::min(each.upper, total.upper - each.lower)}));
    const detail::RowFunction::Prox found = function.prox(point, step);
    CHECK(arma::norm(found.sums - expected) < 1e-5);

    const arma::vec move{1e-5, -3e-5};
    arma::vec foreseen = found.slopes % move;
    if (found.total_held && arma::accu(found.slopes) > 0.0) {
      foreseen -= found.slopes * (arma::accu(foreseen) / arma::accu(found.slopes));
    }
    CHECK(arma::norm(function.prox(point + move, step).sums - found.sums - foreseen) < 1e-8);
  }
}

TEST_CASE("the sets and terms on the row sums have one prox, with its Jacobian") {
  check_row_function({0.5, 3.0}, {0.0, 100.0});
  check_row_function({0.5, 3.0}, {2.0, 4.0});
  check_row_function({0.1, 5.0}, {3.0, 3.0}, SquaredDegrees{0.3});
  check_row_function({0.01, 4.0}, {1.5, 3.5}, DegreeBarrier{0.5},
                     On{RowSumMap{}, Norm1{0.4}, arma::vec{1.0, 2.0}});
}

}  // namespace
}  // namespace gramsmith::test
