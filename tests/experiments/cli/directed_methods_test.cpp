// Directed and alternating methods, from files to files.
#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/gramsmith.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

struct DirectedRuns : Program {
  DirectedRuns() {
    put_matrix("rows.csv", data.features);
    put_matrix("other.csv", detail::blobs(45, 3, 4.0, 1).features);
    put_matrix("square.csv", square);
    put_matrix("classes.txt", arma::conv_to<arma::vec>::from(data.classes));
  }

  detail::Blobs data = detail::blobs(45, 3, 4.0, 0);
  arma::mat square = arma::trimatu(arma::abs(detail::normal_matrix(6, 6, 2)));
};

TEST_CASE_FIXTURE(DirectedRuns, "forge reads and writes a directed graph as it is") {
  const std::string forge =
      "forge @square.csv --kind similarity --constraints directed,box=:1 -o @g.";
  const arma::mat expected = arma::clamp(square, 0.0, 1.0);
  for (const std::string extension : {"npy", "npz", "mtx", "mat", "csv"}) {
    CAPTURE(extension);
    succeed(forge + extension);
    CHECK(relative_error(matrix("g." + extension), expected) < 1e-12);
  }
  CHECK_MENTIONS(succeed(forge + "edges --report @r.json").err, "taken as one-way edges");
  CHECK_MENTIONS(read("g.edges"), "\n0\t5\t");
  CHECK(read("g.edges").find("\n5\t0\t") == std::string::npos);
  CHECK(json("r.json").at("directed") == true);
  CHECK(json("r.json").at("algorithm") == "rows");

  succeed("forge @rows.csv --method can -k 3 -o @g.npz --report @r.json");
  const arma::mat squares = arma::square(pairwise_distances(data.features));
  CHECK(relative_error(matrix("g.npz"), CAN{Components{3}}.solve(squares).graph()) < 1e-9);
  CHECK(json("r.json").at("components") == 3);
  CHECK(json("r.json").at("storage") == "sparse");
  succeed("forge @rows.csv --method can -k 3 -o @g.edges");
  const std::string edges = read("g.edges");
  CHECK(std::ranges::count(edges, '\n') >= arma::accu(matrix("g.npz") != 0.0));
}

TEST_CASE_FIXTURE(DirectedRuns, "each clustering method takes one view or two") {
  for (const std::string method :
       {"ssc", "lsr", "lrr", "rmsc", "can", "clr", "swmc", "sds", "gmc", "bdr"}) {
    for (const std::string files : {"@rows.csv", "@rows.csv @other.csv"}) {
      CAPTURE(method);
      CAPTURE(files);
      succeed(detail::concat("cluster ", files,
                             " -k 3 --truth @classes.txt --report @r.json --method ", method));
      CHECK(json("r.json").at("scores").at("accuracy").get<double>() > 0.85);
    }
  }
}

TEST_CASE_FIXTURE(DirectedRuns, "the methods take what users have in place of features") {
  const auto accuracy = [this](const std::string& flags) {
    succeed("cluster -k 3 --truth @classes.txt --report @r.json " + flags);
    return json("r.json").at("scores").at("accuracy").get<double>();
  };
  const arma::mat distances = pairwise_distances(data.features);
  put_matrix("distances.csv", distances);
  for (const std::string method : {"ssc", "lsr", "lrr", "bdr"}) {
    CAPTURE(method);
    CHECK(accuracy("@distances.csv --kind distance --method " + method) > 0.85);
  }
  const arma::mat links = arma::conv_to<arma::mat>::from(
      KnnAffinity{}.from_features(data.features) - arma::eye(45, 45) > 0.0);
  put_matrix("links.csv", links);
  CHECK(accuracy("@links.csv --kind similarity --method can") > 0.85);
  CHECK(accuracy("@links.csv --kind similarity --method gmc") > 0.85);

  put_matrix("upper.csv", arma::trimatu(links));
  succeed("forge @upper.csv --kind similarity --method clr -k 3 -o @half.npy");
  succeed("forge @links.csv --kind similarity --method clr -k 3 -o @whole.npy");
  CHECK(relative_error(matrix("half.npy"), matrix("whole.npy")) == 0.0);

  put_matrix("copies.csv", arma::repmat(data.features.head_rows(3), 15, 1));
  succeed("forge @copies.csv --method can -k 3 -o @g.npy --report @r.json");
  CHECK(json("r.json").at("components") == 3);
}

TEST_CASE_FIXTURE(DirectedRuns, "self-weighted rounds come to rest") {
  succeed("cluster @rows.csv -k 1 --method swmc");
  for (const std::string method : {"swmc", "gmc"}) {
    succeed("forge @rows.csv @other.csv -k 3 -o @g.npz --report @r.json --method " + method);
    CHECK(json("r.json").at("iterations").get<int>() < 200);
  }
}

TEST_CASE_FIXTURE(DirectedRuns,
                  "what a directed or alternating method cannot do is refused by name") {
  const auto refusal = [this](const std::string& flags) {
    const Run outcome = run("cluster @rows.csv -k 3 " + flags);
    CHECK(outcome.code == 2);
    return outcome.err;
  };
  CHECK_MENTIONS(refusal("--constraints directed,psd"), "psd needs a symmetric graph");
  CHECK_MENTIONS(refusal("--method clr --constraints trace=3"), "trace needs a symmetric graph");
  CHECK_MENTIONS(refusal("--method smkl --constraints directed"), "needs a symmetric graph");
  CHECK_MENTIONS(refusal("--method can --param lambda=1"), "it has gamma");
  CHECK_MENTIONS(refusal("--method clr --normalize symmetric"), "scales each row itself");
  CHECK_MENTIONS(refusal("@other.csv --method swmc --fusion joint"), "weighs the views itself");
  CHECK_MENTIONS(run("forge @rows.csv -o @g.npz --method clr").err, "needs -k");
}

TEST_CASE_FIXTURE(DirectedRuns, "ablate leaves out the sets and the blocks of an alternation") {
  const Run outcome = succeed(
      "ablate @rows.csv @other.csv --truth @classes.txt --method swmc --constraints box=:0.5 "
      "--leave-one-out --trials 2 --out @out");
  CHECK_MENTIONS(outcome.out, "without self-weighted");
  CHECK_MENTIONS(outcome.out, "without components");
  CHECK_MENTIONS(outcome.out, "box=:0.5, added last");
  const std::string rows = read("out/trials.csv");
  CHECK(rows.find("failed") == std::string::npos);

  // Each variant is a solve of its own, so its objective differs from the whole method's.
  std::map<std::string, double> objectives;
  std::istringstream journal(read("out/journal.jsonl"));
  for (std::string line; std::getline(journal, line);) {
    const auto row = nlohmann::json::parse(line).at("rows").front();
    if (row.at("objective").is_number()) {
      objectives[row.at("variant").get<std::string>()] = row.at("objective").get<double>();
    }
  }
  CHECK(objectives.at("without self-weighted") != near(objectives.at("without components"), 1e-3));
}

}  // namespace
}  // namespace gramsmith::test
