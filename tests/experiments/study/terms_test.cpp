// Sweeps of weights, and ablations of terms.
#include <gramsmith/experiments/study/ablate.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/study/study_fixture.hpp"

namespace gramsmith::test {
namespace {

struct TermStudies : Studies {
  arma::mat input = normalize_symmetric(KnnAffinity{}.from_features(data.features));
  std::string command =
      "ablate @points.csv --label-column class --affinity knn --trials 1 --subsample 1 --out @out ";

  [[nodiscard]] std::string cell_of(const std::string& variant, const std::string& column) const {
    return where(trials("out"), "variant", variant).at(0).at(column);
  }

  /// The least ‖G − W‖² + weight ‖G‖₁.
  void check_lasso(const std::string& variant, double weight) const {
    const arma::mat lost = arma::clamp(input, 0.0, weight / 2);
    CHECK(std::stod(cell_of(variant, "objective")) ==
          near(arma::dot(lost, lost) + (weight * arma::accu(input - lost)), 1e-4));
  }
};

TEST_CASE_FIXTURE(TermStudies, "a study sweeps named weights and whole objectives") {
  put_study("trials = 1\nvary.subsample = 1", R"([[graphs]]
affinity = 'knn'
[[methods]]
name = 'lasso'
objective = 'frobenius + a * b * norm1'
param = { a = [0.01, 0.02], b = 2 }
[[methods]]
objective = ['frobenius + 0.03 * norm1', 'frobenius']
[[methods]]
objective = 'frobenius + 0.05 * norm1'
[[methods]]
method = 'graphical-lasso'
param.lambda = [0.1, 0.3]
)");
  succeed("study @study.toml --out @out");
  check_lasso("lasso (a=0.01)", 0.02);
  check_lasso("lasso (a=0.02)", 0.04);
  check_lasso("objective (objective=frobenius + 0.03 * norm1)", 0.03);
  check_lasso("frobenius + 0.05 * norm1", 0.05);

  succeed(
      "cluster @points.csv --label-column class -k 3 --affinity knn --method graphical-lasso "
      "--param lambda=0.3 --report @r.json");
  const auto report = json("r.json");
  CHECK(std::stod(cell_of("graphical-lasso (lambda=0.3)", "objective")) ==
        near(report["objective"], 1e-9));
  CHECK(std::stod(cell_of("graphical-lasso (lambda=0.3)", "accuracy")) ==
        near(report["scores"]["accuracy"], 0.1));

  put_study("", "[[methods]]\nmethod = 'log-degree'\nparam.lambda = 1");
  check_refused("study @study.toml --out @other", "no parameter 'lambda'");
  put_study("", "[[methods]]\nmethod = 'log-degree'\nparam = 1");
  check_refused("study @study.toml --out @other", "param must be a table");
}

TEST_CASE_FIXTURE(TermStudies, "the command leaves out terms, but never all of them") {
  succeed(command + "--objective frobenius+a*norm1 --param a=0.02 --constraints nonnegative");
  CHECK(names_in(trials("out"), "variant") ==
        Strings{"frobenius + a*norm1 + nonnegative", "a*norm1 + nonnegative",
                "frobenius + nonnegative", "frobenius + a*norm1", "a*norm1", "frobenius", "none"});
  check_lasso("frobenius + a*norm1", 0.02);
  CHECK(std::stod(cell_of("frobenius", "objective")) < 1e-20);
  const auto accuracy = [&](const std::string& variant) {
    return std::stod(cell_of(variant, "accuracy"));
  };
  const auto effect = where(table("out/effects.csv"), "effect", "frobenius, over all subsets");
  CHECK(2 * numbers_in(effect, "difference").at(0) ==
        doctest::Approx(accuracy("frobenius + a*norm1 + nonnegative") -
                        accuracy("a*norm1 + nonnegative") + accuracy("frobenius + a*norm1") -
                        accuracy("a*norm1")));
  check_refused(command + "--objective l1", "nothing to leave out");
}

TEST_CASE_FIXTURE(TermStudies, "a variant without a minimum has a row that says so, and no score") {
  succeed(command + "--method graphical-lasso --param lambda=0.3 --leave-one-out");
  CHECK(cell_of("neg-log-det + cost + off-diagonal-norm1", "status") == "ok");
  CHECK(cell_of("neg-log-det + off-diagonal-norm1", "status") == "unbounded");
  CHECK(cell_of("neg-log-det + off-diagonal-norm1", "accuracy").empty());
  CHECK(cell_of("none", "status") == "ok");
  CHECK(where(table("out/effects.csv"), "effect", "cost, added last").empty());
}

TEST_CASE_FIXTURE(TermStudies,
                  "a listed set that is left out does not bring back the method's own") {
  succeed(command + "--method smooth-signal --constraints total-weight=9:9 --leave-one-out");
  const std::string rest = "cost + squared-degrees + squared-norm + nonnegative + zero-diagonal";
  CHECK(std::stod(cell_of(rest + " + total-weight=9:9", "objective")) > 0.1);
  CHECK(std::abs(std::stod(cell_of(rest, "objective"))) < 1e-9);
}

TEST_CASE_FIXTURE(TermStudies,
                  "ablate leaves out the terms of an alias, each with its own weight") {
  const AblationOptions options{.protocol = {.trials = 1, .vary = {.subsample = {1.0}}},
                                .run = {.out = path("out")}};
  ablate<SplittingALM<Sum<Frobenius, Norm1, Norm1>, Nonnegative>>(
      {input, Labels(data.classes)}, options, Frobenius{} + Norm1{0.01} + Norm1{0.04});
  CHECK(trials("out").size() == 15);
  check_lasso("frobenius + norm1", 0.01);
  check_lasso("frobenius + norm1 2", 0.04);
  check_lasso("frobenius + norm1 + norm1 2 + nonnegative", 0.05);
}

TEST_CASE_FIXTURE(TermStudies, "ablate scores the edges of a result, and never a cost as a graph") {
  const arma::mat covariance = GaussianAffinity{}.from_features(data.features);
  const AblationOptions options{
      .protocol = {.trials = 1},
      .edges = [](const arma::mat& precision) -> arma::mat { return -precision; }};
  const StudyResult result = ablate<GraphicalLasso, LeaveOneOut>({covariance, Labels(data.classes)},
                                                                 options, OffDiagonalNorm1{0.2});
  REQUIRE(result.trials.size() == 4);
  CHECK(std::ranges::count(result.trials, "none", &Trial::variant) == 0);
  CHECK(result.trials.front().message.find("components") == std::string::npos);
  CHECK(required(result.trials.front().accuracy) > 0.6);

  using detail::reads_no_graph;
  static_assert(reads_no_graph<MVU> && reads_no_graph<LaplacianLasso> &&
                reads_no_graph<SplittingALM<Scaled<Cost>, Fantope>> &&
                reads_no_graph<SplittingALM<Sum<Norm1, Scaled<Cost>>, Fantope>>);
  static_assert(!reads_no_graph<NLK> && !reads_no_graph<PengWei> &&
                !reads_no_graph<LowRankPlusSparse> && !reads_no_graph<SMKL>);
}

}  // namespace
}  // namespace gramsmith::test
