// The real program, under the limits that a host may set.
#include <sys/wait.h>

#include <gramsmith/framework/base/threads.hpp>

#include "experiments/study/study_fixture.hpp"

namespace gramsmith::test {
namespace {

struct Host : Studies {
  /// Runs the program in the folder after the shell's `setup`, and returns its exit code. What it
  /// prints is in the file "log". A hang ends as a failure.
  [[nodiscard]] int run_after(const std::string& setup, const std::string& arguments) const {
    const std::string line = detail::concat(
        "cd '", path(""), "' && unset OPENBLAS_NUM_THREADS OMP_NUM_THREADS && ", setup,
        " && timeout -s KILL 120 '" GRAMSMITH_PROGRAM "' ", arguments, " >log 2>&1");
    const int status = std::system(line.c_str());
    return WEXITSTATUS(status);
  }

  /// Returns the `setup` under which this script stands in for gnuplot.
  [[nodiscard]] std::string fake_gnuplot(const std::string& script) const {
    std::filesystem::permissions(write("gnuplot", "#!/bin/sh\n" + script),
                                 std::filesystem::perms::owner_all);
    return "PATH=$PWD:$PATH";
  }
};

constexpr const char* cluster_points = "cluster points.csv --label-column class -k 3 -o c.csv";

// The address sanitizer maps terabytes.
#ifndef GRAMSMITH_SANITIZE
TEST_CASE_FIXTURE(Host, "under a limit on the address space a solve runs or is refused") {
  const std::string solve = detail::concat(cluster_points, " --method nlk --report r.json");
  // From where the libraries just load to where all fits.
  for (int megabytes = 250; megabytes < 700; megabytes += 50) {
    const int code = run_after(detail::concat("ulimit -v ", megabytes, "000"), solve);
    const bool refused = code == 2 && read("log").find("ulimit -v") != std::string::npos;
    CHECK_MESSAGE((code == 0 || refused || code == 127), megabytes, " MB: ", read("log"));
  }
  REQUIRE_MESSAGE(run_after("ulimit -v 900000", solve) == 0, read("log"));
  CHECK_MENTIONS(json("r.json").at("blas").get<std::string>(), " 1 threads");

  put("big.mtx", "%%MatrixMarket matrix coordinate real symmetric\n8000 8000 1\n2 1 1\n");
  for (const std::string limit : {"ulimit -v 900000", "ulimit -d 900000"}) {
    CHECK(run_after(limit, "cluster big.mtx -k 2 --method bbs") == 2);
    CHECK_MENTIONS(read("log"), "points would fit");
  }

  put_study("trials = 8\nmethods = ['nlk', 'bbs']");
  REQUIRE_MESSAGE(run_after("ulimit -v 900000", "study study.toml --out out --threads 8") == 0,
                  read("log"));
  CHECK(json("out/manifest.json")["runs"][0]["threads"] == 1);
}
#endif

TEST_CASE_FIXTURE(Host, "--threads is lowered to the cores that there are") {
  REQUIRE(run_after("true", detail::concat(cluster_points, " --threads 99999 --report r.json")) ==
          0);
  const std::string cores = std::to_string(detail::usable_cores());
  CHECK_MENTIONS(read("log"), ("is lowered to " + cores).c_str());
  CHECK_MENTIONS(json("r.json").at("blas").get<std::string>(), (cores + " threads").c_str());
}

TEST_CASE_FIXTURE(Host, "SIGTERM stops a study as Ctrl-C does") {
  put_study("trials = 2",
            "[[methods]]\nmethod = 'nlk'\ntolerance = 1e-300\nmax-iterations = 999999999");
  put("stop.sh", R"("$@" >log 2>&1 &
      until [ -e out/manifest.json ] || ! kill -0 $!; do sleep 0.01; done
      kill -TERM $! && wait $!)");
  const int status = std::system(detail::concat("cd '", path(""),
                                                "' && sh stop.sh '" GRAMSMITH_PROGRAM
                                                "' study study.toml --out out")
                                     .c_str());
  CHECK(WEXITSTATUS(status) == 3);
  CHECK_MENTIONS(read("log"), "the same command resumes the study");
}

TEST_CASE_FIXTURE(Host, "a figure that fails leaves no file, and costs neither rows nor report") {
  // Success without a picture, a failure, and a picture too large for the disk.
  for (const std::string script : {"true", "echo half; exit 1", "head -c 9000000 /dev/zero"}) {
    CAPTURE(script);
    const std::string setup =
        fake_gnuplot(script) + " && rm -rf out c.csv r.json && ulimit -f 4000";
    CHECK(run_after(setup, detail::concat(cluster_points, " --plot p.png --report r.json")) == 1);
    CHECK(!std::filesystem::exists(path("p.png")));
    CHECK(clusters_in(read("c.csv")).size() == 45);
    CHECK(json("r.json").at("status") == "optimal");

    put_study("trials = 2\nmethods = ['none']");
    CHECK(run_after(setup, "study study.toml --out out") == 0);
    CHECK_MENTIONS(read("out/report.html"), "Warning: ");
    CHECK(read("out/summary.md").find(".svg)") == std::string::npos);
    for (const auto& file : std::filesystem::directory_iterator(path("out/figures"))) {
      CHECK(file.path().extension() == ".gp");
    }
  }
}

TEST_CASE_FIXTURE(Host, "a study keeps its report when there is room only for the figures") {
  put_study("trials = 2\nmethods = ['none']");
  // Each picture fits in the limit of 4,000 blocks of 512 bytes, but not as Base64 in the report.
  const std::string setup = fake_gnuplot("head -c 2000000 /dev/zero") + " && ulimit -f 4000";
  CHECK(run_after(setup, "study study.toml --out out") == 0);
  CHECK_MENTIONS(read("out/report.html"), "</html>");
  CHECK(json("out/manifest.json")["finished"] == true);
}

}  // namespace
}  // namespace gramsmith::test
