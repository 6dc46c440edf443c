#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t time = 0; time < times; ++time) {
    all += text;
  }
  return all;
}

TEST_CASE_FIXTURE(Program, "a stray pair in a bare graph gets the cluster -1, with any method") {
  arma::mat graph = cliques(2, 8) + 0.05;
  graph.resize(18, 18);
  graph(16, 17) = graph(17, 16) = 1.0;
  put_matrix("w.csv", graph);
  for (const std::string method : {"none", "nlk", "kl-bistochastic"}) {
    const Run outcome = succeed("cluster @w.csv -k 2 --report @report.json --method " + method);
    CHECK(clusters_in(outcome.out) == "0000000011111111-1-1");
    CHECK_MENTIONS(outcome.err, "unassigned  2");
    CHECK(json("report.json")["unassigned"] == 2);
  }
  CHECK(clusters_in(succeed("cluster @w.csv -k 2 --keep-strays").out) == "000000000000000011");
}

TEST_CASE_FIXTURE(Program, "far points join their nearest cluster") {
  const arma::mat groups = detail::blobs(60, 2, 9.0, 0).features;
  // No edge survives to these two, which lie beyond the second group and the first.
  const arma::mat points = arma::join_cols(groups, arma::mat{{0, 900}, {900, 0}});
  put_matrix("x.csv", points);
  put_matrix("d.csv", pairwise_distances(points));
  for (const std::string input : {"@x.csv", "@x.csv --affinity gaussian --bandwidth 2",
                                  "@d.csv --kind distance --affinity gaussian --bandwidth 2"}) {
    CAPTURE(input);
    CHECK(clusters_in(succeed("cluster -k 2 " + input).out) == repeated("01", 30) + "10");
  }
}

TEST_CASE_FIXTURE(Program, "past k, a separate group of points joins the nearest cluster") {
  arma::mat points = detail::normal_matrix(150, 3, 0);
  points.col(0) += arma::join_cols(arma::zeros(55), 900 * arma::ones(50), 200 * arma::ones(45));
  put_matrix("x.csv", points);
  CHECK(clusters_in(succeed("cluster @x.csv -k 2 --affinity entropic").out) ==
        repeated("0", 55) + repeated("1", 50) + repeated("0", 45));
}

TEST_CASE_FIXTURE(Program, "copies share a cluster with every method, up to k distinct points") {
  const arma::mat distinct = detail::normal_matrix(6, 3, 1);
  put_matrix("x.csv", arma::repmat(distinct, 5, 1));
  put_matrix("w.csv", GaussianAffinity{}.from_features(arma::mat(arma::repmat(distinct, 5, 1))));
  for (const std::string input : {"@x.csv", "@w.csv", "@x.csv --method nlk", "@x.csv --method bbs",
                                  "@x.csv --affinity knn", "@x.csv --method smkl"}) {
    CAPTURE(input);
    const std::string four = clusters_in(succeed("cluster -k 4 " + input).out);
    CHECK(four == repeated(four.substr(0, 6), 5));
    CHECK(clusters_in(succeed("cluster -k 6 " + input).out) == repeated("012345", 5));
    const Run refused = run("cluster -k 7 " + input);
    CHECK(refused.code == 2);
    CHECK_MENTIONS(refused.err, "distinct points, but there are only 6");
  }
}

TEST_CASE_FIXTURE(Program, "thousands of copies share their clusters too") {
  put_matrix("x.csv", arma::repmat(detail::normal_matrix(20, 3, 2), 160, 1));
  const std::string clusters = clusters_in(succeed("cluster @x.csv -k 9").out);
  CHECK(clusters == repeated(clusters.substr(0, 20), 160));
  CHECK(std::ranges::max(clusters) == '8');
}

TEST_CASE_FIXTURE(Program, "a code for missing values is named, and a model fills it in too") {
  arma::mat points = detail::blobs(90, 3, 9.0, 0).features;
  points = arma::join_rows(points, points + 0.3 * detail::normal_matrix(90, 3, 1));
  points.col(1).subvec(4, 19).fill(-9999);
  put_matrix("x.csv", points);
  const Run outcome = succeed("cluster @x.csv -k 3 --save-model @model.json");
  CHECK(clusters_in(outcome.out) == repeated("012", 30));
  CHECK_MENTIONS(outcome.err, "-9999 in column 2 (16 cells, the first in row 5)");
  put_matrix("new.csv", arma::mat{{9, -9999, 0, 9, 0, 0}, {0, -9999, 0, 0, 9, 0}});
  CHECK(clusters_in(succeed("predict @model.json @new.csv").out) == "01");
}

TEST_CASE_FIXTURE(Program, "SMKL tells groups in one direction apart in the plane") {
  arma::mat points = detail::normal_matrix(45, 2, 0);
  points.each_col() += 9 * arma::conv_to<arma::vec>::from(detail::blobs(45, 3, 1.0, 0).classes);
  put_matrix("x.csv", points);
  CHECK(clusters_in(succeed("cluster @x.csv -k 3 --method smkl").out) == repeated("012", 15));
}

}  // namespace
}  // namespace gramsmith::test
