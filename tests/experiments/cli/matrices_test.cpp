#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/files/binary/npz.hpp>
#include <gramsmith/experiments/pipeline/input.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

/// The distances of 60 points in three groups.
struct Distances : Program {
  arma::mat all = pairwise_distances(detail::blobs(60, 3, 6.0, 1).features);

  void put_sparse(const std::string& name, const arma::mat& matrix) const {
    detail::write_npz(path(name), arma::sp_mat(matrix), {});
  }

  /// Each row keeps its `count` nearest.
  [[nodiscard]] arma::mat nearest(arma::uword count) const {
    arma::mat kept = all;
    kept.each_row([count](arma::rowvec& row) {
      row(arma::find(row > arma::sort(row).eval()[count])).zeros();
    });
    return kept;
  }

  [[nodiscard]] arma::mat graph_of(const std::string& arguments) const {
    succeed("forge " + arguments + " --method none -o @graph.npy");
    return matrix("graph.npy");
  }
};

TEST_CASE_FIXTURE(Distances, "one triangle stands for both, dense or sparse") {
  const arma::mat kernel = arma::exp(-all / 4);
  for (const auto& [whole, flags] : {std::pair{kernel, ""}, {all, " --kind distance"}}) {
    put_matrix("whole.csv", whole);
    const arma::mat expected = graph_of(std::string("@whole.csv") + flags);
    for (const arma::mat& half :
         {arma::mat(arma::trimatu(whole)), arma::mat(arma::trimatl(whole))}) {
      put_matrix("half.csv", half);
      put_sparse("half.npz", half);
      for (const std::string name : {"@half.csv", "@half.npz"}) {
        CHECK(relative_error(graph_of(name + flags), expected) < 1e-12);
        CHECK_MENTIONS(succeed("cluster -k 3 " + name + flags).err, "note: one triangle");
      }
    }
  }
  CHECK_MENTIONS(run("cluster @half.csv -k 3").err, "looks like distances");
  CHECK(succeed("cluster @half.csv -k 3 --kind features").err.find("triangle") ==
        std::string::npos);
}

TEST_CASE_FIXTURE(Distances, "sparse distances are a neighbour list") {
  put_matrix("all.csv", all);
  put_sparse("near.npz", nearest(12));
  CHECK(relative_error(graph_of("@near.npz --kind distance"),
                       graph_of("@all.csv --kind distance")) < 1e-12);
  const Run listed = succeed("cluster @near.npz -k 3 --kind distance --report @r.json");
  CHECK(listed.out == succeed("cluster @all.csv -k 3 --kind distance").out);
  CHECK(json("r.json")["warnings"].empty());
  CHECK(json("r.json")["storage"] == "sparse");
  CHECK_MENTIONS(run("cluster @near.npz -k 3").err, "say which with --kind distance");
  CHECK_MENTIONS(run("cluster @near.npz -k 3 --kind distance --method smkl").err, "of all pairs");
  put_matrix("near.csv", nearest(12));
  CHECK_MENTIONS(run("cluster @near.csv -k 3 --kind distance").err, "as a sparse matrix");
}

TEST_CASE_FIXTURE(Distances, "the similarities of each point's neighbours are no such list") {
  put_sparse("near.npz", arma::exp(-all) % (nearest(12) > 0.0));
  CHECK_MENTIONS(succeed("cluster @near.npz -k 3").err, "near.npz: similarity");
}

TEST_CASE_FIXTURE(Distances, "a full matrix saved as sparse keeps the zeros between its copies") {
  const arma::uvec repeated =
      arma::join_cols(arma::regspace<arma::uvec>(0, 59), arma::uvec{3, 3, 8});
  put_matrix("all.csv", all(repeated, repeated));
  put_sparse("all.npz", all(repeated, repeated));
  for (const std::string flags : {" --kind distance", " --kind distance --affinity gaussian"}) {
    CHECK(relative_error(graph_of("@all.npz" + flags), graph_of("@all.csv" + flags)) < 1e-12);
  }
}

TEST_CASE_FIXTURE(Distances, "edges that hold distances need no --kind, and outrank --kind edges") {
  put_matrix("all.csv", all);
  const arma::mat expected = graph_of("@all.csv --kind distance");
  for (const std::optional<DataKind> kind : {std::optional<DataKind>(), {DataKind::edges}}) {
    detail::Settings settings;
    settings.command = detail::Command::forge;
    settings.kind = kind;
    const std::deque<detail::View> views{
        {"edges", "", {.sparse_values = arma::sp_mat(all), .kind = DataKind::distance}}};
    detail::Input input;
    std::ostringstream unseen;
    detail::resolve_input(views, settings, false);
    detail::build_input(views, settings, detail::InputForm::dense_graph, {unseen, unseen}, input);
    CHECK(relative_error(input.graph.dense(), expected) < 1e-12);
  }
}

TEST_CASE_FIXTURE(Program,
                  "the flags of columns are in the report, and standard input comes once") {
  put("x.csv", "id,a,b,c,d\np,0,0,1,1\nq,1,0,2,1\nr,9,9,1,2\ns,9,8,2,2\nt,8,9,3,1\n");
  succeed("cluster --drop c,d @x.csv -k 2 --id-column id --missing fill --report @r.json");
  const nlohmann::json options = json("r.json")["options"];
  CHECK(options["drop"] == Strings{"c", "d"});
  CHECK(options["id_column"] == "id");
  CHECK(options["missing"] == "fill");
  CHECK_MENTIONS(run("cluster - - -k 2").err, "- is given twice");
  CHECK_MENTIONS(run("classify - --labels -").err, "- is given twice");
  put_matrix("w.csv", cliques(2, 3));
  CHECK_MENTIONS(run("cluster @w.csv -k 2 --missing fill").err, "applies to features only");
}

}  // namespace
}  // namespace gramsmith::test
