#include <set>

#include <gramsmith/experiments/data/synthetic.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE_FIXTURE(Program, "components are reported, and split only when there are too few") {
  put_matrix("w.csv", cliques(2, 4) + arma::eye(8, 8));
  const Run two = succeed("cluster @w.csv -k 2");
  CHECK(clusters_in(two.out) == "00001111");
  CHECK_MENTIONS(two.err, "2 components, of sizes 4, 4");

  const std::string three = clusters_in(succeed("cluster @w.csv -k 3 --seed 5").out);
  CHECK(std::set(three.begin(), three.end()).size() == 3);
  CHECK(three.substr(0, 4).find_first_of(three.substr(4)) == std::string::npos);
  CHECK(clusters_in(succeed("cluster @w.csv -k 3 --seed 5").out) == three);

  put_matrix("w.csv", cliques(3, 2));
  const Run merged = succeed("cluster @w.csv -k 2");
  CHECK(clusters_in(merged.out) == "001111");
  CHECK_MENTIONS(merged.err, "3 components for 2 clusters");
}

TEST_CASE_FIXTURE(Program, "isolated nodes are named and keep their rows") {
  put("w.csv", ",a,b,c,d\na,0,1,0,0\nb,1,0,0,0\nc,0,0,0,0\nd,0,0,0,0\n");
  for (const std::string method : {"nlk", "bbs", "none"}) {
    succeed("forge @w.csv -o @g.csv --report @r.json --method " + method);
    CHECK(matrix("g.csv").n_rows == 4);
    CHECK(json("r.json").at("warnings").at(0) == "isolated nodes, by id: c, d");
  }
  const Run clustered = succeed("cluster @w.csv -k 3");
  CHECK(clustered.out == "id,cluster\na,0\nb,0\nc,1\nd,2\n");
  CHECK_MENTIONS(clustered.err, "warning: isolated nodes, by id: c, d");

  put_matrix("x.csv", arma::vec{0, 1, 2, 1e6});
  CHECK_MENTIONS(succeed("cluster @x.csv -k 2 --affinity gaussian --bandwidth 1").err,
                 "isolated nodes, by id: 3");
}

TEST_CASE_FIXTURE(Program, "far points that no label reaches get none") {
  put_matrix("x.csv", arma::vec{0, 1, 100, 100.5});
  put("known.txt", "a\nb\n?\n?\n");
  for (const char* method : {"none", "nlk"}) {
    for (const char* learner : {"gfhf", "lgc", "green", "poisson"}) {
      const Run found =
          succeed(detail::concat("classify @x.csv --labels @known.txt --neighbors 1 --method ",
                                 method, " --learner ", learner));
      CHECK_MENTIONS(found.out, "\n2,,0\n3,,0\n");
      CHECK_MENTIONS(found.err, "unreached   2");
    }
  }
}

TEST_CASE_FIXTURE(Program, "the scale of features and a constant column change nothing") {
  const arma::mat features = detail::blobs(24, 2, 4.0, 1).features;
  const auto forged = [&](const arma::mat& values, const std::string& flags) {
    put_matrix("x.csv", values);
    succeed("forge @x.csv -o @g.npy " + flags);
    return matrix("g.npy");
  };
  for (const std::string flags : {"--affinity knn", "--affinity gaussian"}) {
    CHECK(relative_error(forged(1e6 * features, flags), forged(features, flags)) < 1e-6);
    CHECK(relative_error(forged(1e-6 * features, flags), forged(features, flags)) < 1e-6);
  }
  const arma::mat padded = arma::join_rows(features, 0.1 * arma::ones(24));
  CHECK(relative_error(forged(padded, "--standardize"), forged(features, "--standardize")) < 1e-6);
}

TEST_CASE_FIXTURE(Program, "more copies of a point than neighbours share a cluster") {
  put_matrix("x.csv", arma::join_cols(arma::zeros(12), 50 + arma::regspace(0, 11)));
  CHECK(clusters_in(succeed("cluster @x.csv -k 2").out) == "000000000000111111111111");
}

TEST_CASE_FIXTURE(Program, "distances are never taken as similarities in silence") {
  // A diagonal at the level of rounding, as 1 − correlation has.
  for (const double diagonal : {0.0, 2e-16, -2e-16}) {
    CAPTURE(diagonal);
    arma::mat distances = 10 - 9 * cliques(2, 3);
    distances.diag().fill(diagonal);
    put_matrix("d.csv", distances);
    const Run inferred = run("cluster @d.csv -k 2");
    CHECK(inferred.code == 2);
    CHECK_MENTIONS(inferred.err, "--kind distance");
    CHECK_MENTIONS(run("cluster @d.csv -k 2 --kind similarity").err, "looks like distances");
    CHECK(clusters_in(succeed("cluster @d.csv -k 2 --kind distance").out) == "000111");
  }
}

TEST_CASE_FIXTURE(Program, "a square table is what --kind says it is") {
  put_matrix("w.csv", {{1, 0.2, 0}, {0.8, 1, 0.5}, {0, 0.5, 1}});
  CHECK_MENTIONS(run("forge @w.csv -o @g.csv").err, "--kind features or --kind similarity");
  CHECK_MENTIONS(succeed("forge @w.csv -o @g.csv --kind features").out, "features, 3 by 3");
  CHECK_MENTIONS(succeed("forge @w.csv -o @g.csv --kind similarity --method none").err,
                 "entries (1, 2) and (2, 1) differ most");
  CHECK(matrix("g.csv")(0, 1) == doctest::Approx(0.5));

  put_matrix("w.csv", {{1, 0.5 + 1e-9}, {0.5, 1}});
  CHECK(succeed("forge @w.csv -o @g.csv").err.find("warning") == std::string::npos);
  put_matrix("w.csv", {{1, 0.5}, {0.5, 1}});
  CHECK_MENTIONS(succeed("forge @w.csv -o @g.csv --kind features").err, "a symmetric matrix");
}

TEST_CASE_FIXTURE(Program, "negative similarities are forged unnormalised, or else named") {
  put_matrix("w.csv", {{1, -0.5}, {-0.5, 1}});
  succeed("forge @w.csv -o @g.csv --normalize none --trace-norm 9");
  CHECK(relative_error(matrix("g.csv"), arma::eye(2, 2)) < 2e-3);
  const Run refused = run("forge @w.csv -o @g.csv");
  CHECK(refused.code == 2);
  CHECK_MENTIONS(refused.err, "row 2, column 1 holds -0.5");
}

TEST_CASE_FIXTURE(Program, "the smallest problems have results") {
  put("one.csv", "1\n");
  put("two.csv", "1,0.5\n0.5,1\n");
  put("point.csv", "1,2,3\n");
  put_matrix("zero.csv", arma::zeros(3, 3));
  for (const std::string method : {" --method nlk", " --method bbs", " --method none"}) {
    CAPTURE(method);
    CHECK(clusters_in(succeed("cluster @one.csv -k 1" + method).out) == "0");
    CHECK(clusters_in(succeed("cluster @point.csv -k 1 --standardize" + method).out) == "0");
    CHECK(clusters_in(succeed("cluster @two.csv -k 1" + method).out) == "00");
    CHECK(clusters_in(succeed("cluster @two.csv -k 2" + method).out) == "01");
    CHECK(clusters_in(succeed("cluster @zero.csv -k 2" + method).out).size() == 3);
  }
}

TEST_CASE_FIXTURE(Program, "one known class, none or all give a result") {
  put_matrix("w.csv", cliques(2, 2) + 0.1);
  for (const std::string_view labels : {"a\n?\n?\n?\n", "?\n?\nNA\n?\n", "a\na\nb\nb\n"}) {
    put("known.txt", labels);
    const Run semi = succeed("cluster @w.csv -k 2 --method nlk-semi --labels @known.txt");
    CHECK(clusters_in(semi.out) == "0011");
  }
  put("truth.txt", "?\n?\n?\n?\n");
  CHECK_MENTIONS(succeed("cluster @w.csv -k 2 --truth @truth.txt").err, "there are no scores");
}

TEST_CASE_FIXTURE(Program, "a radius that is zero, too small for k or too large is explained") {
  put_matrix("w.csv", cliques(3, 3) + 0.3);
  CHECK_MENTIONS(succeed("forge @w.csv -o @g.csv --trace-norm 0").err, "trivial");
  CHECK(matrix("g.csv").is_zero());
  const Run low = succeed("cluster @w.csv -k 3 --trace-norm 0.1");
  CHECK_MENTIONS(low.err, "rank 1, so clusters beyond that are noise; a larger --trace-norm");
  CHECK_MENTIONS(succeed("forge @w.csv -o @g.csv --trace-norm 99").out, "trace-norm 0 (inactive)");
}

}  // namespace
}  // namespace gramsmith::test
