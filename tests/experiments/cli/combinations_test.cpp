// Against the verdicts and optima that tests/fixtures/compare_with_cvxpy.py kept.
#include <fstream>

#include <boost/algorithm/string/join.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

arma::mat matrix_from(const nlohmann::json& rows) {
  arma::mat matrix;
  for (const auto& row : rows) {
    matrix.insert_rows(matrix.n_rows, arma::rowvec(row.get<std::vector<double>>()));
  }
  return matrix;
}

TEST_CASE("random combinations of sets and objectives agree with CVXPY") {
  const auto problems =
      nlohmann::json::parse(std::ifstream(GRAMSMITH_ROOT "/tests/fixtures/combinations.json"));
  REQUIRE(problems.size() >= 60);
  for (const auto& problem : problems) {
    const Program program;
    for (const auto& [name, values] : problem["files"].items()) {
      program.put_matrix(name, matrix_from(values));
    }
    const std::string line =
        "forge @input.csv --kind similarity -o @graph.npy --report @report.json --tolerance 1e-6 "
        "--constraints " +
        boost::algorithm::join(problem["constraints"].get<Strings>(), ",") + " --objective " +
        problem["objective"].get<std::string>();
    INFO("seed ", problem["seed"], ": ", line);
    const Run run = program.run(line);
    REQUIRE_MESSAGE(run.code == (problem["optimum"].is_null() ? 4 : 0), run.err);
    if (problem["optimum"].is_null()) {
      continue;
    }
    if (problem["unique"]) {
      const arma::mat optimum = matrix_from(problem["optimum"]);
      CHECK(arma::norm(program.matrix("graph.npy") - optimum, "fro") <=
            3e-6 * std::max(arma::norm(optimum, "fro"), 1e-3));
    } else {
      const double value = problem["value"];
      CHECK(std::abs(program.json("report.json")["objective"].get<double>() - value) <=
            3e-6 * std::max(std::abs(value), 1.0));
    }
  }
}

}  // namespace
}  // namespace gramsmith::test
