#include <algorithm>

#include <gramsmith/experiments/cli/monitoring.hpp>
#include <gramsmith/experiments/data/synthetic.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

using doctest::Approx;

arma::mat noisy_graph() { return detail::toy_graphs(1.0, 3).noisy; }

TEST_CASE_FIXTURE(Program, "forge finds an optimum known in closed form") {
  // Eigenvalues 3 and −1, along (1, 1) and (1, −1).
  put_matrix("w.csv", {{1, 2}, {2, 1}});
  for (const std::string how :
       {"--trace-norm 2", "--trace-fraction 0.5", "--trace-norm 2 --algorithm paper"}) {
    CAPTURE(how);
    succeed("forge @w.csv -o @g.npy --normalize none --tolerance 1e-6 " + how);
    CHECK(relative_error(matrix("g.npy"), arma::ones(2, 2)) < 1e-3);
  }
  // The default radius has room for the largest eigenvalue, and for half of the rest.
  succeed("forge @w.csv -o @g.npy --normalize none --report @r.json");
  CHECK(json("r.json").at("options").at("trace_norm").get<double>() == near(3.5, 1e-9));
  succeed("forge @w.csv -o @g.csv --method none --normalize symmetric");
  CHECK(relative_error(matrix("g.csv"), matrix("w.csv") / 3) < 1e-15);
}

TEST_CASE_FIXTURE(Program, "the report agrees with the graph that was written") {
  const arma::mat input = noisy_graph();
  put_matrix("w.csv", input);
  const Run forge = succeed("forge @w.csv -o @g.npy --report @r.json --history @h.csv");
  CHECK_MENTIONS(forge.out, "similarity, 30 by 30");
  CHECK(forge.err.find("warning") == std::string::npos);

  const arma::mat graph = matrix("g.npy");
  const arma::vec degrees = arma::sum(input, 1);
  const arma::mat normalized = input / arma::sqrt(degrees * degrees.t());
  const double radius = arma::accu(arma::abs(arma::eig_sym(normalized))) / 2;
  CHECK(identical(graph, graph.t()));
  CHECK(graph.min() >= 0.0);
  CHECK(arma::eig_sym(graph).min() > -1e-3);
  CHECK(arma::trace(graph) == Approx(radius).epsilon(2e-3));

  const nlohmann::json report = json("r.json");
  CHECK(report.at("format") == 1);
  CHECK(report.at("command") == "forge");
  CHECK(report.at("status") == "optimal");
  CHECK(report.at("objective").get<double>() ==
        Approx(arma::accu(arma::square(graph - normalized))));
  CHECK(report.at("constraints").size() == 3);
  CHECK(report.at("scores").is_null());
  CHECK(report.at("options").at("normalize") == "symmetric");
  CHECK(report.at("options").at("trace_norm").get<double>() == Approx(radius));

  const std::string history = read("h.csv");
  CHECK(history.starts_with(
      "iteration,primal_residual,dual_residual,step,error_estimate,objective,lower_bound,"
      "dual_objective,penalty,seconds,rank\n1,"));
  const auto iterations = report.at("iterations").get<std::ptrdiff_t>();
  CHECK(std::ranges::count(history, '\n') == iterations + 1);
  CHECK(std::ranges::count(history, ',') == 10 * (iterations + 1));
}

TEST_CASE_FIXTURE(Program, "bbs gives unit row sums, and nlk-semi cuts between known classes") {
  put_matrix("w.csv", noisy_graph());
  succeed("forge @w.csv -o @g.csv --method BBS --tolerance 1e-6");
  CHECK(relative_error(arma::sum(matrix("g.csv"), 1), arma::ones(30)) < 1e-5);
  CHECK(matrix("g.csv").min() >= 0.0);

  put_matrix("w.csv", arma::ones(4, 4));
  put("known.txt", "a\nb\n?\na\n");
  succeed("forge @w.csv -o @g.csv --method nlk-semi --labels @known.txt");
  const arma::mat graph = matrix("g.csv");
  CHECK(graph(0, 1) == 0.0);
  CHECK(graph(1, 3) == 0.0);
  CHECK(graph(0, 3) > 0.01);
  CHECK(graph(1, 2) > 0.01);
}

TEST_CASE_FIXTURE(Program, "cluster keeps the input's order and names, and scores the result") {
  put("points.csv",
      "name,x,y,kind\nann,0,0,a\nbob,9,9,b\ncy,0,1,a\ndi,9,8,b\ned,1,0,a\nflo,8,9,a\n");
  const std::string command = "cluster @points.csv -k 2 --label-column kind --method nlk";
  const std::string expected = "id,cluster\nann,0\nbob,1\ncy,0\ndi,1\ned,0\nflo,1\n";
  CHECK_MENTIONS(succeed(command + " -o @out.csv --report @r.json").out, "accuracy    0.8333");
  CHECK(read("out.csv") == expected);
  const nlohmann::json report = json("r.json");
  CHECK(report.at("scores").at("accuracy").get<double>() == Approx(5.0 / 6));
  CHECK(report.at("options").at("kind") == "features");
  CHECK(report.at("options").at("neighbors") == 10);
  CHECK(report.at("options").at("trace_norm") == 2.0);

  const Run piped = succeed(command);
  CHECK(piped.out == expected);
  CHECK_MENTIONS(piped.err, "accuracy    0.8333");
}

TEST_CASE_FIXTURE(Program, "true classes change the scores and never the clusters") {
  put_matrix("w.csv", cliques(2, 2) + 0.01);
  put("truth.txt", "a\nb\na\nb\n");
  const Run scored = succeed("cluster @w.csv -k 2 --truth @truth.txt");
  CHECK(scored.out == "id,cluster\n0,0\n1,0\n2,1\n3,1\n");
  CHECK_MENTIONS(scored.err, "accuracy    0.5000");
}

TEST_CASE_FIXTURE(Program, "the Gaussian graph of features and of distances is the formula's") {
  put_matrix("x.csv", arma::vec{0, 1, 3});
  const arma::mat distances{{0, 1, 3}, {1, 0, 2}, {3, 2, 0}};
  put_matrix("d.csv", distances);
  const std::string flags = " -o @g.csv --method none --affinity gaussian";
  succeed("forge @x.csv" + flags);
  CHECK(relative_error(matrix("g.csv"), arma::exp(-arma::square(distances) / 8)) < 1e-14);
  succeed("forge @d.csv --kind distance --bandwidth 1" + flags);
  CHECK(relative_error(matrix("g.csv"), arma::exp(-arma::square(distances) / 2)) < 1e-14);
}

TEST_CASE_FIXTURE(Program, "a limit gives exit code 3 and a result that is written and marked") {
  put_matrix("w.csv", noisy_graph());
  for (const auto& [flag, status] :
       {std::pair{"--max-iterations 2", "iteration-limit"}, {"--time-limit 0", "time-limit"}}) {
    put("g.npy", "old");
    const Run stopped = run(std::string("forge @w.csv -o @g.npy --report @r.json ") + flag);
    CHECK(stopped.code == 3);
    CHECK_MENTIONS(stopped.err, "not the optimum");
    CHECK(json("r.json").at("status") == status);
    CHECK(matrix("g.npy").n_rows == 30);
  }
}

TEST_CASE_FIXTURE(Program, "help and the version go to standard output") {
  CHECK_MENTIONS(succeed("--help").out, "cluster");
  CHECK_MENTIONS(succeed("forge --help").out, "--trace-fraction");
  CHECK(succeed("--version").out.starts_with("gramsmith "));
}

TEST_CASE("standard output that cannot be written gives exit code 1") {
  std::ostream closed(nullptr);
  std::ostringstream err;
  CHECK(detail::run_command_line({"--version"}, {closed, err}) == detail::ExitCode::failure);
  CHECK_MENTIONS(err.str(), "cannot write to standard output");
}

TEST_CASE_FIXTURE(Program, "the demo shows NLK bringing the graph closer to the clean one") {
  const Run demo = succeed("demo -o @figure.svg");
  const auto error_of = [&](const std::string& row) {
    return std::stod(demo.out.substr(demo.out.find('\n' + row) + 8));
  };
  CHECK(error_of("Clean") == 0.0);
  CHECK(error_of("NLK") < error_of("Noisy"));
  CHECK_MENTIONS(demo.out, "\nBBS ");
  if (demo.err.empty()) {
    CHECK_MENTIONS(read("figure.svg"), "Eigenvalues");
  } else {
    CHECK_MENTIONS(demo.err, "gnuplot is not installed");
  }
}

TEST_CASE("the progress line waits for a long solve on a terminal, and erases itself") {
  const auto shown = [](bool interactive, std::initializer_list<double> moments) {
    std::ostringstream out;
    std::ostringstream err;
    {
      detail::ProgressLine line({out, err, interactive}, 1e-3);
      std::size_t iteration = 0;
      for (const double seconds : moments) {
        line.show(
            {.iteration = ++iteration, .seconds = seconds, .error_estimate = 0.25, .rank = 7});
      }
    }
    CHECK(out.str().empty());
    return err.str();
  };
  CHECK(shown(false, {1, 2}).empty());
  CHECK(shown(true, {0.1, 0.2}).empty());
  CHECK(shown(true, {0.1, 1.0, 1.01}) ==
        "\r\033[Kiteration 2  error about 2.5e-01 (goal 1.0e-03)  rank 7  1.0 s\r\033[K");
}

}  // namespace
}  // namespace gramsmith::test
