#include <numbers>
#include <set>

#include <gramsmith/experiments/trials/splits.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/study/study_fixture.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("a split labels its share of each class, and a larger one includes a smaller") {
  std::vector<int> classes(60, 0);
  std::fill(classes.begin() + 40, classes.end(), 1);
  classes[56] = classes[57] = 2;
  classes[58] = 3;
  classes[59] = -1;
  const Labels truth(classes);
  const auto counts = [&](const Labels& known) {
    std::vector<int> found(4);
    for (std::size_t point = 0; point < known.size(); ++point) {
      if (const auto label = known[point]) {
        REQUIRE(known.class_names()[*label] == std::to_string(classes[point]));
        ++found.at(classes[point]);
      }
    }
    return found;
  };
  arma::vec chosen(40);
  int left_out = 0;
  for (std::size_t trial = 0; trial < 400; ++trial) {
    const std::uint32_t seed = detail::trial_seed(0, trial);
    const Labels few = detail::stratified_split(truth, 3.0, seed);
    const Labels more = detail::stratified_split(truth, 0.3, seed);
    CHECK(counts(few) == std::vector{3, 3, 1, 1});
    CHECK(counts(more) == std::vector{12, 5, 1, 1});
    for (std::size_t point = 0; point < 40; ++point) {
      left_out += few[point] && !more[point] ? 1 : 0;
      chosen[point] += more[point] ? 1.0 : 0.0;
    }
  }
  CHECK(left_out == 0);
  // Each count is binomial, with mean 120 and deviation 9.2.
  CHECK(arma::abs(chosen - 120).max() < 37);
  CHECK(detail::trial_seed(1, 0) != detail::trial_seed(0, 1));
  CHECK(detail::trial_seed(1ULL << 32U, 0) != detail::trial_seed(0, 0));
}

TEST_CASE_FIXTURE(Studies, "a row's accuracy is the harmonic function's on the saved split") {
  put_study("learners = ['gfhf']\nlabels = [0.2, 2]\ntrials = 4\nmethods = ['none']");
  succeed("study @study.toml --out @out");
  const arma::mat graph =
      normalize_symmetric(arma::mat(AdaptiveAffinity{}.learn(data.features).graph));
  const arma::mat laplacian = arma::diagmat(arma::sum(graph)) - graph;
  const arma::mat one_hot = arma::eye(3, 3).eval().rows(data.classes);
  const CsvRows splits = table("out/splits.csv");
  const CsvRows rows = trials("out");
  REQUIRE(splits.size() == 8);
  for (std::size_t row = 0; row < splits.size(); ++row) {
    const arma::uvec known(splits[row].at("labelled"));
    arma::vec is_known(45);
    is_known(known).ones();
    const arma::uvec hidden = arma::find(is_known == 0.0);
    const arma::mat scores =
        arma::solve(laplacian(hidden, hidden), graph(hidden, known) * one_hot.rows(known));
    const auto right =
        static_cast<double>(arma::accu(arma::index_max(scores, 1) == data.classes(hidden)));
    CHECK(known.n_elem == (row < 4 ? 9 : 6));
    CHECK(std::stod(rows[row].at("accuracy")) ==
          near(right / static_cast<double>(hidden.n_elem), 1e-12));
  }
}

TEST_CASE_FIXTURE(Studies, "a clustering trial is what `cluster` gives with its seed") {
  put_study("trials = 2\nvary.subsample = 1\nmethods = ['nlk', 'bbs', 'smkl']");
  succeed("study @study.toml --out @out");
  for (const CsvRow& row : trials("out")) {
    succeed("cluster @points.csv --label-column class -k 3 --report @one.json --method " +
            row.at("variant") + " --seed " + row.at("seed"));
    const nlohmann::json report = json("one.json");
    CHECK(std::stod(row.at("objective")) == near(report["objective"], 1e-9));
    for (const char* metric : {"accuracy", "nmi", "purity", "ari"}) {
      CHECK(std::stod(row.at(metric)) == near(report["scores"][metric], 1e-12));
    }
  }
}

TEST_CASE_FIXTURE(Studies, "a difference from the baseline is paired by trial") {
  put_study("learners = ['green']\ntrials = 5\nbaseline = 'none'\nmethods = ['none', 'bbs']");
  succeed("study @study.toml --out @out");
  const CsvRows rows = trials("out");
  const arma::vec gain = numbers_in(where(rows, "variant", "bbs"), "accuracy") -
                         numbers_in(where(rows, "variant", "none"), "accuracy");
  const CsvRows effects = table("out/effects.csv");
  REQUIRE(effects.size() == 1);
  REQUIRE(arma::stddev(gain) > 0.0);
  CHECK(std::stod(effects[0].at("difference")) == near(arma::mean(gain), 1e-12));
  // From a table of Student's distribution, for four degrees of freedom. A split tests 30 points
  // and labels 15.
  CHECK(std::stod(effects[0].at("high")) - arma::mean(gain) ==
        near(2.776 * arma::stddev(gain) * std::sqrt((1 / 5.0) + (30 / 15.0)), 1e-3));
}

TEST_CASE_FIXTURE(Studies, "the best of a sweep is marked as picked with the true labels") {
  put_study("trials = 2",
            "[[methods]]\nmethod = 'single-kernel'\nkernel = [1, 4, 8]\npick-best = true");
  const std::string summary = succeed("study @study.toml --out @out --quick").out;
  const arma::mat accuracy = arma::reshape(numbers_in(trials("out"), "accuracy"), 2, 3);
  const auto line_with = [&](const std::string& name) {
    const std::size_t start = summary.find(name);
    return summary.substr(start, summary.find('\n', start) - start);
  };
  const auto rounded = [](double mean) {
    return detail::concat(std::fixed, std::setprecision(3), mean, " ±");
  };
  CHECK_MENTIONS(line_with("single-kernel, best †"), rounded(arma::mean(accuracy).max()).c_str());
  CHECK_MENTIONS(line_with("single-kernel, mean"), rounded(arma::mean(accuracy.as_col())).c_str());
  CHECK_MENTIONS(summary, "† Picked with the true labels");
}

TEST_CASE_FIXTURE(Studies,
                  "--quick cuts trials and settings, and --brief leaves small data alone") {
  put_study("learners = ['lgc']\ntrials = 11",
            "[[methods]]\nmethod = 'nlk'\ntrace-norm = [1, 2, 3, 4]");
  succeed("study @study.toml --out @quick --quick");
  succeed("study @study.toml --out @brief --brief");
  CHECK(trials("quick").size() == 3);
  CHECK(trials("brief").size() == 44);
  CHECK(trials("quick")[2] == trials("brief")[2]);
  put("study.toml", "baseline = 'nlk (trace-norm=3)'\n" + read("study.toml"));
  succeed("study @study.toml --out @compared --quick");
  CHECK(trials("compared").size() == 6);
}

}  // namespace
}  // namespace gramsmith::test
