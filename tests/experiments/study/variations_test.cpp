#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/study/ablate.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/study/study_fixture.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE_FIXTURE(Studies, "clustering subsamples, unless the file has format 1") {
  put_study("trials = 3\nmethods = ['nlk']");
  succeed("study @study.toml --out @new");
  CHECK(names_in(trials("new"), "subsample") == Strings{"0.8"});
  CHECK(names_in(trials("new"), "objective").size() == 3);
  put_study("format = 1\ntrials = 3\nmethods = ['nlk']");
  succeed("study @study.toml --out @old");
  CHECK(!trials("old").front().contains("subsample"));
  CHECK(names_in(trials("old"), "objective").size() == 1);
}

TEST_CASE_FIXTURE(Studies, "every variation runs, with the same rows on any number of threads") {
  for (const std::string vary :
       {"subsample = [0.6, 1], feature-noise = 0.3, noise-views = [0, 1]",
        "added-edges = [0, 0.2], dropped-edges = 0.2, drawn-pairs = 10, wrong-labels = [0, 0.1]"}) {
    put_study("trials = 2\nlearners = ['gfhf']\ngraphs = ['knn']\nvary = {" + vary + "}",
              "[[methods]]\nmethod = 'nlk-semi'\ntrace-norm = [2, 4]\n"
              "pick = ['known-labels', 'best']");
    succeed("study @study.toml --out @one --threads 1");
    succeed("study @study.toml --out @two --threads 2");
    CHECK(trials("one").size() == 16);
    CHECK(names_in(trials("one"), "status") == Strings{"ok"});
    CHECK((trials("one") == trials("two")));
    CHECK_MENTIONS(read("one/table.md"), "nlk-semi, picked on known labels");
    CHECK_MENTIONS(read("one/figures/heat-map-1.gp"), "boxxyerror");
    for (const char* folder : {"one", "two"}) {
      std::filesystem::remove_all(path(folder));
    }
  }
}

TEST_CASE_FIXTURE(Studies, "a variation or a pick that cannot apply is refused") {
  for (const auto& [top, cause] : std::vector<std::pair<std::string, std::string>>{
           {"vary = 0.8", "vary must be one table"},
           {"vary.noise = 1", "unknown key"},
           {"vary.Noise_Views = 0.5", "noise-views must be a whole number"},
           {"vary.subsample = [0.5, 0.5]", "lists 0.5 twice"},
           {"vary = { feature-noise = 1, added-edges = 1 }", "takes its data as graphs"},
           {"vary.added-edges = 1\ngraphs = ['knn', 'entropic']", "from one graph"},
           {"vary.subsample = 0.5\npictures = true", "pictures show all points"}}) {
    put_study(top + "\nmethods = ['none']");
    check_refused("study @study.toml --out @out", cause);
  }
  for (const auto& [pick, cause] : std::map<std::string, std::string>{
           {"known-labels", "must classify"}, {"other-datasets", "two or more"}, {"x", "pick"}}) {
    put_study("", detail::concat("[[methods]]\nmethod = 'nlk'\ntrace-norm = [2, 3]\npick = '", pick,
                                 '\''));
    check_refused("study @study.toml --out @out", cause);
  }
  check_refused("study @study.toml", "--out is required");
}

TEST_CASE_FIXTURE(Studies, "a method may join a finished study, whose rows stay") {
  put_study("trials = 2\nmethods = ['nlk']");
  succeed("study @study.toml --out @out");
  const CsvRows before = table("out/trials.csv");
  put_study("trials = 2\nmethods = ['none', 'nlk']");
  succeed("study @study.toml --out @out");
  CHECK((where(table("out/trials.csv"), "variant", "nlk") == before));
  put_study("trials = 2\nmethods = ['nlk', { method = 'none', normalize = 'none' }]");
  check_refused("study @study.toml --out @out", "other options");
}

TEST_CASE_FIXTURE(Studies, "an exported trial holds its draw, and its answer is scored") {
  put_study(
      "trials = 1\nvary = { noise-views = 1, drawn-pairs = 5 }\nmethods = [{ labels-from = "
      "'theirs' }]");
  succeed("study @study.toml --export @trials");
  const std::string file = table("trials/exported-trials.csv").at(0).at("file");
  const auto variable = [&](const char* name) {
    return read_dataset(detail::concat(path("trials/" + file), ':', name),
                        {.kind = DataKind::features})
        .values;
  };
  const auto points = arma::conv_to<arma::uvec>::from(variable("points").as_col() - 1);
  CHECK(arma::approx_equal(variable("X1"), data.features.rows(points), "absdiff", 0.0));
  std::filesystem::create_directory(path("theirs"));
  put("theirs/" + file + ".txt", detail::concat(arma::uvec(data.classes(points))));
  succeed("study @study.toml --out @out");
  CHECK(trials("out").at(0).at("accuracy") == "1");
}

TEST_CASE_FIXTURE(Studies, "an ablation subsamples, unless a set refers to particular points") {
  const LabelledData points{arma::exp(data.features * data.features.t() / 10),
                            Labels(data.classes)};
  const AblationOptions options{.protocol = {.trials = 1}};
  using Linked = SplittingALM<Frobenius, CannotLink>;
  const StudyResult linked = ablate<Linked>(points, options, CannotLink{{{0, 1}}});
  CHECK(linked.trials.front().variation.empty());
  CHECK_MENTIONS(linked.warnings.at(0), "refers to particular points");
  const StudyResult boxed = ablate<SplittingALM<Frobenius, Box>>(points, options, Box{0.0, 1.0});
  CHECK(boxed.trials.front().variation.at("subsample") == 0.8);
}

}  // namespace
}  // namespace gramsmith::test
