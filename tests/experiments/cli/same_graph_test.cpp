#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

struct WithPoints : Program {
  detail::Blobs data = detail::blobs(60, 3, 2.5, 2);

  WithPoints() {
    put_matrix("x.csv", data.features);
    std::string known;
    for (const int label : data.some_labels()) {
      known += label < 0 ? "?\n" : std::to_string(label) + "\n";
    }
    put("known.txt", known);
  }

  [[nodiscard]] nlohmann::json report_of(const std::string& line) const {
    succeed(line + " --report @report.json");
    return json("report.json");
  }
};

TEST_CASE_FIXTURE(WithPoints, "a method equals its sets spelt out") {
  for (const std::string command :
       {"cluster @x.csv -k 3 ", "classify @x.csv --labels @known.txt "}) {
    for (const auto& [named, spelt] : std::vector<std::pair<std::string, std::string>>{
             {"", "--method none"},
             {"--method none", "--constraints nonnegative"},
             {"--method nlk", "--constraints psd,trace-norm,nonnegative"},
             {"--method nlk-factor", "--constraints trace-norm,nonnegative-factor"},
             {"--rank 7", "--method nlk --constraints nonnegative-factor=7"},
             {"--method bbs", "--constraints nonnegative,bistochastic"},
             {"--method kl-bistochastic", "--objective kl --constraints nonnegative,bistochastic"},
             {"--method bbs --constraints psd", "--method semidefinite-spectral"},
             {"--method nlk --constraints trace-norm=2", "--method nlk --trace-norm 2"},
             {"--method none --constraints psd", "--constraints psd"}}) {
      CAPTURE(command + named);
      const auto second_column = [&](const std::string& flags) {
        std::istringstream lines(succeed(command + flags).out);
        std::string column;
        for (std::string line; std::getline(lines, line);) {
          column += line[line.find(',') + 1];
        }
        return column;
      };
      CHECK(second_column(named) == second_column(spelt));
    }
  }
}

TEST_CASE_FIXTURE(WithPoints, "naming a method changes neither the graph nor the learner") {
  for (const std::string method :
       {"", "--method none", "--method nlk", "--method bbs", "--constraints psd"}) {
    const auto options = report_of("classify @x.csv --labels @known.txt " + method)["options"];
    CHECK(options["affinity"] == "adaptive");
    CHECK(options["normalize"] == "symmetric");
    CHECK(options["learner"] == "adaptive");
  }
}

TEST_CASE_FIXTURE(WithPoints, "forge says whether it normalised") {
  CHECK_MENTIONS(succeed("forge @x.csv -o @g.npy").out, "nlk, on the normalised graph");
  CHECK_MENTIONS(succeed("forge @x.csv -o @g.npy --method bbs").out, "not normalised");
}

TEST_CASE_FIXTURE(WithPoints, "sets beside a method are added to it") {
  CHECK_MENTIONS(succeed("forge @x.csv -o @g.npy --method nlk --constraints box=:0.05").out,
                 "nlk with box=:0.05, on the normalised graph");
  CHECK(matrix("g.npy").max() == 0.05);
  CHECK(matrix("g.npy").min() == 0.0);
  succeed("forge @x.csv -o @g.npy -k 3 --method smkl --constraints zero-diagonal");
  CHECK(matrix("g.npy").diag().is_zero());
  CHECK(matrix("g.npy").min() == 0.0);
  CHECK_MENTIONS(run("cluster @x.csv -k 3 --method smkl-clipped --constraints psd").err,
                 "smkl does");
}

TEST_CASE_FIXTURE(Program, "the default radius keeps the groups of a wide Gaussian kernel") {
  const arma::mat points = detail::blobs(90, 3, 5.0, 0).features;
  const auto rank_with = [&](const std::string& flags) {
    succeed("forge @w.csv -o @g.npy " + flags);
    const arma::vec values = arma::eig_sym(matrix("g.npy"));
    return arma::accu(values > 1e-3 * values.max());
  };
  put_matrix("w.csv", GaussianAffinity{7.0}.from_features(points));
  CHECK(rank_with("") >= 3);
  CHECK(rank_with("--normalize none") >= 3);
  CHECK(rank_with("--trace-fraction 0.5") == 1);
  succeed("cluster @w.csv -k 3 --method nlk --normalize none --report @report.json");
  CHECK(json("report.json")["rank"] >= 3);
}

TEST_CASE_FIXTURE(WithPoints, "a table of features is no correlation matrix") {
  const Run refused = run("forge @x.csv -o @g.npy --method nearest-correlation");
  CHECK(refused.code == 2);
  CHECK_MENTIONS(refused.err, "taken as features");
}

TEST_CASE_FIXTURE(Program, "cosines may be negative") {
  const arma::mat points = detail::blobs(9, 3, 9.0, 0).features;
  const arma::mat directions = arma::normalise(points.each_row() - arma::mean(points), 2, 1);
  put_matrix("w.csv", directions * directions.t());
  for (const std::string flags : {"", "--method nlk", "--normalize none"}) {
    const Run outcome = succeed("cluster @w.csv -k 3 " + flags);
    CHECK(clusters_in(outcome.out) == "012012012");
    CHECK_MENTIONS(outcome.err, "taken as zero");
  }
}

}  // namespace
}  // namespace gramsmith::test
