#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

/// The spectrum that a set makes of a matrix with the eigenvalues −3, 0.2, 0.6 and 2.
template <class Set>
arma::vec spectrum_in(const Set& set) {
  const arma::mat basis = arma::orth(detail::normal_matrix(4, 4, 0));
  const arma::mat input = basis * arma::diagmat(arma::vec{-3.0, 0.2, 0.6, 2.0}) * basis.t();
  return arma::diagvec(basis.t() * forge(input, set).graph() * basis);
}

TEST_CASE("each entrywise set changes just its own entries") {
  const arma::mat input{{5, -1, 2}, {-1, 6, 3}, {2, 3, 7}};
  const auto gives = [&](const auto& set, const arma::mat& expected) {
    CHECK(identical(forge(input, set).graph(), expected));
  };
  gives(Box{0.0, 5.5}, {{5, 0, 2}, {0, 5.5, 3}, {2, 3, 5.5}});
  gives(ZeroDiagonal{}, {{0, -1, 2}, {-1, 0, 3}, {2, 3, 0}});
  gives(UnitDiagonal{}, {{1, -1, 2}, {-1, 1, 3}, {2, 3, 1}});
  gives(FixedEntries{{{0, 2, 9.0}, {1, 1, 4.0}}}, {{5, -1, 9}, {-1, 4, 3}, {9, 3, 7}});
  gives(Support{arma::mat{{0, 1, 0}, {0, 1, 0}, {0, 0, 0}}}, {{0, -1, 0}, {-1, 6, 0}, {0, 0, 0}});
  gives(MustLink{{{0, 1}, {2, 1}}, 2.5}, {{5, 2.5, 2}, {2.5, 6, 3}, {2, 3, 7}});
  gives(MustLink{{{1, 0, 0.5}, {0, 2, 4.0}}}, {{5, 0.5, 4}, {0.5, 6, 3}, {4, 3, 7}});
  gives(CannotLink{{{2, 0}}}, {{5, -1, 0}, {-1, 6, 3}, {0, 3, 7}});
  gives(CannotLink{{{2, 0}, {0, 1}}}, {{5, 0, 0}, {0, 6, 3}, {0, 3, 7}});
}

TEST_CASE("the default support is the input's") {
  const arma::mat graph = BBS::With<Support>{}.solve(cycle(5)).graph();
  CHECK(relative_error(graph, cycle(5) / 2) < 1e-12);
}

TEST_CASE("each spectral set gives its closed form") {
  CHECK(relative_error(spectrum_in(Trace{3.8}), arma::vec{-2.0, 1.2, 1.6, 3.0}) < 1e-12);
  CHECK(relative_error(spectrum_in(EigenvalueBounds{-1.0, 1.0}), arma::vec{-1.0, 0.2, 0.6, 1.0}) <
        1e-12);
  CHECK(relative_error(spectrum_in(FrobeniusBall{1.0}),
                       arma::normalise(arma::vec{-3.0, 0.2, 0.6, 2.0})) < 1e-12);
  CHECK(relative_error(spectrum_in(Fantope{2.0}), arma::vec{0.0, 0.3, 0.7, 1.0}) < 1e-12);
  CHECK(relative_error(spectrum_in(Fantope{4.0}), arma::ones(4)) < 1e-12);
  CHECK(relative_error(spectrum_in(Rank{2}), arma::vec{-3.0, 0.0, 0.0, 2.0}) < 1e-12);
}

TEST_CASE("row sums, the l1 ball and a half-space give their closed forms") {
  const arma::mat input{{4, -1}, {-1, 2}};
  CHECK(relative_error(forge(input, RowSums{{3.0, 5.0}}).graph(), {{3, 0}, {0, 5}}) < 1e-12);
  CHECK(relative_error(forge(input, L1Ball{3.0}).graph(), {{2.5, 0}, {0, 0.5}}) < 1e-12);
  CHECK(identical(forge(input, L1Ball{8.0}).graph(), input));
  CHECK(relative_error(forge(input, HalfSpace{arma::eye(2, 2), 2.0}).graph(), {{2, -1}, {-1, 0}}) <
        1e-12);
  CHECK(relative_error(forge(input, HalfSpace{{{0, 1}, {0, 0}}, -3.0}).graph(),
                       {{4, -3}, {-3, 2}}) < 1e-12);
}

TEST_CASE("parameters that make no set are refused") {
  const arma::mat input = cycle(4);
  CHECK_REJECTS(Box(1.0, 0.0), "no number between 1 and 0");
  CHECK_REJECTS(EigenvalueBounds(NAN, 1.0), "eigenvalue bounds");
  CHECK_REJECTS(Trace{NAN}, "finite");
  CHECK_REJECTS(FrobeniusBall{-1.0}, "zero or more");
  CHECK_REJECTS(L1Ball{NAN}, "zero or more");
  CHECK_REJECTS(Rank{-1}, "zero or more");
  CHECK_REJECTS(HalfSpace(arma::zeros(4, 4), 1.0), "not zero");
  CHECK_REJECTS(FixedEntries({{0, 1, 1.0}, {1, 0, 2.0}}), "two values");
  CHECK_REJECTS(forge(input, Fantope{5.0}), "at most the 4 points");
  CHECK_REJECTS(forge(input, CannotLink{{{0, 4}}}), "points are 0 to 3");
  CHECK_REJECTS(forge(input, RowSums{arma::ones(3)}), "4 points, not for 3");
  CHECK_REJECTS(forge(input, Support{cycle(5)}), "4 points, not for 5");
}

}  // namespace
}  // namespace gramsmith::test
