#include <gramsmith/experiments/data/synthetic.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

/// Two equal paths, each of consecutive nodes.
std::string two_paths(int nodes) {
  std::string text;
  for (int node = 1; node < nodes; ++node) {
    text += node == nodes / 2 ? "" : detail::concat(node - 1, ' ', node, '\n');
  }
  return text;
}

TEST_CASE_FIXTURE(Program, "the storage changes no graph, cluster or label") {
  const detail::Blobs data = detail::blobs(240, 3, 5.0, 0);
  put_matrix("x.csv", data.features);
  put("known.txt", "0 a\n1 b\n2 c\n");
  for (const std::string method : {"nlk --trace-norm 3 --tolerance 1e-5", "none"}) {
    CAPTURE(method);
    const std::string sparse = " @x.csv --report @r.json --method " + method;
    const std::string dense = sparse + " --storage dense --precision full";
    const std::string clusters = succeed("cluster -k 3" + sparse).out;
    CHECK(succeed("cluster -k 3" + dense).out == clusters);
    CHECK(json("r.json")["storage"] == "dense");
    CHECK(json("r.json")["algorithm"] ==
          (method == "none" ? nlohmann::json() : nlohmann::json("admm")));
    CHECK(json("r.json")["options"]["storage"] == "dense");
    CHECK(json("r.json")["options"]["precision"] == "full");
    for (const std::string thinning : {"", " --keep-edges 239"}) {
      const std::string forge = "forge" + thinning;
      succeed(detail::concat(forge, " -o @dense.npy", dense));
      succeed(detail::concat(forge, " -o @sparse.npz", sparse));
      CHECK(relative_error(matrix("sparse.npz"), matrix("dense.npy")) < 1e-4);
    }
    const auto labels = [&](const std::string& flags) {
      succeed("classify --labels @known.txt --learner poisson -o @l.csv" + flags);
      std::string text = read("l.csv");
      std::erase_if(text, [](char letter) { return letter < 'a' || letter > 'c'; });
      return text;
    };
    CHECK(labels(sparse) == labels(dense));
  }
}

TEST_CASE_FIXTURE(Program, "a sparse graph past the dense limit is cut, classified and written") {
  put("paths.edges", two_paths(33'000));
  put("known.txt", "0 a\n9999 b\n32999 c\n");
  const std::string input = " @paths.edges --method none --report @r.json";
  CHECK(clusters_in(succeed("cluster -k 2" + input).out) ==
        std::string(16'500, '0') + std::string(16'500, '1'));
  CHECK(json("r.json")["storage"] == "sparse");
  const Run classified = succeed("classify --labels @known.txt --learner gfhf" + input);
  CHECK_MENTIONS(classified.out, "\n4999,a,");
  CHECK_MENTIONS(classified.out, "\n5000,b,");
  CHECK_MENTIONS(succeed("classify --labels @known.txt" + input).out, "\n9000,b,");
  succeed("forge -o @g.mtx --keep-edges 2" + input);
  CHECK(read_dataset(path("g.mtx")).sparse_values.n_nonzero == 2 * 32'998);
}

TEST_CASE_FIXTURE(Program, "a factor past the dense limit is cut, classified on and written") {
  put("paths.edges", two_paths(33'000));
  put("known.txt", "0 a\n32999 b\n");
  const std::string input = " @paths.edges --method nlk-factor --report @r.json";
  CHECK(clusters_in(succeed("cluster -k 2" + input).out) ==
        std::string(16'500, '0') + std::string(16'500, '1'));
  CHECK(json("r.json")["status"] == "stationary");
  CHECK(json("r.json")["warnings"].empty());
  CHECK(json("r.json")["options"]["rank"] == 8);
  const Run classified = succeed("classify --labels @known.txt" + input);
  CHECK_MENTIONS(classified.out, "\n100,a,");
  CHECK_MENTIONS(classified.out, "\n32900,b,");
  succeed("forge -k 2 --tolerance 0.01 -o @g.mtx --keep-edges 2 --factor @b.npy" + input);
  const arma::mat factor = matrix("b.npy");
  const arma::sp_mat written = read_dataset(path("g.mtx")).sparse_values;
  CHECK(factor.min() >= 0.0);
  CHECK(written.col(500).max() == near(arma::max(factor * factor.row(500).t()), 1e-9));
}

TEST_CASE_FIXTURE(Program, "a factor that cannot fit is refused before the graph is built") {
  put("paths.edges", two_paths(400'000));
  const Run refused = run("cluster @paths.edges -k 2 --rank 400000");
  CHECK(refused.code == 2);
  CHECK_MENTIONS(refused.err, "a factor of rank 400000 on 400000 points");
  CHECK(refused.err.find("component") == std::string::npos);
}

TEST_CASE_FIXTURE(Program, "flags of storage that cannot apply are refused before reading") {
  for (const std::string flags : {"--method bbs", "--method none", "--algorithm paper"}) {
    CHECK_MENTIONS(run("cluster @absent.csv -k 2 --storage factored " + flags).err,
                   "--storage factored does not apply");
  }
  CHECK_MENTIONS(run("cluster @absent.csv -k 2 --method smkl --precision full").err,
                 "--precision does not apply");
}

}  // namespace
}  // namespace gramsmith::test
