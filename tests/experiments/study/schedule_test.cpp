#include <atomic>
#include <csignal>
#include <mutex>
#include <set>
#include <sys/wait.h>
#include <unistd.h>

#include <gramsmith/experiments/mpi/ranks.hpp>
#include <gramsmith/learners/affinities/adaptive_affinity.hpp>
#include <gramsmith/learners/affinities/affinity.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/methods/bbs.hpp>
#include <gramsmith/learners/methods/nlk.hpp>

#include "experiments/study/study_fixture.hpp"
#include "support/environment.hpp"

namespace gramsmith::test {
namespace {

/// Shared solves, solves for each split, a chain of warm starts, and kernels.
constexpr const char* mixed_top = "learners = ['gfhf', 'green']\nlabels = [0.2, 1]\ntrials = 2\n";
constexpr const char* mixed_tables = R"(
[[graphs]]
neighbors = [5, 10]
[[methods]]
method = 'nlk'
trace-norm = [2, 'k', '2k']
warm-start = true
[[methods]]
method = 'nlk-semi'
[[methods]]
method = 'smkl'
max-iterations = 3
)";

TEST_CASE_FIXTURE(Studies, "one thread, two and five give the same rows") {
  put_study(mixed_top, mixed_tables);
  succeed("study @study.toml --out @one --threads 1");
  CHECK(trials("one").size() == 9 * 2 * 2 * 2);
  for (const std::string threads : {"2", "5"}) {
    succeed(detail::concat("study @study.toml --out @", threads, " --threads ", threads));
    CHECK(trials(threads) == trials("one"));
  }
}

#ifdef GRAMSMITH_MPI
TEST_CASE_FIXTURE(Studies, "two MPI ranks give the rows of one thread") {
  if (!has_program("mpirun")) {
    return;
  }
  put_study(mixed_top, mixed_tables);
  const std::string command = detail::concat("'" GRAMSMITH_PROGRAM "' study ", path("study.toml"),
                                             " --out ", path("ranks"), " >", path("log"), " 2>&1");
  succeed("study @study.toml --out @one --threads 1");
  const std::string launch =
      "mpirun --allow-run-as-root --oversubscribe --mca btl self,vader -n 2 ";
  // The second time the ranks see only what any launcher with PMIx sets.
  for (const std::string hiding : {"", "env -u OMPI_COMM_WORLD_SIZE -u OMPI_COMM_WORLD_RANK "}) {
    std::filesystem::remove_all(path("ranks"));
    REQUIRE_MESSAGE(std::system(detail::concat(launch, hiding, command).c_str()) == 0, read("log"));
    CHECK(json("ranks/manifest.json")["runs"][0]["ranks"] == 2);
    CHECK(trials("ranks") == trials("one"));
    CHECK(std::ranges::count(read("ranks/journal.jsonl"), '\n') == 9 * 2 * 2);
  }
  CHECK(std::system(("SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0 " + command).c_str()) != 0);
  CHECK_MENTIONS(read("log"), "srun --mpi=pmix");
}
#else
TEST_CASE_FIXTURE(Studies, "a build without MPI refuses to be one of several ranks") {
  put_study("methods = ['none']");
  const Environment launcher(std::map<std::string, std::string>{{"OMPI_COMM_WORLD_SIZE", "2"}});
  check_refused("study @study.toml --out @out", "-DGRAMSMITH_MPI=ON");
  CHECK(!std::filesystem::exists(path("out")));
}
#endif

TEST_CASE("the ranks of a node together start no more threads than its memory holds") {
  const auto shares = [](std::size_t slots) {
    return std::vector{detail::share_of_node(slots, 0, 3), detail::share_of_node(slots, 1, 3),
                       detail::share_of_node(slots, 2, 3)};
  };
  CHECK(shares(7) == std::vector<std::size_t>{3, 2, 2});
  CHECK(shares(2) == std::vector<std::size_t>{1, 1, 0});
  CHECK(shares(0) == std::vector<std::size_t>{1, 0, 0});
}

/// NLK-Semi, which counts its solves and calls `on_solve` with the count.
struct Counted {
  std::atomic<int> solves = 0;
  std::function<void(int)> on_solve = [](int /*count*/) {};
  OwnMethods methods;

  Counted() {
    methods.add("counted", [this](const MethodContext& context, const Labels& known) {
      on_solve(++solves);
      return NLKSemi{TraceNormBall{context.radius}, LabelZero{known}};
    });
  }
};

TEST_CASE_FIXTURE(Studies, "a study killed with SIGKILL resumes, and gives the same rows") {
  const std::string file =
      put_study(mixed_top, std::string(mixed_tables) + "[[methods]]\nmethod = 'counted'");
  Counted whole;  // NOLINT(misc-const-correctness): its method counts in it.
  run_study(file, {.out = path("whole")}, whole.methods);

  const pid_t child = fork();
  if (child == 0) {
    Counted doomed;
    doomed.on_solve = [](int count) { static_cast<void>(count == 6 && std::raise(SIGKILL) != 0); };
    run_study(file, {.out = path("killed"), .threads = 1}, doomed.methods);
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  REQUIRE((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
  CHECK(json("killed/manifest.json")["finished"] == false);
  CHECK(!std::filesystem::exists(path("killed/trials.csv")));
  put("killed/journal.jsonl", read("killed/journal.jsonl") + R"({"rows":[{"dataset":"poi)");

  Counted resumed;
  CHECK(run_study(file, {.out = path("killed"), .threads = 2}, resumed.methods).finished);
  CHECK(resumed.solves == whole.solves - 5);
  CHECK(trials("killed") == trials("whole"));
  CHECK(json("killed/manifest.json")["finished"] == true);
  run_study(file, {.out = path("killed")}, resumed.methods);
  CHECK(resumed.solves == whole.solves - 5);
}

TEST_CASE_FIXTURE(Studies, "a chain of warm starts resumes in its middle") {
  put_study(mixed_top, mixed_tables);
  succeed("study @study.toml --out @out --threads 1");
  const CsvRows whole = trials("out");
  const std::string journal = read("out/journal.jsonl");
  put("out/journal.jsonl", journal.substr(0, journal.find("trace-norm=2k")));
  CHECK_MENTIONS(succeed("study @study.toml --out @out").err, "resuming with 16 of 72");
  CHECK(trials("out") == whole);
}

TEST_CASE_FIXTURE(Studies, "an observer stops a study, which then writes no table") {
  const std::string file = put_study(mixed_top, mixed_tables);
  StudyProgress last;
  const auto answer = [&](Control control) {
    return [&last, control](const StudyProgress& progress) {
      last = progress;
      return control;
    };
  };
  CHECK(!run_study(file, {.out = path("out"), .observer = answer(Control::stop)}).finished);
  CHECK(!std::filesystem::exists(path("out/trials.csv")));
  CHECK(run_study(file, {.out = path("out"), .observer = answer(Control::proceed)}).trials.size() ==
        72);
  CHECK(last.done == 72);
  CHECK(last.seconds_left == 0.0);
}

TEST_CASE_FIXTURE(Studies, "a folder whose trials had an id among the features is not resumed") {
  put("points.csv", "patient_id,x,class\n7,0.5,a\n3,0.7,a\n9,0.6,a\n4,9.5,b\n8,9.7,b\n1,9.6,b\n");
  put_study("trials = 1\nmethods = ['none']");
  succeed("study @study.toml --out @out");
  nlohmann::json manifest = json("out/manifest.json");
  REQUIRE(manifest.at("study").at("datasets").front().erase("set_aside") == 1);
  put("out/manifest.json", manifest.dump());
  check_refused("study @study.toml --out @out", "set_aside was absent");
}

TEST_CASE_FIXTURE(Studies, "a folder refuses other options, other data and a second process") {
  const std::string file = put_study("trials = 2\nmethods = ['nlk']");
  succeed("study @study.toml --out @out");
  const std::string before = read("out/trials.csv");
  const auto observer = [&](const StudyProgress& /*progress*/) {
    check_refused("study @study.toml --out @out", "another study is running");
    return Control::proceed;
  };
  run_study(file, {.out = path("out"), .observer = observer});
  put_study("trials = 2", "[[methods]]\nmethod = 'nlk'\ntolerance = 1e-4");
  check_refused("study @study.toml --out @out", "tolerance was '0.001' and is now '0.0001'");
  put_study("trials = 2\nseed = 1\nmethods = ['nlk']");
  check_refused("study @study.toml --out @out", "/seed was '0'");
  put_study("title = 'Another title'\ntrials = 2\nmethods = ['nlk']");
  CHECK_MENTIONS(succeed("study @study.toml --out @out").out, "# Another title");
  put("points.csv", read("points.csv") + "0,0,0,c0\n");
  check_refused("study @study.toml --out @out", "other options or data");
  CHECK(read("out/trials.csv") == before);

  put("trials.csv", "mine");
  check_refused("study @study.toml --out @", "choose another folder");
  CHECK(read("trials.csv") == "mine");
  put("out/manifest.json", R"({"format": 3})");
  check_refused("study @study.toml --out @out", "needs a later Gramsmith");
}

TEST_CASE_FIXTURE(Studies, "a graph is forged once, and a method sees only its split's labels") {
  std::atomic<int> forgings = 0;
  std::mutex mutex;
  std::multiset<std::string> seen;
  OwnMethods methods;
  methods.add("plain", [&](const MethodContext& /*context*/) {
    ++forgings;
    return BBS{};
  });
  methods.add("spy", [&](const MethodContext& /*context*/, const Labels& known) {
    std::string points;
    for (std::size_t point = 0; point < known.size(); ++point) {
      points += known[point] ? detail::concat(points.empty() ? "" : " ", point) : "";
    }
    const std::scoped_lock lock(mutex);
    seen.insert(points);
    return BBS{};
  });
  run_study(put_study(std::string(mixed_top) + "methods = ['plain', 'spy']"),
            {.out = path("out"), .threads = 4}, methods);
  CHECK(forgings == 1);
  const Strings saved = names_in(table("out/splits.csv"), "labelled");
  CHECK(saved.size() == 4);
  CHECK(seen == std::multiset<std::string>(saved.begin(), saved.end()));
}

TEST_CASE_FIXTURE(Studies, "NLK-Semi starts from NLK's solution") {
  put_study("learners = ['gfhf']\ntrials = 1\nlabels = 1\nmethods = ['nlk', 'nlk-semi']");
  succeed("study @study.toml --out @out");
  const arma::uvec labelled(table("out/splits.csv")[0].at("labelled"));
  std::vector<int> known(45, -1);
  for (const arma::uword point : labelled) {
    known[point] = static_cast<int>(data.classes[point]);
  }
  const arma::mat input =
      normalize_symmetric(arma::mat(AdaptiveAffinity{}.learn(data.features).graph));
  const Result start = NLK{}.solve(input);
  const NLKSemi semi{LabelZero{known}};
  const double objective = std::stod(trials("out")[1].at("objective"));
  CHECK(objective == near(semi.solve(input, {.warm_start = &start}).objective(), 1e-12));
  CHECK(objective != near(semi.solve(input).objective(), 1e-12));
}

TEST_CASE_FIXTURE(Studies, "a failed trial is a marked row, and is tried again on resuming") {
  const std::string file = put_study(
      "learners = ['gfhf']\ntrials = 3\nmethods = ['counted', 'none', {constraints = "
      "'psd,unit-diagonal,trace=1'}]");
  Counted flaky;
  flaky.on_solve = [](int count) {
    if (count == 2) {
      throw std::runtime_error("the disk is on fire");
    }
  };
  const StudyResult result = run_study(file, {.out = path("out"), .threads = 1}, flaky.methods);
  const CsvRows rows = trials("out");
  CHECK(names_in(rows, "status") == Strings{"ok", "failed", "infeasible"});
  CHECK(rows[1].at("message") == "the disk is on fire");
  CHECK(rows[1].at("accuracy").empty());
  CHECK(where(rows, "status", "ok").size() == 5);
  CHECK_MENTIONS(result.summary, "(1 lost)");
  CHECK_MENTIONS(result.warnings.at(0), "1 of 9 rows have the status failed");
  run_study(file, {.out = path("out")}, flaky.methods);
  CHECK(flaky.solves == 4);
  CHECK(where(trials("out"), "status", "ok").size() == 6);
}

TEST_CASE_FIXTURE(Studies, "results of format 1 open whole") {
  std::filesystem::copy(GRAMSMITH_ROOT "/tests/fixtures/study_format_1", path("out"));
  put("stored.csv", read("out/trials.csv"));
  const std::string journal = read("out/journal.jsonl");
  succeed("study @out/study.toml --out @out");
  CHECK(read("out/journal.jsonl") == journal);
  CHECK(table("out/trials.csv") == table("stored.csv"));
}

}  // namespace
}  // namespace gramsmith::test
