#include <gramsmith/experiments/study/ablate.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/study/study_fixture.hpp"

namespace gramsmith::test {
namespace {

struct OldStudies : Studies {
  OldStudies() {
    std::filesystem::copy(GRAMSMITH_ROOT "/tests/fixtures/study_defaults_format_1", path("old"),
                          std::filesystem::copy_options::recursive);
  }
};

TEST_CASE_FIXTURE(OldStudies, "a study file of format 1 keeps its defaults, and its results open") {
  for (const std::string name : {"clusters", "labels"}) {
    const CsvRows stored = trials("old/" + name);
    const std::string journal = read("old/" + name + "/journal.jsonl");
    const std::string command = detail::concat("study @old/", name, ".toml --out @");
    succeed(detail::concat(command, "old/", name));
    CHECK(read("old/" + name + "/journal.jsonl") == journal);
    CHECK(trials("old/" + name) == stored);

    succeed(command + name);
    const CsvRows again = trials(name);
    CHECK(names_in(again, "variant") == names_in(stored, "variant"));
    CHECK(identical(numbers_in(again, "accuracy"), numbers_in(stored, "accuracy")));
  }
}

TEST_CASE_FIXTURE(OldStudies, "without its format the same file gets today's defaults") {
  put("old/new.toml",
      boost::algorithm::replace_all_copy(read("old/clusters.toml"), "\nformat = 1", ""));
  check_refused("study @old/new.toml --out @old/clusters", "format = 1");
  succeed("study @old/new.toml --out @new");
  const auto graph = json("new/manifest.json")["study"]["datasets"]["points"]["graphs"]["default"];
  CHECK(graph["options"]["affinity"] == "adaptive");
  for (const auto& variant : graph["variants"]) {
    CHECK(variant["normalize"] == "symmetric");
  }
  const CsvRows rows = trials("new");
  CHECK(
      identical(numbers_in(where(rows, "variant", "nlk"), "objective"),
                numbers_in(where(rows, "variant", "psd + trace-norm + nonnegative"), "objective")));
}

TEST_CASE_FIXTURE(Studies, "a study fuses views and follows pairs as the command does") {
  put_matrix("a.csv", data.features.head_cols(2));
  put_matrix("b.csv", data.features.tail_cols(2));
  put_matrix("truth.txt", arma::conv_to<arma::mat>::from(data.classes));
  put("pairs.csv", "0,3,same\n1,4,same\n0,1,different\n");
  put("study.toml",
      "learners = [{learner = 'ncut', refine = false}]\nvary.subsample = 1\n"
      "trials = 1\nmethods = ['none']\ngraphs = [{name = 'joint'}, {name = 'mean', fusion = "
      "'mean'}]\n"
      "[[datasets]]\nfile = ['a.csv', 'b.csv']\ntruth = 'truth.txt'\npairs = 'pairs.csv'\n");
  succeed("study @study.toml --out @out");
  for (const std::string fusion : {"joint", "mean"}) {
    succeed(
        "cluster @a.csv @b.csv -k 3 --no-refine --truth @truth.txt --pairs @pairs.csv --report "
        "@r.json "
        "--fusion " +
        fusion);
    CHECK(numbers_in(where(trials("out"), "graph", fusion), "nmi")[0] ==
          near(json("r.json")["scores"]["nmi"], 1e-5));
  }
  put("pairs.csv", "0,3,different\n");
  check_refused("study @study.toml --out @out", "other options or data");
}

TEST_CASE_FIXTURE(Studies, "a study adds sets to a method, and names the sum") {
  put_study(
      "trials = 1\nmethods = [{method = 'bbs', constraints = ['psd']}, 'semidefinite-spectral']");
  succeed("study @study.toml --out @out");
  const CsvRows rows = trials("out");
  CHECK(names_in(rows, "variant") == Strings{"bbs + psd", "semidefinite-spectral"});
  CHECK(numbers_in(rows, "objective")[0] == near(numbers_in(rows, "objective")[1], 1e-9));
}

TEST_CASE_FIXTURE(Studies, "an ablation's none is the input, whatever the objective") {
  succeed("cluster @points.csv --label-column class -k 3 --report @report.json");
  const double plain = json("report.json")["scores"]["accuracy"];
  succeed(
      "ablate @points.csv --label-column class --trials 1 --subsample 1 --leave-one-out --out @out "
      "--method kl-bistochastic --constraints zero-diagonal");
  const CsvRows rows = trials("out");
  CHECK(rows.front().at("variant") == "nonnegative + bistochastic + zero-diagonal");
  CHECK(numbers_in(where(rows, "variant", "none"), "accuracy")[0] == near(plain, 1e-5));

  const arma::mat graph =
      normalize_symmetric(arma::mat(AdaptiveAffinity{}.learn(data.features).graph));
  const StudyResult result = ablate<SplittingALM<Linear, Fantope>>(
      {graph, Labels(data.classes)}, {.protocol = {.trials = 1, .vary = {.subsample = {1.0}}}},
      Fantope{3.0});
  CHECK(result.trials.back().variant == "none");
  CHECK(required(result.trials.back().accuracy) == near(plain, 1e-9));
}

}  // namespace
}  // namespace gramsmith::test
