#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

/// Two views of twelve points. Point i is in group i mod 3.
struct TwoViews : Program {
  arma::mat first = detail::blobs(12, 3, 12.0, 0).features;
  arma::mat second = detail::blobs(12, 3, 12.0, 1).features;

  TwoViews() {
    put_matrix("a.csv", first);
    put_matrix("b.csv", second);
    put("known.txt",
        as_lines({"01", "-1", "\"x, y; z\"", "?", "?", "?", "NA", "?", "?", "?", "?", "?"}));
  }

  [[nodiscard]] arma::mat smkl_of(const std::string& arguments) const {
    succeed("forge --method smkl -k 3 -o @g.npy --report @r.json " + arguments);
    return matrix("g.npy");
  }

  void check_fails(const std::string& line, const char* cause) const {
    CAPTURE(line);
    const Run refused = run(line);
    CHECK(refused.code == 2);
    CHECK_MENTIONS(refused.err, cause);
  }
};

arma::mat smkl_graph(const KernelList& kernels) {
  return SMKL{SpectralIndicator{3}}.solve(kernels).graph();
}

TEST_CASE_FIXTURE(TwoViews, "views become one bank, with a weight for each kernel") {
  KernelList kernels = kernel_bank(first);
  kernels.append(kernel_bank(second));
  CHECK(relative_error(smkl_of("@a.csv @b.csv"), smkl_graph(kernels)) < 1e-4);
  CHECK(json("r.json")["kernels"].size() == 24);
  for (const std::string method :
       {"smkl", "smkl-clipped", "smkl --adapt-alpha", "none --neighbors 3"}) {
    CHECK(clusters_in(succeed("cluster @a.csv @b.csv -k 3 --method " + method).out) ==
          "012012012012");
  }
  CHECK_MENTIONS(succeed("cluster @a.csv @b.csv -k 3 --method smkl --history @h.csv").err,
                 "b.csv: linear");
  CHECK(read_dataset(path("h.csv"), {.id_column = "iteration"}).rows() > 2);
  CHECK(run("cluster @a.csv -k 3 --method smkl --max-iterations 2").code == 3);
}

TEST_CASE_FIXTURE(TwoViews, "square files are kernels, and the parameters reach the solver") {
  const KernelList kernels(std::vector{GaussianAffinity{}.from_features(first),
                                       GaussianAffinity{}.from_features(second)});
  put_matrix("k1.csv", kernels[0]);
  put_matrix("k2.csv", kernels[1]);
  const SMKL solver{SpectralIndicator{3, {.alpha = 0.5}}, Consensus{9.0}, SelfExpression{2.0}};
  CHECK(relative_error(smkl_of("@k1.csv @k2.csv --alpha 0.5 --beta 9 --gamma 2"),
                       solver.solve(kernels).graph()) < 1e-4);
  CHECK(json("r.json")["options"]["kind"] == "kernels");
  put_matrix("ring.csv", arma::toeplitz(arma::vec{0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
  CHECK_MENTIONS(succeed("cluster @k1.csv @ring.csv -k 2 --method smkl").err,
                 "ring.csv is indefinite");
  put_matrix("small.csv", arma::eye(5, 5));
  check_fails("cluster @k1.csv @small.csv -k 2 --method smkl", "small.csv has 5 rows");
  check_fails("cluster @k1.csv @a.csv -k 2 --method smkl", "views of one kind");
}

TEST_CASE_FIXTURE(TwoViews, "sparse counts are not z-scored unless asked") {
  arma::mat counts(12, 40);
  for (arma::uword row = 0; row < 12; ++row) {
    counts(row, row % 3) = 2;
    counts(row, 5 + row) = 1;
  }
  put_matrix("counts.csv", counts);
  CHECK(relative_error(smkl_of("@counts.csv"), smkl_graph(kernel_bank(counts, {false}))) < 1e-4);
  CHECK(relative_error(smkl_of("@counts.csv --standardize"), smkl_graph(kernel_bank(counts))) <
        1e-4);
  CHECK(relative_error(smkl_of("@a.csv --no-standardize"),
                       smkl_graph(kernel_bank(first, {false}))) < 1e-4);
}

TEST_CASE_FIXTURE(TwoViews,
                  "classify runs any method with any learner, and keeps labels as typed") {
  for (const std::string method :
       {"none --neighbors 3", "nlk --neighbors 3", "nlk-semi --neighbors 3", "bbs --neighbors 3",
        "smkl", "smkl-clipped"}) {
    for (const char* learner : {"gfhf", "lgc", "green", "poisson"}) {
      const Run found = succeed("classify @a.csv --labels @known.txt --method " + method +
                                " --learner " + learner);
      CHECK_MENTIONS(found.out, "id,label,confidence\n0,01,1\n1,-1,1\n2,\"x, y; z\",1\n3,01,");
      CHECK_MENTIONS(found.out, "\n10,-1,");
      CHECK_MENTIONS(found.out, "\n11,\"x, y; z\",");
    }
  }
}

TEST_CASE_FIXTURE(TwoViews, "unreached points have no label, and count as wrong") {
  put_matrix("w.csv", cliques(3, 2));
  put("few.txt", "=a\n?\n+\n?\n?\n?\n");
  put("truth.txt", "=a\n=a\n+\n+\n=a\n=a\n");
  const Run found =
      succeed("classify @w.csv --labels @few.txt --truth @truth.txt --report @r.json");
  CHECK(found.out == "id,label,confidence\n0,'=a,1\n1,'=a,1\n2,+,1\n3,+,1\n4,,0\n5,,0\n");
  CHECK_MENTIONS(found.err, "apostrophe");
  CHECK(json("r.json")["unreached"] == 2);
  CHECK(json("r.json")["scores"]["accuracy"] == 0.5);
}

TEST_CASE_FIXTURE(TwoViews, "flags out of range or out of place are named") {
  const std::string smkl = "cluster @a.csv -k 3 --method smkl ";
  check_fails(smkl + "--alpha -1", "--alpha");
  check_fails(smkl + "--beta 0", "--beta");
  check_fails(smkl + "--gamma nan", "--gamma");
  check_fails(smkl + "--neighbors 5", "bank of kernels");
  check_fails(smkl + "--algorithm paper", "smkl-clipped");
  check_fails("cluster @a.csv -k 3 --beta 2", "need --method smkl");
  check_fails("forge @a.csv -o @g.npy --method smkl", "-k or --labels");
  check_fails("classify @a.csv", "--labels");
  check_fails("classify @a.csv --labels @known.txt --learner lgc --spread 1", "between 0 and 1");
  check_fails("classify @a.csv --labels @known.txt --learner lgc --class-mass", "gfhf");
}

}  // namespace
}  // namespace gramsmith::test
