#include <fstream>

#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/methods/catalogue.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

struct WithGraph : Program {
  WithGraph() { put_matrix("w.csv", input); }

  [[nodiscard]] arma::mat forged(const std::string& flags) const {
    succeed("forge @w.csv -o @g.npy " + flags);
    return matrix("g.npy");
  }

  [[nodiscard]] std::string refusal(const std::string& flags) const {
    const Run outcome = run("forge @w.csv -o @g.npy " + flags);
    CHECK(outcome.code == 2);
    return outcome.err;
  }

  arma::mat input = KnnAffinity{4}.from_features(detail::blobs(12, 3, 3.0, 0).features);
};

TEST_CASE_FIXTURE(WithGraph, "a list of constraints gives what the alias does") {
  CHECK(identical(forged("--constraints psd,trace-norm=3,nonnegative"),
                  NLK{TraceNormBall{3.0}}.solve(input).graph()));
  CHECK(identical(
      forged("--constraints PSD,Trace_Norm --constraints nonnegative --normalize symmetric"),
      forged("--method nlk")));
  CHECK(
      identical(forged("--constraints psd,trace-norm,nonnegative --trace-norm 2 --algorithm paper"),
                PaperAlgorithm<NLK>{TraceNormBall{2.0}}.solve(input).graph()));
  CHECK(
      identical(forged("--constraints psd,nonnegative,bistochastic,trace -k 3 --objective linear"),
                forged("--method peng-wei -k 3")));
  CHECK(identical(forged("--method peng-wei -k 3"), PengWei{Trace{3.0}}.solve(input).graph()));
  CHECK(identical(forged("--method kl-bistochastic"), KLBistochastic{}.solve(input).graph()));
  CHECK(identical(forged("--method semidefinite-spectral"),
                  SemidefiniteSpectral{}.solve(input).graph()));
  CHECK(
      identical(forged("--method nearest-correlation"), NearestCorrelation{}.solve(input).graph()));
}

TEST_CASE_FIXTURE(WithGraph, "values may be ranges, files, or left to other flags") {
  CHECK(identical(forged("--constraints box=:0.5"), arma::clamp(input, 0.0, 0.5)));
  CHECK(identical(forged("--constraints row-sums=2,support"),
                  forge(input, RowSums{2 * arma::ones(12)} & Support{input}).graph()));
  put("pairs.csv", "a,b\n0,1\n11,2\n");
  CHECK(identical(forged("--constraints must-link=@pairs.csv:0.9"),
                  forge(input, MustLink{{{0, 1}, {2, 11}}, 0.9}).graph()));
  put("known.txt", "a\n?\n?\nb\n?\n?\n?\n?\n?\n?\n?\n?\n");
  REQUIRE(input(0, 3) > 0.0);
  CHECK(forged("--constraints label-zero --labels @known.txt")(0, 3) == 0.0);
}

TEST_CASE_FIXTURE(WithGraph,
                  "an infeasible list exits with 4, names the conflict and writes no graph") {
  const Run outcome =
      run("cluster @w.csv -k 3 -o @c.csv --report @r.json --constraints "
          "bistochastic,nonnegative,trace-norm=0.5");
  CHECK(outcome.code == 4);
  CHECK_MENTIONS(outcome.err, "no graph satisfies bistochastic and trace-norm");
  CHECK(json("r.json")["status"] == "infeasible");
  CHECK(json("r.json")["conflict"].get<Strings>() == Strings{"bistochastic", "trace-norm"});
  CHECK_FALSE(std::filesystem::exists(path("c.csv")));
}

TEST_CASE_FIXTURE(WithGraph, "the summary and the report say which sets changed nothing") {
  const Run outcome =
      succeed("forge @w.csv -o @g.npy --report @r.json --constraints box=0:0.5,l1-ball=999");
  CHECK_MENTIONS(outcome.out, "box 0, l1-ball 0 (inactive)");
  CHECK(json("r.json")["constraints"][0]["active"] == true);
  CHECK(json("r.json")["constraints"][1]["active"] == false);
  CHECK(json("r.json")["options"]["constraints"].get<Strings>() ==
        Strings{"box=0:0.5", "l1-ball=999"});
}

TEST_CASE_FIXTURE(WithGraph, "a faulty list gets a message that names the cause") {
  CHECK_MENTIONS(refusal("--constraints psd,nonneg"),
                 "'nonneg' is unknown; the valid names are directed, nonnegative,");
  CHECK_MENTIONS(refusal("--constraints psd --objective hubert"),
                 "frobenius, weighted, linear, kl, l1");
  CHECK_MENTIONS(refusal("--constraints kl"), "belongs in --objective");
  CHECK_MENTIONS(refusal("--constraints psd=1"), "psd without a value");
  CHECK_MENTIONS(refusal("--constraints l1-ball"), "l1-ball=RADIUS");
  CHECK_MENTIONS(refusal("--constraints trace"), "as in --constraints trace=3, or -k");
  CHECK_MENTIONS(refusal("--constraints trace=three"), "trace: 'three' is not a number");
  CHECK_MENTIONS(refusal("--constraints trace-norm=-1"), "zero or more");
  CHECK_MENTIONS(refusal("--constraints rank=2.5"), "whole number");
  CHECK_MENTIONS(refusal("--constraints box=1"), "box=0:1");
  CHECK_MENTIONS(refusal("--constraints label-zero"), "needs --labels");
  CHECK_MENTIONS(refusal("--constraints half-space=@w.csv"), "a file and a bound");
  CHECK_MENTIONS(refusal("--constraints support=@absent.csv"), "absent.csv");
  CHECK_MENTIONS(refusal("--constraints support=@g.npy"), "would overwrite");
  CHECK_MENTIONS(refusal("--constraints psd,trace-norm=3 --trace-norm 2"), "no radius");
  CHECK_MENTIONS(refusal("--constraints psd --objective l1 --method nlk"), "excludes");
  CHECK_MENTIONS(refusal("--method peng-wei"), "needs -k");
  CHECK_MENTIONS(run("cluster @w.csv -k 3 --constraints rank=2").err, "taken as zero");
  CHECK(file_count() == 1);
}

TEST_CASE_FIXTURE(Program,
                  "the list and the manual show every set and objective as its type describes it") {
  const std::string list = succeed("list").out;
  std::ostringstream manual;
  manual << std::ifstream(GRAMSMITH_ROOT "/docs/catalogue.md").rdbuf();
  for (const auto items : {detail::catalogue_sets(), detail::catalogue_objectives()}) {
    for (const detail::CatalogueItem& item : items) {
      const std::string usage = detail::concat(item.name, item.usage());
      const std::string kind = item.kind == "objective" ? "" : detail::concat(item.kind, " | ");
      CHECK_MENTIONS(list, usage.c_str());
      CHECK_MENTIONS(list, std::string(item.formula).c_str());
      CHECK_MENTIONS(manual.str(),
                     detail::concat("| `", usage, "` | ", item.formula, " | ", kind).c_str());
    }
  }
  CHECK_MENTIONS(list, "linear with psd, nonnegative, bistochastic and trace");
}

}  // namespace
}  // namespace gramsmith::test
