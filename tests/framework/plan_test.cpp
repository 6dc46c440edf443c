#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"

namespace gramsmith::test {
namespace {

static_assert(EntrywiseSet<Nonnegative> && EntrywiseSet<LabelZero> && EntrywiseSet<user::AtMost>);
static_assert(SpectralSet<PSD> && SpectralSet<TraceNormBall> && !EntrywiseSet<PSD>);
static_assert(RowSumSet<Bistochastic> && GeneralSet<user::ShortColumns>);
static_assert(EntrywiseObjective<Frobenius> && MatrixObjective<user::Smoothed>);
static_assert(!ConstraintSet<Frobenius> && !ConstraintSet<int> && !Objective<PSD>);

static_assert(std::same_as<NLKSemi::Without<LabelZero>, NLK>);
static_assert(std::same_as<NLK::Without<PSD, TraceNormBall>::With<Bistochastic>, BBS>);
static_assert(std::same_as<NLK::Using<Fused>::Using<Unfused>, NLK::Using<Unfused>>);
static_assert(std::same_as<decltype(PSD{} & (Nonnegative{} & Bistochastic{})),
                           Intersection<PSD, Nonnegative, Bistochastic>>);

static_assert(NLKSemi::blocks == 1 && NLK::Using<Unfused>::blocks == 2 && BBS::blocks == 0);
static_assert(NLK::With<user::EigenvaluesAtMost, user::AtMost, Bistochastic>::blocks == 1);
static_assert(NLK::With<user::LowRank, user::ShortColumns>::blocks == 3);

TEST_CASE("a solver describes its plan") {
  CHECK(NLKSemi::describe_plan() ==
        "frobenius objective, solved by the factored primal-dual iteration if the input is large "
        "and sparse, else Newton's method on the dual if the bounds only fix a few entries, else "
        "dense ADMM\n"
        "block: psd and trace-norm, by one eigendecomposition, partial while the rank is low\n"
        "graph step: nonnegative and label-zero, by one entrywise pass\n");
  CHECK_MENTIONS(PengWei::describe_plan(), "solved by dense ADMM\n");
  CHECK_MENTIONS(BBS::describe_plan(), "a single projection");
  CHECK_MENTIONS(NLK::Using<Unfused>::describe_plan(), "trace-norm, by one full eigen");
}

TEST_CASE("constant row sums join the spectral block, and other row sums the graph step") {
  CHECK_MENTIONS(NLK::With<Bistochastic>::describe_plan(), "psd, trace-norm and bistochastic");
  CHECK_MENTIONS(NLK::With<user::RowSums>::describe_plan(), "nonnegative and row-sums, by Newton");
}

TEST_CASE("a single block takes no outer iteration") {
  const arma::mat input = signed_matrix(10, 0);
  CHECK(forge(input, PSD{} & TraceNormBall{2.0} & Bistochastic{}).iterations() == 1);
  CHECK(forge(input, Nonnegative{} & user::AtMost{0.5}).iterations() == 1);
  CHECK(BBS{}.solve(input).iterations() == 1);
}

TEST_CASE("an expression is the same solver as its alias") {
  const arma::mat input = neighbor_graph(15, 0);
  const TraceNormBall ball{2.0};
  const user::AtMost cap{0.1};
  const arma::mat graph = forge(input, PSD{} & ball & Nonnegative{} & cap).graph();
  CHECK(identical(NLK::With<user::AtMost>{ball, cap}.solve(input).graph(), graph));
  CHECK(identical(NLK::With<user::AtMost>{cap, ball}.solve(input).graph(), graph));
  CHECK(identical(forge(input, all_of(PSD{}, ball & Nonnegative{}, cap)).graph(), graph));
}

TEST_CASE("two sets of one type both apply") {
  const arma::mat input = signed_matrix(6, 0);
  const arma::mat capped = arma::clamp(input, -arma::datum::inf, 0.1);
  CHECK(identical(forge(input, all_of(user::AtMost{0.5}, user::AtMost{0.1})).graph(), capped));
  CHECK(identical(forge(input, all_of(user::AtMost{0.1}, user::AtMost{0.5})).graph(), capped));
}

TEST_CASE("an entry gets the bounds of its mirror image too") {
  const arma::mat upper = arma::trimatu(arma::ones(4, 4));
  for (const arma::mat& pattern : {upper, arma::mat(upper.t())}) {
    CHECK(identical(forge(arma::ones(4, 4), user::Pattern{pattern}).graph(), arma::eye(4, 4)));
  }
}

}  // namespace
}  // namespace gramsmith::test
