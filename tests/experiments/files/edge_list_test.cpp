#include <functional>

#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

Dataset edges(std::string_view text) {
  return read_as("graph.txt", text, {.kind = DataKind::edges});
}

TEST_CASE("an edge list gives the same graph however it was saved") {
  for (const std::string_view text : {
           "a b 0.5\nb c 2\nc c 1\n",
           "a,b,0.5\r\nb,c,2\r\nc,c,1",
           "\uFEFFa\tb\t0.5\t\nb\tc\t2\t\nc\tc\t1\t\n",
           "a;b;0,5\nb;c;2\nc;c;1\n",
           "a b 0,5\nb c 2,0\nc c 1,0\n",
           "a, b, 0.5\nb, c, 2\nc, c, 1\n",
           "a|b|0.5\nb|c|2\nc|c|1\n",
           "# Nodes: 3\n# from to weight\n  a  b  .5\n\n% more\n  b  c  2\n  c  c  1\n",
           "Friends in 2024,,\n,,\nperson,friend,strength\na,b,0.5\nb,c,2\nc,c,1\n",
           ",source,target,weight\n0,a,b,0.5\n1,b,c,2\n2,c,c,1\n",
           "\"p\" \"q\" \"w\"\n\"1\" \"a\" \"b\" 0.5\n\"2\" \"b\" \"c\" 2\n\"3\" \"c\" \"c\" 1\n",
           "Source,Target,Type,Id,Label,Weight\na,b,U,0,,0.5\nb,c,U,1,,2\nc,c,U,2,,1\n",
           "a b {'weight': 0.5}\nb c {'colour': 'red', 'weight': np.int64(2)}\nc c {}\n",
           "from to w\n1 a b 0.5\n2 b c 2\n3 c c 1\n",
           "id,user,friend,strength\n0,a,b,0.5\n1,b,c,2\n2,c,c,1\n",
           "0,1,2\na,b,0.5\nb,c,2\nc,c,1\n",
           "a b 0.5\nb a 0.5\nb c 2\nc b 2\nc c 1\n",
       }) {
    CAPTURE(text);
    const Dataset data = edges(text);
    CHECK(data.is_sparse());
    CHECK(identical(data.dense(), {{0, 0.5, 0}, {0.5, 0, 2}, {0, 2, 1}}));
    CHECK(data.row_names == Strings{"a", "b", "c"});
  }
}

TEST_CASE("nodes keep their names, and numbered ones come in ascending order") {
  const Dataset numbered = edges("left right\n10 2\n2 700\n");
  CHECK(numbered.row_names == Strings{"2", "10", "700"});
  CHECK(identical(numbered.dense(), {{0, 1, 1}, {1, 0, 0}, {1, 0, 0}}));
  CHECK(edges("Node 1,Node 2\nNode 2,Node 3\n").row_names == Strings{"Node 1", "Node 2", "Node 3"});
  CHECK(edges("New York\tLima, Peru\n#cats\tNew York\n").row_names ==
        Strings{"New York", "Lima, Peru", "#cats"});
  for (const std::string_view indexed :
       {"from to\n1 5 6\n2 6 7\n", "id,source,target\n0,5,6\n1,6,7\n", ",0,1\n0,5,6\n1,6,7\n"}) {
    CHECK(identical(edges(indexed).dense(), {{0, 1, 0}, {1, 0, 1}, {0, 1, 0}}));
  }
  CHECK(edges("u v\nv w\n").rows() == 3);
  CHECK(edges("from,to\nann,bob\n").row_names == Strings{"ann", "bob"});
}

TEST_CASE("what an edge list merges or assumes is said") {
  const Dataset data = edges("a b 1\nb a 3\nb c 1\nb c 4\n");
  CHECK(identical(data.dense(), {{0, 2, 0}, {2, 0, 5}, {0, 5, 0}}));
  CHECK_MENTIONS(as_lines(data.notes), "1 of the rows repeat an edge");
  CHECK_MENTIONS(as_lines(data.notes), "directions were dropped");
  CHECK_MENTIONS(as_lines(edges("gene,partner\na,b\nb,c\n").notes), "line 1 is read as an edge");
  CHECK_MENTIONS(as_lines(edges("1 2\n#2 3\n").notes),
                 "line 2 is read as an edge; a comment needs");
  CHECK_MENTIONS(as_lines(edges("1 2\n01 3\n").notes), "'1' and '01' count as different nodes");
}

TEST_CASE("a faulty edge is named by its line") {
  CHECK_REJECTS(edges("a b 1\nb c nan\nc d 1\n"), "line 2, column 3 (the weight): 'nan'");
  CHECK_REJECTS(edges("a b oops\nb c 1\nc d 1\n"), "line 1, column 3 (the weight): 'oops'");
  CHECK_REJECTS(edges("a b 1\nb c\nc d 1\n"), "line 2 has 2 cells, but most edges have 3");
  CHECK_REJECTS(edges("0-1\n2,3\n3,4\n"), "line 1 has 1 cells");
  CHECK_REJECTS(edges("a,b,1\n,c,1\nc,d,1\n"), "line 2, column 1: the node has no name");
  CHECK_REJECTS(edges("1 2 1 1999\n2 3 1 2001\n"), "has 4 columns");
  CHECK_REJECTS(edges("New York Boston\nBoston Austin\nAustin Lima\n"), "line 1 has 3 cells");
  CHECK_REJECTS(edges("# nothing\n"), "holds no edges");
}

TEST_CASE("an edge list is never taken as features in silence") {
  for (const std::string_view text : {"0 1\n1 2\n2 0\n2 3\n", "a,b,0.5\nb,c,1\nc,a,2\nc,d,1\n",
                                      "i,j,w\n0,1,0.5\n1,2,1\n2,0,2\n2,3,1\n"}) {
    CAPTURE(text);
    CHECK_REJECTS(read_as("data.txt", text), "--kind edges or --kind features");
    CHECK(read_as("data.EdgeList", text).kind == DataKind::edges);
  }
  CHECK_REJECTS(read_as("data.txt", "a b\n"), "--kind edges");
  CHECK(read_as("data.csv", "from,to,weight,note\n0,1,2,old\n").kind == DataKind::edges);
  CHECK_REJECTS(read_as("data.csv", "from,to,speed,load\n0,1,2,3\n"), "--kind edges");
  CHECK(read_as("data.csv", "source,target\n0,1\n").kind == DataKind::edges);
  CHECK(read_as("data.csv", "0 1\n1 2\n2 0\n2 3\n", {.kind = DataKind::features}).rows() == 4);
  CHECK(read_as("data.csv", "age,rooms\n0,1\n1,2\n2,0\n2,3\n").columns() == 2);
}

/// Twelve edges in a ring, each with the cells that `more` gives.
std::string ring(const std::string& top, const std::function<std::string(int)>& more) {
  std::string text = top;
  for (int node = 0; node < 12; ++node) {
    text += detail::concat('g', node, " g", (node + 1) % 12, ' ', more(node), '\n');
  }
  return text;
}

TEST_CASE("distances on edges are distances") {
  const Dataset data = read_as("a.csv", "from,to,Distance (km)\na,b,2\na,b,4\nb,c,0\nc,c,0\n");
  CHECK(data.kind == DataKind::distance);
  CHECK(data.sparse_values(1, 0) == 3);
  CHECK(data.sparse_values(1, 2) == std::numeric_limits<double>::min());
  CHECK(data.sparse_values.n_nonzero == 4);
  CHECK(edges("a b {'distance': 2}\n").kind == DataKind::distance);
  CHECK(read_as("a.csv", "distance,to,from,note\n2,a,b,x\n").kind == DataKind::distance);
  const auto three = [](int) { return "3"; };
  CHECK(read_as("a", ring("", three), {.kind = DataKind::distance}).sparse_values(0, 1) == 3);

  const std::string timed = ring("from to duration\n", three);
  CHECK_REJECTS(read_as("a", timed), "column 3 (duration) could hold distances or strengths");
  CHECK(read_as("a", timed, {.kind = DataKind::distance}).kind == DataKind::distance);
  CHECK(read_as("a", timed, {.weight_column = "duration"}).sparse_values(0, 1) == 3);
  CHECK(read_as("a", timed, {.weight_column = "none"}).sparse_values(0, 1) == 1);
}

TEST_CASE("times on edges are no weights") {
  const auto stamp = [](int edge) { return std::to_string(1700000000 + edge); };
  for (const std::string& text :
       {ring("", stamp), ring("from to time\n", stamp),
        ring("", [](int edge) { return detail::concat("2024-05-", edge + 10); })}) {
    CHECK(arma::accu(edges(text).sparse_values) == 24);
    CHECK_MENTIONS(as_lines(edges(text).notes), "holds dates or times and was left out");
  }
  CHECK(edges(ring("", [&](int edge) { return "5 " + stamp(edge); })).sparse_values(0, 1) == 5);
}

TEST_CASE("two columns of names with several scores are edges") {
  const auto scores = [](int) { return "0 7 400"; };
  const Dataset data = read_as("a", ring("protein1 protein2 fusion text combined_score\n", scores));
  CHECK(data.rows() == 12);
  CHECK(data.sparse_values(0, 1) == 400);
  const std::string unnamed = ring("left right a b c\n", scores);
  CHECK_REJECTS(read_as("a", unnamed), "--kind edges");
  CHECK_REJECTS(edges(unnamed), "column 3 (a) or column 4 (b) could be the weight");
  CHECK(read_as("a", unnamed, {.weight_column = "b"}).sparse_values(0, 1) == 7);
  CHECK(read_as("a.edges", unnamed, {.drop = {"a", "b"}}).sparse_values(0, 1) == 400);
  CHECK(read_as("a", "gene1,gene2,weight\nA,B,1\nC,D,2\n").rows() == 4);
  CHECK(edges("gene1 gene2\ngene3 gene4\n").rows() == 4);
}

TEST_CASE("the two sides of KONECT's bipartite graphs stay apart") {
  const Dataset data =
      read_as("out.x", "% bip positive\n% 3 2 2\n2\t1 3 99\n1\t2 4 98\n1\t1 5 97\n");
  CHECK(data.row_names == Strings{"L1", "L2", "R1", "R2"});
  CHECK(identical(data.dense().submat(0, 2, 1, 3), {{5, 4}, {3, 0}}));
  CHECK(read_as("out.x", "% sym unweighted\n% 2 3 3\n1 2\n2 3\n").rows() == 3);
}

TEST_CASE("NetworkX's nodes may be tuples") {
  for (const std::string_view text :
       {"(0, 0) (0, 1) {}\n(0, 1) ((1, 2), 3) {'weight': 2, 'a': 1}\n",
        "(0, 0),(0, 1),1\n(0, 1),((1, 2), 3),2\n"}) {
    CAPTURE(text);
    CHECK(edges(text).row_names == Strings{"(0, 0)", "(0, 1)", "((1, 2), 3)"});
    CHECK(edges(text).sparse_values(1, 2) == 2);
  }
}

}  // namespace
}  // namespace gramsmith::test
