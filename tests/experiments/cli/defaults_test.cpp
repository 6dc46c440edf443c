#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/reports/pictures.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"
#include "support/skips.hpp"

namespace gramsmith::test {
namespace {

/// Four groups of twenty, in turn, with one label for each.
struct FourGroups : Program {
  FourGroups() {
    put_matrix("x.csv", features);
    Strings known{"a", "b", "c", "`touch pwned`'d"};
    known.resize(80, "?");
    put("known.txt", as_lines(known));
  }

  [[nodiscard]] nlohmann::json report_of(const std::string& command) const {
    succeed(command + " --report @r.json");
    return json("r.json");
  }

  arma::mat features = detail::blobs(80, 4, 9.0, 1).features;
};

TEST_CASE_FIXTURE(FourGroups, "without a method the defaults apply, and the output names them") {
  const Run found = succeed("cluster @x.csv -k 4 --report @r.json");
  CHECK(clusters_in(found.out).starts_with("0123012301230123"));
  CHECK_MENTIONS(found.err,
                 "learned from columns of equal range (4-dimensional) and the given units");
  CHECK_MENTIONS(found.err, "nothing is forged");
  CHECK(json("r.json").at("scalings") == nlohmann::json{"range", "given"});
  CHECK(found.out == succeed("cluster @x.csv -k 4 --method none --affinity adaptive").out);

  const std::string classify = "classify @x.csv --labels @known.txt";
  CHECK(succeed(classify).out ==
        succeed(classify + " --method none --affinity adaptive --learner adaptive").out);
  CHECK(report_of("cluster @x.csv -k 4 --standardize").at("scalings") ==
        nlohmann::json{"deviation"});
  CHECK(report_of("cluster @x.csv -k 4 --no-standardize").at("scalings") ==
        nlohmann::json{"given"});

  put_matrix("d.csv", pairwise_distances(features));
  CHECK(report_of("cluster @d.csv --kind distance -k 4").at("options").at("affinity") ==
        "entropic");
}

TEST_CASE_FIXTURE(FourGroups, "a radius without a method means NLK") {
  for (const std::string flag : {"--method nlk", "--trace-norm 4", "--method none"}) {
    const nlohmann::json options =
        report_of("classify @x.csv --labels @known.txt " + flag).at("options");
    CHECK(options.at("method") == (flag == "--method none" ? "none" : "nlk"));
  }
  CHECK(report_of("forge @x.csv -o @g.npy").at("options").at("method") == "nlk");
}

TEST_CASE_FIXTURE(FourGroups, "-k auto shows its evidence, and its k reaches the method") {
  const Run found = succeed("cluster @x.csv -k Auto");
  CHECK(found.out == succeed("cluster @x.csv -k 4").out);
  for (const char* part : {"clusters    4 (modularity", "runners-up", "spectrum    0.0000"}) {
    CHECK_MENTIONS(found.err, part);
  }
  const nlohmann::json report = report_of("cluster @x.csv -k auto --max-clusters 6 --method nlk");
  CHECK(report.at("options").at("clusters") == 4);
  CHECK(report.at("options").at("trace_norm") == 4.0);
  CHECK(report.at("cluster_count").at("candidates").size() == 6);
  CHECK(report.at("cluster_count").at("eigenvalues").size() == 7);
  CHECK(report_of("cluster @x.csv -k auto --trace-norm 6").at("options").at("trace_norm") == 6.0);
}

TEST_CASE_FIXTURE(FourGroups, "flags that cannot apply are refused before anything is written") {
  put_matrix("d.csv", pairwise_distances(features));
  const auto files = file_count();
  for (const auto& [flags, cause] :
       {std::pair("@x.csv -k some", "or auto, but is"),
        {"@x.csv -k 3 --max-clusters 9", "needs -k auto"},
        {"@x.csv -k auto --method smkl", "starts from kernels"},
        {"@x.csv -k 3 --affinity knn --dimensions 2", "needs --affinity adaptive"},
        {"@d.csv -k 3 --kind distance --affinity adaptive", "there is entropic"},
        {"@d.csv -k 3 --kind distance --save-model @m.json", "features in every view"},
        {"@x.csv -k 3 --plot @p.gif", ".svg"},
        {"@x.csv -k 3 --save-model @r.json --report @r.json", "overwrite"}}) {
    const Run refused = run(std::string("cluster -o @c.csv ") + flags);
    CHECK(refused.code == 2);
    CHECK_MENTIONS(refused.err, cause);
  }
  CHECK(file_count() == files);
}

TEST_CASE_FIXTURE(FourGroups, "--plot draws the graph before and after, for every kind of method") {
  if (!has_program("gnuplot")) {
    return;
  }
  for (const auto& [command, before] :
       {std::pair("cluster @x.csv -k 4", "Before: plain neighbours"),
        {"cluster @x.csv -k 2 --method nlk", "After: nlk"},
        {"cluster @x.csv -k 4 --method smkl --tolerance 0.1", "Before: the mean kernel"},
        {"cluster @x.csv -k 1 --affinity knn", "The graph"},
        {"classify @x.csv --labels @known.txt", "`touch"}}) {
    succeed(std::string(command) + " --plot @p.svg");
    for (const char* part : {before, "Eigenvalues", "Embedding"}) {
      CHECK_MENTIONS(read("p.svg"), part);
    }
  }
}

TEST_CASE("the figure orders the graph by group") {
  const arma::mat graph{{0, 0, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 0}, {0, 1, 0, 0}};
  const detail::Plot plot = detail::cluster_plot({{"G", graph}}, Labels(std::vector{0, 1, 0, 1}),
                                                 arma::repmat(arma::eye(2, 2), 2, 1));
  CHECK_MENTIONS(plot.commands, "0 100 0 0\n100 0 0 0\n0 0 0 100\n0 0 100 0\n");
}

}  // namespace
}  // namespace gramsmith::test
