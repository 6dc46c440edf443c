#include <gramsmith/experiments/study/ablate.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/study/study_fixture.hpp"

namespace gramsmith::test {
namespace {

struct Capped {
  static constexpr std::string_view name = "capped";
  double cap;
  [[nodiscard]] Interval bounds(arma::uword /*i*/, arma::uword /*j*/) const {
    return {.upper = cap};
  }
};

struct Ablations : Studies {
  arma::mat input = normalize_symmetric(KnnAffinity{}.from_features(data.features));
  LabelledData labelled{input, Labels(data.classes)};
  AblationOptions options{.protocol = {.trials = 3, .vary = {.subsample = {1.0}}},
                          .run = {.out = path("out")}};

  [[nodiscard]] double objective_in(const std::string& variant) const {
    return std::stod(where(trials("out"), "variant", variant).at(0).at("objective"));
  }
};

TEST_CASE_FIXTURE(Ablations, "ablate runs every subset of an alias's sets, a user's included") {
  using Mine = SplittingALM<Frobenius, PSD, Capped, TraceNormBall>;
  options.protocol.learners = {"green"};
  const StudyResult result = ablate<Mine>(labelled, options, TraceNormBall{3.0}, Capped{0.05});
  const CsvRows rows = trials("out");
  CHECK(names_in(rows, "variant") == Strings{"psd + capped + trace-norm", "capped + trace-norm",
                                             "psd + trace-norm", "trace-norm", "psd + capped",
                                             "capped", "psd", "none"});

  const arma::vec spectrum = arma::eig_sym(input);
  const arma::vec negative = spectrum(arma::find(spectrum < 0.0));
  const arma::mat excess = input - arma::clamp(input, 0.0, 0.05);
  CHECK(objective_in("psd") == near(arma::dot(negative, negative), 1e-9));
  CHECK(objective_in("capped") == near(arma::dot(excess, excess), 1e-9));
  const auto& of_input = result.trials.back().violations;
  CHECK(of_input.at("psd") == near(arma::norm(negative) / arma::norm(spectrum), 1e-9));
  CHECK(of_input.at("capped") == near(arma::norm(excess, "fro") / arma::norm(spectrum), 1e-9));

  const arma::mat accuracy = arma::reshape(numbers_in(rows, "accuracy"), 3, 8);
  const CsvRows effects = table("out/effects.csv");
  const auto effect = [&](const std::string& name) {
    return numbers_in(where(effects, "effect", name), "difference").at(0);
  };
  CHECK(effect("trace-norm, added last") ==
        doctest::Approx(arma::mean(accuracy.col(0) - accuracy.col(4))));
  CHECK(effect("trace-norm, over all subsets") ==
        doctest::Approx(arma::accu(accuracy.head_cols(4) - accuracy.tail_cols(4)) / 12));
  CHECK(effect("all sets") == doctest::Approx(arma::mean(accuracy.col(0) - accuracy.col(7))));
  CHECK(result.effects.size() == 7);
}

TEST_CASE_FIXTURE(Ablations,
                  "ablate leaves one out, swaps policies, and gives each split its labels") {
  ablate<NLKSemi, LeaveOneOut, SwapPolicies<Unfused, GeometricPenalty, SmallStepStop>>(labelled,
                                                                                       options);
  const CsvRows rows = trials("out");
  const Strings variants = names_in(rows, "variant");
  REQUIRE(variants.size() == 7);
  CHECK(variants[4] == "psd + trace-norm + nonnegative");
  CHECK(variants[6] == "Unfused, GeometricPenalty, SmallStepStop");
  CHECK(names_in(rows, "learner") == Strings{"adaptive"});
  CHECK(objective_in(variants[4]) == near(NLK{}.solve(input).objective(), 1e-12));
  CHECK(names_in(where(rows, "variant", variants[0]), "objective").size() == 3);
  CHECK(objective_in(variants[6]) == near(objective_in(variants[0]), 1e-2));
  CHECK(objective_in(variants[6]) != objective_in(variants[0]));
}

TEST_CASE_FIXTURE(Ablations, "sets of one type keep their own parameters") {
  ablate<SplittingALM<Frobenius, Capped, Capped>>(labelled, options, Capped{0.1}, Capped{0.02});
  CHECK(objective_in("capped") ==
        near(arma::accu(arma::square(input - arma::clamp(input, 0.0, 0.1))), 1e-9));
  CHECK(objective_in("capped 2") ==
        near(arma::accu(arma::square(input - arma::clamp(input, 0.0, 0.02))), 1e-9));
}

TEST_CASE_FIXTURE(Ablations, "a folder refuses an ablation with other arguments") {
  using Mine = NLK::With<Capped>;
  options.protocol.trials = 1;
  options.max_iterations = 3;
  ablate<Mine, LeaveOneOut>(labelled, options, Capped{0.5}, TraceNormBall{3.0});
  CHECK(ablate<Mine, LeaveOneOut>(labelled, options, Capped{0.5}, TraceNormBall{3.0}).finished);
  CHECK_REJECTS((ablate<Mine, LeaveOneOut>(labelled, options, Capped{0.6}, TraceNormBall{3.0})),
                "other options");
  CHECK_REJECTS((ablate<Mine, LeaveOneOut>(labelled, options, Capped{0.5}, TraceNormBall{4.0})),
                "other options");
}

TEST_CASE_FIXTURE(Studies,
                  "all subsets get one input, and an effect that lacks a subset is unknown") {
  const std::string summary =
      succeed(
          "ablate @points.csv --label-column class --trials 2 --out @out --learner gfhf "
          "--constraints nonnegative,trace-norm,bistochastic --trace-norm 0.5")
          .out;
  const CsvRows rows = trials("out");
  CHECK(names_in(where(rows, "variant", "none"), "violations") ==
        names_in(where(rows, "variant", "nonnegative"), "violations"));
  CHECK(names_in(table("out/effects.csv"), "effect").empty());
  CHECK_MENTIONS(summary, "unknown (2 lost)");
}

TEST_CASE_FIXTURE(Ablations, "ablate varies SMKL's sets and blocks") {
  const KernelList kernels = kernel_bank(data.features);
  options.max_iterations = 5;
  ablate<SMKL, SwapGraph<ClippedGraph>, SwapKernel<EqualWeightKernel>>({kernels, labelled.truth},
                                                                       options, Consensus{5.0});
  CHECK(names_in(trials("out"), "variant") == Strings{"nonnegative + kernel psd", "kernel psd",
                                                      "nonnegative", "none", "ClippedGraph",
                                                      "EqualWeightKernel"});
  CHECK(where(trials("out"), "status", "failed").empty());
  const AlternatingOptions five{.max_iterations = 5};
  CHECK(objective_in("nonnegative + kernel psd") ==
        near(SMKL{SpectralIndicator{3}, Consensus{5.0}}.solve(kernels, five).objective(), 1e-12));
  CHECK(
      objective_in("EqualWeightKernel") ==
      near(SMKLEqualWeights{SpectralIndicator{3}, Consensus{5.0}}.solve(kernels, five).objective(),
           1e-12));
}

TEST_CASE_FIXTURE(Ablations, "ablate needs only data, and names what is wrong with it") {
  CHECK(ablate<BBS>(labelled).trials.size() == 80);
  CHECK(file_count() == 1);
  CHECK_REJECTS(ablate<BBS>({input, Labels(std::vector{0, 1})}), "2 labels for 45 points");
  CHECK_REJECTS(ablate<BBS>({kernel_bank(data.features), labelled.truth}), "the data is kernels");
  CHECK_REJECTS(ablate<BBS>(labelled, {.protocol = {.learners = {"svm"}}}), "'svm' is unknown");
  CHECK_REJECTS(ablate<BBS>(labelled, {.protocol = {.trials = 0}}), "at least 1");
}

TEST_CASE_FIXTURE(Ablations, "the command gives the rows of ablate<NLK>, and sweeps the radius") {
  ablate<NLK>(labelled, options, TraceNormBall{3.0});
  succeed(
      "ablate @points.csv --label-column class --method nlk --trials 3 --out @command "
      "--affinity knn --subsample 1 --sweep-radius 2,k,1.5k");
  const CsvRows own = trials("out");
  const CsvRows rows = trials("command");
  REQUIRE(rows.size() == own.size() + 9);
  for (std::size_t row = 0; row < own.size(); ++row) {
    for (const char* column : {"variant", "accuracy", "rank", "seed"}) {
      CHECK(rows[row].at(column) == own[row].at(column));
    }
  }
  const double warm = std::stod(where(rows, "variant", "radius k")[0].at("objective"));
  CHECK(warm == near(objective_in("psd + trace-norm + nonnegative"), 1e-3));
  CHECK(warm != objective_in("psd + trace-norm + nonnegative"));
  CHECK_MENTIONS(where(rows, "variant", "none")[0].at("violations"), "trace-norm=0.");
  CHECK_MENTIONS(read("command/figures/convergence-1.gp"), "'radius 1.5k'");
  check_refused(
      "ablate @points.csv --label-column class --method nlk --trials 3 --out @command "
      "--affinity knn --sweep-radius 1.5k,k,2",
      "warm_start was");
}

TEST_CASE_FIXTURE(Studies, "the command ablates any method or list of constraints") {
  const auto variants = [&](const std::string& flags) {
    std::filesystem::remove_all(path("out"));
    succeed("ablate @points.csv --label-column class --trials 1 --out @out " + flags);
    CHECK_MESSAGE(where(trials("out"), "status", "failed").empty(), flags);
    return names_in(trials("out"), "variant");
  };
  CHECK(variants("--method nlk-semi --learner lgc,green --labelled 0.2,1").size() == 16);
  CHECK(variants("--method kl-bistochastic").size() == 4);
  CHECK(variants("--constraints psd,trace=3,box=0:0.1,bistochastic --leave-one-out")[1] ==
        "trace=3 + box=0:0.1 + bistochastic");
  CHECK(variants("--method smkl --max-iterations 3 --labelled 2") ==
        Strings{"smkl", "smkl-clipped", "smkl-equal-weights", "alpha 0", "mean-kernel"});

  const std::string command = "ablate @points.csv --out @other ";
  check_refused("ablate @points.csv --out @other --label-column absent", "absent");
  put_matrix("bare.csv", data.features);
  check_refused("ablate @bare.csv --out @other", "no true classes");
  check_refused(command + "--label-column class --method none", "nothing to leave out");
  check_refused(command + "--label-column class --method bbs --sweep-radius 1", "has no radius");
  check_refused(command + "--label-column class --method bbs --trace-norm 1", "has no radius");
  check_refused(command + "--label-column class --labelled 0.1 --learner ncut",
                "needs a learner that classifies");
  CHECK(!std::filesystem::exists(path("other")));
}

}  // namespace
}  // namespace gramsmith::test
