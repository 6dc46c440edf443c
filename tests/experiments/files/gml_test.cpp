#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

Dataset gml(const std::string& edges, const ReadOptions& options = {}) {
  return read_as(
      "graph.txt",
      "Creator \"a [test]\"\n# remark\ngraph\n[\n  directed 1\n"
      "  node [ id 7 label \"Z&#252;rich &amp; co\" value 1 graphics [ x 1 y [ z 2 ] ] ]\n"
      "  node [\n    id 3\n    label \"b\"\n    value 0\n  ]\n  node [id 5 label \"c\"]\n" +
          edges + "]\n",
      options);
}

TEST_CASE("gml: nodes keep their order and labels, with or without edges") {
  const Dataset data = gml("edge [ source 3 target 7 ]\n", {.label_column = "value"});
  CHECK(data.kind == DataKind::edges);
  CHECK(data.row_names == Strings{"Zürich & co", "b", "c"});
  CHECK(data.true_labels == Strings{"1", "0", "?"});
  CHECK(identical(data.dense(), {{0, 1, 0}, {1, 0, 0}, {0, 0, 0}}));
  CHECK(gml("", {.id_column = "id"}).row_names == Strings{"7", "3", "5"});
  CHECK(read_as("a.gml", "graph[node[id 1 label \"a\"]node[id 2 label \"a\"]]").row_names ==
        Strings{"1", "2"});
}

TEST_CASE("gml: the attributes of edges get roles as columns do") {
  const auto with = [](const std::string& attributes, const ReadOptions& options = {}) {
    return gml("edge [ source 7 target 3 " + attributes + " ] edge [ target 5 source 3 ]\n",
               options);
  };
  const arma::mat weighted{{0, 2.5, 0}, {2.5, 0, 1}, {0, 1, 0}};
  CHECK(identical(with("weight 2.5 year 1999").dense(), weighted));
  CHECK(identical(with("id 4 key 0 label \"9\" value 25E-1 type \"x\"").dense(), weighted));
  CHECK(identical(with("a 9 b 2.5", {.weight_column = "b"}).dense(), weighted));
  CHECK_REJECTS(with("a 9 b 2.5"), "--weight-column");
  CHECK(gml("edge [ source 7 target 3 distance 2 ]").kind == DataKind::distance);
}

TEST_CASE("gml: faults are named") {
  CHECK_REJECTS(gml("edge [ source 7 target 8 ]"),
                "line 13: the edge's target '8' is no node's id");
  CHECK_REJECTS(gml("node [ id 7 ]"), "no id of its own");
  CHECK_REJECTS(gml("edge [ source 7 target 3 weight NAN ]"), "'NAN' is not a finite number");
  CHECK_REJECTS(gml("edge [ source ]"), "'source' is not a key with a value");
  CHECK_REJECTS(gml("edge [ "), "cut short");
  CHECK_REJECTS(gml("name \"x"), "never closed");
  CHECK_REJECTS(gml("] graph ["), "second graph");
  CHECK_REJECTS(read_as("a.gml", ""), "is no GML graph");
}

}  // namespace
}  // namespace gramsmith::test
