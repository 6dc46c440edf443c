// What the command line says of its input, and what it writes.
#include <csignal>
#include <thread>

#include <gramsmith/experiments/data/synthetic.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE_FIXTURE(Program, "what was read is told before the work") {
  put("x.csv", "name,x,colour,y\np,0,red,0.5\nq,0,red,0.5\nr,9,blue,9\n");
  const std::string told = succeed("cluster @x.csv -k 2 --affinity knn -o @c.csv").err;
  for (const char* part :
       {"x.csv: features, 3 points in 2 columns (x, y)",
        "column 3 (colour) holds no numbers and was left out",
        "1 duplicate point kept; by id, q is a copy of p", "graph: 3 edges in 1 component"}) {
    CHECK_MENTIONS(told, part);
  }
}

TEST_CASE_FIXTURE(Program, "the names of an edge list reach every output") {
  put("g.txt", "ann bob\nbob cy\ncy ann\n=x dee\ndee eve\neve =x\n");
  put("known.txt", "eve -1\nann 01\n");
  CHECK_MENTIONS(run("cluster @g.txt -k 2").err, "--kind edges");
  const std::string clusters = "id,cluster\nann,0\nbob,0\ncy,0\n'=x,1\ndee,1\neve,1\n";
  CHECK(succeed("cluster @g.txt -k 2 --kind edges").out == clusters);
  CHECK_MENTIONS(succeed("classify @g.txt --kind edges --labels @known.txt").out,
                 "cy,01,1\n'=x,-1,1\n");
  for (const std::string file : {"f.npy", "f.NPZ", "f.mtx", "f.mat", "f.csv", "f.edges"}) {
    succeed("forge @g.txt --kind edges -o @" + file);
    CHECK(succeed("cluster -k 2 --method none @" + file).out == clusters);
  }
}

TEST_CASE_FIXTURE(Program, "sparse features give the graph that dense ones give") {
  put("x.svm", "1 1:1 2:2\n1 1:1 2:2\n2 3:5\n2 2:0.5 3:4\n");
  put_matrix("x.csv", {{1, 2, 0}, {1, 2, 0}, {0, 0, 5}, {0, 0.5, 4}});
  for (const std::string flags :
       {"--method none", "--method none --affinity gaussian", "--method none --standardize",
        "--method smkl -k 2 --no-standardize", "--method smkl -k 2 --standardize"}) {
    CAPTURE(flags);
    succeed("forge @x.svm -o @sparse.npy " + flags);
    succeed("forge @x.csv -o @dense.npy " + flags);
    CHECK(relative_error(matrix("sparse.npy"), matrix("dense.npy")) < 1e-6);
  }
  put("wide.svm", "1 1:1\n1 1:2\n2 9000000:1\n2 9000000:2\n");
  CHECK_MENTIONS(succeed("cluster @wide.svm -k 2").out, "0,0\n1,0\n2,1\n3,1\n");
}

TEST_CASE_FIXTURE(Program, "forge can keep the strongest edges, and write the factor") {
  put_matrix("w.csv", {{9, 5, 1, 2}, {5, 9, 3, 1}, {1, 3, 9, -4}, {2, 1, -4, 9}});
  succeed("forge @w.csv --method none --keep-edges 1 -o @g.mtx");
  CHECK(identical(matrix("g.mtx"), {{9, 5, 0, 0}, {5, 9, 0, 0}, {0, 0, 9, -4}, {0, 0, -4, 9}}));
  succeed("forge @w.csv --method none --keep-edges 99 -o @g.mat");
  CHECK(identical(matrix("g.mat"), matrix("w.csv")));
  for (const std::string sets : {"trace-norm=9,psd,nonnegative", "psd,bistochastic", "rank=2,psd",
                                 "trace-norm=9,psd --algorithm paper"}) {
    CAPTURE(sets);
    succeed("forge @w.csv -o @g.npy --factor @b.csv --tolerance 1e-6 --constraints " + sets);
    CHECK(relative_error(matrix("b.csv") * matrix("b.csv").t(), matrix("g.npy")) < 1e-4);
  }
  CHECK_MENTIONS(run("forge @w.csv -o @g.npy --factor @b.csv --method bbs").err, "--factor needs");
  CHECK_MENTIONS(run("forge @g.mat:G -o @g.mat").err, "would overwrite");
}

TEST_CASE_FIXTURE(Program, "a problem past the limits is refused before any matrix is built") {
  put("big.mtx", "%%MatrixMarket matrix coordinate real symmetric\n40000 40000 1\n2 1 1\n");
  for (const std::string flags : {"--method bbs", "--storage dense", "--algorithm paper"}) {
    const Run refused = run("cluster @big.mtx -k 2 " + flags);
    CHECK(refused.code == 2);
    CHECK_MENTIONS(refused.err, "40000 points are more than the limit of 32766");
  }
  for (const std::string output : {"g.npz", "g.npy --keep-edges 3", "g.csv --method none"}) {
    CHECK_MENTIONS(run("forge @big.mtx -o @" + output).err, "with --keep-edges, and");
  }
  put("vast.mtx", "%%MatrixMarket matrix coordinate real symmetric\n10000001 10000001 1\n2 1 1\n");
  CHECK_MENTIONS(run("cluster @vast.mtx -k 2").err, "limit of 10000000");
}

TEST_CASE_FIXTURE(Program, "Ctrl-C or SIGTERM ends a solve with its current result") {
  put_matrix("x.csv", detail::blobs(60, 3, 2.0, 0).features);
  for (const auto& [method, sent] :
       {std::pair("nlk", SIGINT), std::pair("smkl", SIGINT), std::pair("nlk", SIGTERM)}) {
    const int signal = sent;
    struct sigaction usual{};
    sigaction(signal, nullptr, &usual);
    const std::jthread user([&usual, signal](const std::stop_token& done) {
      for (struct sigaction current{}; !done.stop_requested(); std::this_thread::yield()) {
        sigaction(signal, nullptr, &current);
        if (current.sa_handler != usual.sa_handler) {
          static_cast<void>(std::raise(signal));
          return;
        }
      }
    });
    const Run stopped =
        run("cluster @x.csv -k 3 --tolerance 1e-300 --max-iterations 999999999 --time-limit 60 "
            "--report @r.json --method " +
            std::string(method));
    CHECK(stopped.code == 3);
    CHECK(clusters_in(stopped.out).size() == 60);
    CHECK(json("r.json").at("status") == "interrupted");
    CHECK_MENTIONS(stopped.err, "warning: interrupted");
  }
}

}  // namespace
}  // namespace gramsmith::test
