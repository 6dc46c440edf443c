// Matrices as text that lists one triangle, and PHYLIP's distances.
#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

arma::mat four_distances() { return {{0, 1.5, 2, 3}, {1.5, 0, 4, 5}, {2, 4, 0, 6}, {3, 5, 6, 0}}; }

TEST_CASE("one triangle of a table stands for both") {
  for (const std::string_view text :
       {"0\n1.5 0\n2 4 0\n3 5 6 0\n", "0,1.5,2,3\n,0,4,5\n,,0,6\n,,,0\n",
        ";a;b;c;d\na;0;;;\nb;1,5;0;;\nc;2;4;0;\nd;3;5;6;0\n",
        "Distances\na,0\nb,1.5,0\nc,2,4,0\nd,3,5,6,0\n",
        ",a,b,c,d\na,,,,\nb,1.5,,,\nc,2,4,,\nd,3,5,6,\n",
        "a b c d\na NA 1.5 2 3\nb NA NA 4 5\nc NA NA NA 6\nd NA NA NA NA\n"}) {
    CAPTURE(text);
    const Dataset data = read_as("d.csv", text);
    CHECK(identical(data.values, four_distances()));
    CHECK(data.row_names == (text.front() == '0' ? Strings() : Strings{"a", "b", "c", "d"}));
    CHECK_MENTIONS(as_lines(data.notes), "triangle stands for both");
  }
  CHECK_REJECTS(read_as("d.csv", "1.5\n2 4\n9 5 6\n"), "seems to lack its diagonal");
  CHECK(identical(read_as("d.csv", "1.5\n2 4\n3 5 6\n", {.kind = DataKind::distance}).values,
                  four_distances()));
  CHECK_REJECTS(read_as("d.csv", "1 2\n1 2 3\n1 2 3 4\n"), "the shortest, line 1, has 2 numbers");
}

TEST_CASE("phylip: square and triangular matrices give the same distances") {
  for (const std::string_view text :
       {"    4\nMus m. 1   0 1.5 2 3\nb    1.5 0 4 5\nc    2 4 0 6\nd    3 5 6 0\n",
        "4\r\nMus m. 1 0.0 1.5\r\n 2 3\r\nb 1.5 0\r\n4.0 5\r\n\r\nc 2 4 0 6\r\nd 3 5 6 0",
        "\t4\nMus m. 1\nb\t1.5\nc\t2\t4\nd\t3\t5\t6\n",
        "4\nMus m. 1 0\nb 1.5 0\nc 2 4 0\nd 3 5 6 0\n", "4\nMus_m 1.5 2 3\nb 4 5\nc 6\nd\n"}) {
    CAPTURE(text);
    const Dataset data = read_as("outfile", text);
    CHECK(data.kind == DataKind::distance);
    CHECK(identical(data.values, four_distances()));
    CHECK(data.row_names.front().starts_with("Mus"));
    CHECK(data.row_names.back() == "d");
  }
  CHECK(read_as("a.phy", "2\n11 0 3\n12 3 0\n").row_names == Strings{"11", "12"});
}

TEST_CASE("phylip: faults are named") {
  CHECK_REJECTS(read_as("a.phy", "3\na 0 1 2\nb 1 0 3\nc 2 3\n"),
                "line 4: 'c' has 2 distances, but should have 3");
  CHECK_REJECTS(read_as("a.phy", "2\na 0 1\nb 1.5 0 3\n"), "has 3 distances");
  CHECK_REJECTS(read_as("a.phy", "3\na\nb 1\n"), "should have 3 taxa, but has 2");
  CHECK_REJECTS(read_as("a.phy", "2\na\nb 1\n2\na\nb 1\n"), "a file may hold one matrix");
  CHECK_REJECTS(read_as("a.phy", "2 4\na ACGT\nb ACGA\n"), "alignment");
  CHECK_REJECTS(read_as("a.phy", "9999999\na\nb 1\n"), "past the limit");
}

}  // namespace
}  // namespace gramsmith::test
