// ARFF and LIBSVM.
#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

Dataset arff(const std::string& rows, const ReadOptions& options = {}) {
  return read_as(
      "data.arff",
      "% A remark\n@RELATION 'my data'\n\n@ATTRIBUTE name string\n@attribute 'petal length' REAL\n"
      "@attribute colour {red, 'dark blue'}\n@Attribute\tcount\tinteger [0, 9]\n@attribute "
      "kind{a,'b, c'}\n@data\n" +
          rows,
      options);
}

TEST_CASE("arff: dense and sparse rows give the same data") {
  for (const std::string rows :
       {"p,1.5,red,0,a\n'q\\'s',0,'dark blue',2,'b, c'\nr,-3,red,4,?\n",
        "p, 1.5, red, 0, a % first\r\n\r\n\"q's\"\t0\t?\t2\t\"b, c\"\r\n% "
        "last\r\nr,-3,red,4,?,\r\n",
        "p 1.5 red 0 a\n\"q's\"  0 'dark blue' 2 'b, c'\nr -3 red 4 ?\n",
        "{0 p, 1 1.5}\n{0 \"q's\",2 'dark blue',3 2,4 'b, c'}\nr,-3,red,4,?\n"}) {
    CAPTURE(rows);
    const Dataset data = arff(rows);
    CHECK(data.is_sparse() == rows.starts_with('{'));
    CHECK(identical(data.dense(), {{1.5, 0}, {0, 2}, {-3, 4}}));
    CHECK(data.row_names == Strings{"p", "q's", "r"});
    CHECK(data.column_names == Strings{"petal length", "count"});
    CHECK(data.true_labels == Strings{"a", "b, c", "?"});
    CHECK_MENTIONS(as_lines(data.notes), "column 3 (colour) holds no numbers and was left out");
  }
  CHECK(arff("p,1,red,0,a\n", {"Colour"}).true_labels == Strings{"red"});
}

TEST_CASE("arff: faults are named") {
  CHECK_REJECTS(arff("p,?,red,0,a\n"), "line 10, column 2 (petal length): '?'");
  CHECK_REJECTS(arff("p,1,red,0\n"), "line 10 has 4 values for 5 attributes");
  CHECK_REJECTS(arff("p,1,red,0,a,{2}\n"), "line 10 has 6 values");
  CHECK_REJECTS(arff("'p,1,red,0,a\n"), "never closed");
  CHECK_REJECTS(arff("{5 1}\n"), "indices must rise, from 0 to 4");
  CHECK_REJECTS(arff("{1 1\n"), "line 10");
  CHECK_REJECTS(arff("p,1,green,0,a\n"), "column 3 (colour): 'green' is not among the values");
  CHECK_REJECTS(arff("{4 c}\n"), "column 5 (kind): 'c' is not among the values");
  CHECK_REJECTS(arff(""), "empty");
  CHECK_REJECTS(read_as("a.arff", "@attribute bag relational\n@data\n"), "type 'relational'");
  CHECK_REJECTS(read_as("a.arff", "1,2\n"), "is no ARFF file");
}

TEST_CASE("libsvm: rows stay sparse, with indices from 1 or from 0") {
  for (const std::string_view text :
       {"+1 1:0.5 3:2\n-1\n-1 2:-4\n", "# by a tool\n+1 qid:1 0:0.5 2:2 # p\r\n\n-1 \r\n-1\t1:-4",
        "+1 3:2 1:5e-1\n-1 2:0\n-1 2:-4\n"}) {
    CAPTURE(text);
    const Dataset data = read_as("a1a", text);
    CHECK(data.is_sparse());
    CHECK(data.kind == DataKind::features);
    CHECK(identical(data.dense(), {{0.5, 0, 2}, {0, 0, 0}, {0, -4, 0}}));
    CHECK(data.true_labels == Strings{"+1", "-1", "-1"});
  }
}

TEST_CASE("libsvm: faults are named") {
  CHECK_REJECTS(read_as("a.svm", "1 1:1\n1 2:nan\n"), "line 2: 'nan'");
  CHECK_REJECTS(read_as("a.svm", "1 1:1 7\n"), "line 1: '7' is not of the form index:value");
  CHECK_REJECTS(read_as("a.svm", "1 2:1 2:3\n"), "line 1 has the index 2 twice");
  CHECK_REJECTS(read_as("a.svm", "Title\n1 2:1\n"), "if it is a title");
  CHECK_REJECTS(read_as("a.svm", "1 99999999999:1\n"), "past the limit");
  CHECK_REJECTS(read_as("a.svm", ""), "holds no index:value pairs");
}

TEST_CASE("arff: attributes get roles as columns do") {
  const std::string head =
      "@attribute patient_id numeric\n@attribute ok {TRUE,FALSE}\n@attribute x real\n@data\n";
  for (const std::string rows : {"7,TRUE,2\n9,FALSE,3\n", "{0 7,2 2}\n{0 9,1 FALSE,2 3}\n"}) {
    const Dataset data = read_as("a.arff", head + rows);
    CHECK(data.row_names == Strings{"7", "9"});
    CHECK(identical(data.dense(), {{1, 2}, {0, 3}}));
  }
  CHECK(arff("p,1,red,0,a\n", {.drop = {"count"}}).columns() == 1);
  CHECK(arff("p,?,red,0,a\n", {.keep_missing = true}).values.has_nan());
}

TEST_CASE("libsvm: labels are numbers") {
  CHECK(read_as("a.svm", "+1 1:1\n1 1:2\n-1 1:3\n1.0 1:4\n").true_labels ==
        Strings{"+1", "+1", "-1", "+1"});
}

TEST_CASE("libsvm: the precomputed form is a kernel, with its rows in any order") {
  const std::string_view text = "5 0:2 1:0.5 2:3\n6 0:1 1:2 2:0.5\n";
  const Dataset data = read_as("a.svm", text);
  CHECK(data.kind == DataKind::similarity);
  CHECK(identical(data.values, {{3, 0.5}, {0.5, 2}}));
  CHECK(read_as("a.svm", text, {.kind = DataKind::features}).columns() == 3);
}

}  // namespace
}  // namespace gramsmith::test
