#include <gramsmith/experiments/files/binary/zip_archive.hpp>
#include <gramsmith/experiments/files/graph_file.hpp>
#include <gramsmith/learners/methods/nlk.hpp>
#include <gramsmith/learners/methods/smkl.hpp>

#include "experiments/study/study_fixture.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE_FIXTURE(Studies, "a mistake in a study file is an error with its line") {
  struct Mistake {
    std::string top;
    std::string tables;
    std::string cause;
  };
  // The data set takes lines 2 to 4.
  const std::string nlk = "[[methods]]\nmethod = 'nlk'\n";
  for (const auto& [top, tables, cause] : std::vector<Mistake>{
           {"trails = 3", nlk, "line 1: unknown key 'trails' at the top"},
           {"", "colour = 1\n" + nlk, "line 5: unknown key 'colour' for a data set"},
           {"", nlk + "radius = 2", "line 7: unknown key 'radius' for a method"},
           {"", nlk + "[[graphs]]\nneighbours = 2", "line 8: unknown key 'neighbours'"},
           {"", nlk + "[[learners]]\nlearner = 'lgc'\nalpha = 1", "line 9: unknown key 'alpha'"},
           {"", nlk + "published.speed = { points = 1 }", "line 7: unknown key 'speed'"},
           {"", nlk + "tolerance = 'tight'", "line 7: tolerance must be a number, but is 'tight'"},
           {"", nlk + "max-iterations = 0", "line 7: max-iterations must be a whole number"},
           {"", nlk + "objective = 'l1'", "line 6: method excludes objective"},
           {"", nlk + "[[graphs]]\nbandwidth = 1", "bandwidth needs affinity = \"gaussian\""},
           {"", "drop = 'first'\n" + nlk, "has no column 'first'"},
           {"", nlk + "trace-norm = 'big'", "line 7: a radius is a number"},
           {"", nlk + "trace-norm = -1", "line 5: trace-norm: the radius must be"},
           {"", nlk + "trace-norm = []", "line 7: trace-norm is an empty list"},
           {"", nlk + "trace-norm = 1\ntrace-fraction = 1", "line 7: trace-norm excludes"},
           {"", nlk + "beta = 1", "line 5: alpha, beta, gamma and adapt-alpha need"},
           {"", nlk + "graphs = 'other'", "line 7: there is no graph called 'other'"},
           {"", nlk + nlk, "line 7: two methods are both called 'nlk'"},
           {"", nlk + "tolerance = = 1", "line 7: "},
           {"", "[[methods]]\nconstraints = 'psd,roundish'",
            "line 6: constraints: 'roundish' is unknown"},
           {"", "[[methods]]\nmethod = 'bbs'\nfrom-factor = true",
            "needs a graph that is kept PSD"},
           {"methods = ['nkl']", "", "line 1: the method 'nkl' is unknown"},
           {"methods = ['nlk-semi']", "", "needs a learner that classifies"},
           {"methods = ['single-kernel']", "", "needs a number for kernel"},
           {"trials = 0", nlk, "line 1: trials must be a whole number of 1 or more"},
           {"trials = 9000000000000000000", nlk, "over 1000000 rows"},
           {"labels = 0.3", nlk, "line 1: labels needs learners that classify"},
           {"labels = 1.5", nlk, "line 1: an amount of labels is"},
           {"learners = ['ncut', 'gfhf']", nlk, "either clusters"},
           {"baseline = 'bbs'", nlk, "line 1: the baseline 'bbs' is not among"},
           {"metrics = 'f1'", nlk, "line 1: this study has no metric 'f1'"},
           {"", "[[methods]]\nconstraints = 'cannot-link=absent.csv'", "line 5: cannot-link: "},
           {"", "[[methods]]\nconstraints = 'trace=many'", "line 5: trace: 'many' is not a number"},
           {"", nlk + "published.nmi = { pints = 1 }", "published.nmi names 'pints'"},
           {"", nlk + "[[graphs]]\nname = 'kernels'", "line 7: the name kernels is kept"},
           {"",
            detail::concat(nlk, "pick-best = true\n", nlk, "pick-best = true\ntrace-norm = [1, 2]"),
            "both called 'nlk'"},
           {"title = 'caf\xE9'", nlk, "save the file as UTF-8"},
           {"labels = 30", nlk + "[[learners]]\nlearner = 'lgc'", "for 30% write 0.3"},
           {"format = 3", nlk, "line 1: format 3 needs a later Gramsmith"},
           {"", "", "the study has no methods"}}) {
    put_study(top, tables);
    check_refused("study @study.toml --out @out", cause);
    CHECK(!std::filesystem::exists(path("out")));
  }
  check_refused("study @absent.toml --out @out", "absent.toml: cannot be read");
  put("study.toml", "methods = ['nlk']\n[[datasets]]\nfile = 'absent.csv'");
  check_refused("study @study.toml --out @out", "line 2: ");
}

TEST_CASE_FIXTURE(Studies, "a study file means the same however it is saved") {
  put_study("trials = 2\nlearners = ['gfhf']",
            "[[methods]]\nname = 'A'\nconstraints = 'psd,trace-norm,nonnegative'\ntrace-norm = 3");
  succeed("study @study.toml --out @clean");
  put("other.TOML",
      "\xEF\xBB\xBF# A comment\r\n\r\nTrials = 2\r\nLearners = 'GFHF'\r\n[Methods]\r\nName = "
      "'A'\r\n"
      "constraints = ['PSD', 'trace_norm', 'nonnegative']\r\ntrace_norm = "
      "'K'\r\n[Datasets]\r\nfile = ['points.csv']\r\nlabel_column = 'last'\r\n");
  succeed("study @other.TOML --out @other");
  CHECK(trials("other") == trials("clean"));
}

TEST_CASE_FIXTURE(Studies, "lists make a grid, and a method can keep to some graphs") {
  put_study("trials = 1", R"(
[[graphs]]
affinity = 'knn'
neighbors = [5, 8]
[[graphs]]
affinity = 'gaussian'
[[methods]]
method = 'nlk'
graphs = 'knn'
trace-norm = [2, 'k']
normalize = ['symmetric', 'none']
[[methods]]
constraints = [['psd'], ['nonnegative', 'bistochastic']]
graphs = 'gaussian'
[[learners]]
learner = 'lgc'
spread = [0.5, 0.9]
)");
  succeed("study @study.toml --out @out");
  const CsvRows rows = trials("out");
  CHECK(rows.size() == (2 * 4 + 2) * 2);
  CHECK(names_in(rows, "graph") == Strings{"knn (neighbors=5)", "knn (neighbors=8)", "gaussian"});
  CHECK(names_in(rows, "learner") == Strings{"lgc (spread=0.5)", "lgc (spread=0.9)"});
  CHECK(names_in(rows, "variant")[1] == "nlk (trace-norm=2, normalize=none)");
  const nlohmann::json graph =
      json("out/manifest.json")["study"]["datasets"]["points"]["graphs"]["knn (neighbors=8)"];
  CHECK(graph["options"]["neighbors"] == 8);
  CHECK(graph["variants"]["nlk (trace-norm=k, normalize=none)"]["trace_norm"] == 3.0);
}

TEST_CASE_FIXTURE(Studies,
                  "data that is a graph already runs as it is, and a baseline names its graph") {
  put_matrix("graph.csv", cliques(3, 15) + 0.1);
  put_matrix("classes.csv", arma::floor(arma::regspace(0, 44) / 15));
  put_study(
      "trials = 2\nbaseline = 'none'\nmethods = ['none', 'mean-kernel']",
      "[[datasets]]\nfile = 'graph.csv'\ntruth = 'classes.csv'\n[[graphs]]\nneighbors = [5, 8]");
  succeed("study @study.toml --out @out");
  CHECK(names_in(where(trials("out"), "dataset", "graph"), "accuracy") == Strings{"1"});
  CHECK(names_in(table("out/effects.csv"), "effect") ==
        Strings{"mean-kernel, from default (neighbors=5)",
                "mean-kernel, from default (neighbors=8)"});
}

TEST_CASE_FIXTURE(Studies, "a data set takes the flags of columns, and the manifest keeps them") {
  const std::string top = "trials = 1\nmethods = ['none']";
  for (const std::string drop : {"drop = ['x', 2]", "drop = 'x,2'"}) {
    put_study(top, drop + "\nmissing = 'fill'");
    succeed("study @study.toml --out @out");
    const nlohmann::json options =
        json("out/manifest.json")["study"]["datasets"]["points"]["graphs"]["default"]["options"];
    CHECK(options["drop"] == Strings{"x", "2"});
    CHECK(options["missing"] == "fill");
  }
  put_study(top, "feature_columns = ['y']");
  CHECK(run("study @study.toml --out @out").code == 2);
  put_study(top, "[[datasets]]\nfile = '-'");
  CHECK_MENTIONS(run("study @study.toml --out @other").err, "not standard input");
}

TEST_CASE_FIXTURE(Studies, "another variable of one file is other data") {
  const auto array_of = [&](const arma::mat& matrix) {
    write_graph(path("array.npy"), matrix);
    return read("array.npy");
  };
  detail::write_zip(path("two.npz"),
                    {{"A.npy", array_of(cliques(3, 15))}, {"B.npy", array_of(cliques(5, 9))}});
  put_matrix("classes.csv", arma::floor(arma::regspace(0, 44) / 15));
  const auto put_with = [&](const char* input, const char* support) {
    put("study.toml",
        detail::concat(
            "trials = 1\nmethods = [{constraints = 'support=two.npz:", support,
            "'}]\n[[datasets]]\nname = 'D'\ntruth = 'classes.csv'\nfile = 'two.npz:", input, "'"));
  };
  put_with("A", "B");
  succeed("study @study.toml --out @out");
  CHECK_MENTIONS(read("out/manifest.json"), "\"two.npz:B\": ");
  put_with("B", "B");
  check_refused("study @study.toml --out @out", "two.npz:B");
}

TEST_CASE_FIXTURE(Studies, "a constraint's file is beside the study, and counts as its data") {
  put_study("trials = 1", "[[methods]]\nconstraints = 'nonnegative,cannot-link=pairs.txt'");
  put("pairs.txt", "0 3\n");
  succeed("study @study.toml --out @out");
  CHECK(trials("out")[0].at("status") == "ok");
  put("pairs.txt", "0 6\n");
  check_refused("study @study.toml --out @out", "pairs.txt was");
}

TEST_CASE_FIXTURE(Studies,
                  "an alias of the user's runs beside ours, with parameters from the file") {
  OwnMethods methods;
  methods.add("mine",
              [](const MethodContext& context) {
                return NLK{TraceNormBall{context.parameters.at("times") * context.radius}};
              },
              {"times"});
  methods.add("fixed", NLK{TraceNormBall{6.0}}).add("rounds", SMKL{SpectralIndicator{3}});
  const std::string file = put_study(
      "trials = 2\nmethods = [{method = 'nlk', trace-norm = 6}, {method = 'Mine', times = [2, 1]}, "
      "'fixed', 'smkl', 'rounds']");
  const StudyResult result = run_study(file, {}, methods);
  REQUIRE(result.trials.size() == 12);
  CHECK(result.trials[2].variant == "Mine (times=2)");
  CHECK(result.trials[2].objective == result.trials[0].objective);
  CHECK(result.trials[4].objective > result.trials[0].objective);
  CHECK(result.trials[6].objective == result.trials[0].objective);
  CHECK(result.trials[10].objective == result.trials[8].objective);
  CHECK(result.trials[10].accuracy == result.trials[8].accuracy);
  CHECK(file_count() == 2);

  CHECK_REJECTS(methods.add("MINE", NLK{}), "added twice");
  CHECK_REJECTS(run_study(put_study("methods = [{method = 'fixed', trace-norm = 1}]"), {}, methods),
                "unknown key 'trace-norm' for the method fixed");
}

}  // namespace
}  // namespace gramsmith::test
