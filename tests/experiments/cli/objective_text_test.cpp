#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/frontend/objective_text.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

/// Each term in brackets, after its weights.
std::string bracketed(const std::string& objective) {
  std::string text;
  for (const detail::Summand& summand : detail::parse_sum(objective)) {
    text += detail::concat(summand.weight);
    for (const std::string& name : summand.named_weights) {
      text += ' ' + name;
    }
    text += detail::concat('[', summand.term, ']');
  }
  return text;
}

TEST_CASE("a sum is split at the plus signs that are in no number and in no file's name") {
  CHECK(bracketed(" frobenius + 0.01 * norm1 ") == "1[frobenius]0.01[norm1]");
  CHECK(bracketed("1e-3*l1+2E+1*nuclear-norm+norm1*3") == "0.001[l1]20[nuclear-norm]3[norm1]");
  CHECK(bracketed("2 * Lambda * huber=1e+2 + l1 * mu") == "2 lambda[huber=1e+2]1 mu[l1]");
  CHECK(bracketed("weighted=c++/a+b*c-d.csv+1e+1*norm1") == "1[weighted=c++/a+b*c-d.csv]10[norm1]");
  CHECK(bracketed("inner=a + b.csv + norm1=x+y.npy") == "1[inner=a + b.csv]1[norm1=x+y.npy]");
  CHECK(bracketed("inner=c.csv+squared-norm(laplacian)") ==
        "1[inner=c.csv]1[squared-norm(laplacian)]");
}

TEST_CASE("a faulty sum gets a message that names the cause") {
  for (const char* dangling : {"frobenius +", "+ norm1", "l1 + + norm1", "inner=c.csv +", ""}) {
    CHECK_REJECTS(bracketed(dangling), "a term is missing");
  }
  CHECK_REJECTS(bracketed("frobenius + 2 *"), "a * needs");
  CHECK_REJECTS(bracketed("frobenius + -1 * norm1"), "zero or more, but is -1");
  CHECK_REJECTS(bracketed("nan * norm1"), "finite");
  CHECK_REJECTS(bracketed("frobenius - norm1"), "subtracts");
  CHECK_REJECTS(bracketed("frobenius-0.1*norm1"), "nothing is subtracted");
  CHECK_REJECTS(bracketed("l1 * norm1"), "multiplies two terms");
}

struct WithSums : Program {
  WithSums() { put_matrix("w.csv", input); }

  [[nodiscard]] arma::mat forged(const std::string& flags) const {
    succeed(start + flags);
    return matrix("g.npy");
  }

  std::string start = "forge @w.csv -o @g.npy --report @r.json --tolerance 1e-6 --objective ";
  arma::mat input = arma::symmatl(detail::normal_matrix(8, 8, 0));
};

TEST_CASE_FIXTURE(WithSums, "a sum needs no sets, and takes its weights as numbers or by name") {
  const arma::mat shrunk = input - arma::clamp(input, -0.25, 0.25);
  CHECK(relative_error(forged("frobenius+0.5*norm1"), shrunk) < 1e-5);
  CHECK(relative_error(forged("2*frobenius+4*a*norm1 --param a=0.25"), shrunk) < 1e-5);
  const auto report = json("r.json");
  CHECK(report["parameters"]["a"] == 0.25);
  const double value = report["objective"];
  CHECK(value ==
        near((2 * arma::accu(arma::square(shrunk - input))) + arma::accu(arma::abs(shrunk)), 1e-5));
  CHECK(std::abs(report["relative_gap"].get<double>()) < 1e-5);
  put_matrix("a+b.csv", 2 * arma::ones(8, 8));
  CHECK(relative_error(forged("weighted=@a+b.csv+norm1"), shrunk) < 1e-5);

  CHECK_MENTIONS(succeed(start + "frobenius+norm1").out, "relative gap");
  CHECK_MENTIONS(run(start + "frobenius+nrom1*2").err, "'nrom1' is unknown");
  CHECK_MENTIONS(run(start + "frobenius+a*norm1").err, "needs a number from --param");
  CHECK_MENTIONS(run(start + "frobenius --param a=1").err, "no parameter 'a'");
  CHECK_MENTIONS(run(start + "linear").err, "no minimum");
}

TEST_CASE_FIXTURE(WithSums, "a term or a set may be applied to a map") {
  const arma::mat graph = forged("frobenius+0.5*squared-norm(laplacian)");
  const arma::mat laplacian = arma::diagmat(arma::sum(graph, 1)) - graph;
  const arma::mat degrees = arma::repmat(laplacian.diag(), 1, 8);
  CHECK(relative_error(graph + (((degrees + degrees.t()) / 2 - laplacian) / 2), input) < 1e-4);
  arma::mat clamped = input;
  clamped.diag() = arma::clamp(input.diag(), 0.0, 0.1);
  CHECK(relative_error(forged("frobenius --constraints box(diagonal)=0:0.1"), clamped) < 1e-5);
  CHECK_MENTIONS(run(start + "norm1(lap)").err, "the map 'lap' is unknown");
}

TEST_CASE_FIXTURE(Program, "sparse NLK keeps a neighbour graph in factored storage") {
  put_matrix("points.csv", detail::blobs(210, 3, 4.0, 0).features);
  succeed(
      "cluster @points.csv -k 3 --affinity knn --report @r.json --objective frobenius+0.001*norm1 "
      "--constraints psd,trace-norm,nonnegative");
  CHECK(json("r.json")["storage"] == "factored");
}

}  // namespace
}  // namespace gramsmith::test
