#include <random>

#include <gramsmith/framework/base/threads.hpp>

#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

Dataset table(std::string_view text, const std::optional<std::string>& labels = std::nullopt) {
  return read_as("table.CSV", text, {.label_column = labels});
}

arma::mat clean() { return {{1.5, -2}, {3, 4.25}, {500, 6}}; }

TEST_CASE("a table gives the same numbers however it was saved") {
  for (const std::string_view text : {
           "1.5,-2\n3,4.25\n500,6\n",
           "1.5,-2\n3,4.25\n500,6",
           "1.5,-2\r\n3,4.25\r\n500,6\r\n",
           "1.5,-2\r3,4.25\r500,6\r",
           "\uFEFF1.5,-2\n3,4.25\n500,6\n",
           "x,y\n1.5,-2\n3,4.25\n500,6\n",
           "\"x, cm\",\"y\n(cm)\"\n\"1.5\",\"-2\"\n\"3\",\"4.25\"\n\"500\",\"6\"\n",
           "Measurements\nx,y\n1.5,-2\n3,4.25\n500,6\n",
           "Measurements of 2024,\n,\nx,y\n1.5,-2\n3,4.25\n500,6\n,\n",
           "# made by hand, 2 columns\n1.5,-2\n\n% more\n3,4.25\n  \n500,6\n\n",
           "1.5\t-2\n3\t4.25\n500\t6\n",
           "1.5|-2\n3|4.25\n500|6\n",
           "x;y\n1,5;-2\n3;4,25\n500;6\n",
           "sep=;\nx;y\n1.5;-2\n3;4.25\n500;6\n",
           "\"1,5\",-2\n3,\"4,25\"\n500,6\n",
           "1,5 -2,0\n3,0 4,25\n500,0 6,0\n",
           "  1.5    -2\n    3\t 4.25 \n  500     6\n",
           "1.5, -2\n3, 4.25\n500, 6\n",
           "1.5,-2,\n3,4.25,\n500,6,\n",
           "+1.5,-2.\n3e0,.425E+01\n5e2,006\n",
       }) {
    CAPTURE(text);
    const Dataset data = table(text);
    CHECK(identical(data.values, clean()));
    CHECK(data.row_names.empty());
  }
}

TEST_CASE("row names are kept apart from the numbers") {
  for (const std::string_view text : {
           ",x,y\na,1.5,-2\nb,3,4.25\nc,500,6\n",
           "\"x\" \"y\"\n\"a\" 1.5 -2\n\"b\" 3 4.25\n\"c\" 500 6\n",
           "x\ty\na\t1.5\t-2\nb\t3\t4.25\nc\t500\t6\n",
           "name,x,y\na,1.5,-2\nb,3,4.25\nc,500,6\n",
           "x,ID,y\n1.5,a,-2\n3,b,4.25\n500,c,6\n",
           "x,y,name\n1.5,-2,a\n3,4.25,b\n500,6,c\n",
           "a,1.5,-2\nb,3,4.25\nc,500,6\n",
       }) {
    CAPTURE(text);
    const Dataset data = table(text);
    CHECK(identical(data.values, clean()));
    CHECK(data.row_names == Strings{"a", "b", "c"});
  }
  CHECK(table("id,x\n007,1\n08,2\n").row_names == Strings{"007", "08"});
  CHECK(table("index,x\n0,7\n1,9\n").row_names == Strings{"0", "1"});
  CHECK(table("node,17,4\n17,1,0\n4,0,1\n").row_names == Strings{"17", "4"});
  CHECK(table("\"7\" \"8\" \"9\"\n\"7\" 1 0 0\n\"8\" 0 1 0\n\"9\" 0 0 1\n").row_names ==
        Strings{"7", "8", "9"});
  CHECK(table("x y\n1 5 6\n2 7 8\n").row_names == Strings{"1", "2"});
}

TEST_CASE("spaces after commas or inside names do not become the separator") {
  CHECK(identical(table("1, 2, 3, 1.5\n4, 5, 6, 2.5\n").values, {{1, 2, 3, 1.5}, {4, 5, 6, 2.5}}));
  for (const std::string_view text :
       {"Sample 10\t2\t3\nSample 11\t4\t5\n", "Day 100 a,2,3\nDay 101 a,4,5\n"}) {
    CAPTURE(text);
    const Dataset data = table(text);
    CHECK(identical(data.values, {{2, 3}, {4, 5}}));
    CHECK(data.row_names.size() == 2);
  }
}

TEST_CASE("a header of numbers is told from data") {
  const arma::mat values{{0.5, 0.25}, {1.5, 2.5}, {3.5, 4}};
  CHECK(identical(table("0,1\n0.5,0.25\n1.5,2.5\n3.5,4.0\n").values, values));
  CHECK(identical(table(",0,1\n0,0.5,0.25\n1,1.5,2.5\n2,3.5,4\n").values, values));
  CHECK(identical(table(",400,410\n0,0.5,0.25\n1,1.5,2.5\n2,3.5,4\n").values, values));
  CHECK(identical(table("0,1,2\n7,8,9\n").values, arma::mat{7, 8, 9}));
  CHECK(identical(table("land,2001,2002,2003\nfr,1.5,2.5,3.5\n").values, arma::mat{1.5, 2.5, 3.5}));
  CHECK(identical(table("id,7,9\n7,1,0.5\n9,0.5,1\n").values, {{1, 0.5}, {0.5, 1}}));
  CHECK_MENTIONS(as_lines(table("0,1,2\n7,8,9\n").notes), "line 1 was taken as the header");

  CHECK(table("0,1,2\n1,0,1\n2,1,0\n").values.n_rows == 3);
  CHECK(table("0,1\n1,1\n5,0\n").values.n_rows == 3);
  CHECK(table("a,1,2,3\nb,4,5,6\n").values.n_rows == 2);
}

TEST_CASE("the label column is found by name or as the last, and kept as typed") {
  const Strings labels{"01", "1", "?"};
  for (const auto& [text, column] : std::vector<std::pair<std::string, std::string>>{
           {"x,kind,y\n1.5,01,-2\n3,1,4.25\n500,,6\n", "kind"},
           {"x,Kind,y\n1.5,01,-2\n3,1,4.25\n500,?,6\n", "kind"},
           {"0,1,kind\n1.5,-2,01\n3,4.25,1\n500,6,\n", "kind"},
           {"1.5 -2 01\n3 4.25 1\n500 6 ?\n", "last"}}) {
    CAPTURE(text);
    const Dataset data = table(text, column);
    CHECK(identical(data.values, clean()));
    CHECK(data.true_labels == labels);
  }
  CHECK_REJECTS(table("x,y\n1,2\n", "kind"), "no column 'kind'; its columns are x, y");
  CHECK_REJECTS(table("1,2\n3,4\n", "kind"), "has no header");
  CHECK_REJECTS(table("k,x,k\n1,2,3\n", "k"), "several columns named 'k'");
  CHECK_REJECTS(table("1\n2\n", "last"), "no column of numbers");
}

TEST_CASE("what a table leaves out or assumes is said") {
  const Dataset data = table("Trial\nx,y,colour,class\n1,2,red,0\n3,4,red,1\n");
  CHECK(identical(data.values, {{1, 2}, {3, 4}}));
  CHECK_MENTIONS(as_lines(data.notes), "line 1 was skipped as a title");
  CHECK_MENTIONS(as_lines(data.notes), "column 3 (colour) holds no numbers");
  CHECK_MENTIONS(as_lines(data.notes), "column 4 (class) holds the true classes");
  CHECK_MENTIONS(as_lines(table("land,1990,2000\nfr,1,2\nde,2,4\n").notes),
                 "line 1 is read as a point");
  CHECK(table(",1990,2000\nfr,1,2\nde,2,4\n").column_names == Strings{"1990", "2000"});
  CHECK_MENTIONS(as_lines(table("fat,1\n% fat,2\nage,3\n").notes),
                 "line 2 was skipped as a comment");
  CHECK_MENTIONS(as_lines(table("a,1\nb,2\nTotal,3\n").notes), "line 3 is read as a point");
}

TEST_CASE("a column of labels may be mostly empty") {
  CHECK(table("x,y,kind\n1.5,-2,\n3,4.25,b\n500,6,\n", "kind").true_labels ==
        Strings{"?", "b", "?"});
}

TEST_CASE("a long table keeps its rules to the last row") {
  constexpr int rows = 30'000;
  std::string text = "id,x,note,y\r\n";
  for (int row = 0; row < rows; ++row) {
    text += std::to_string(row).append(",0.5,,").append(std::to_string(-row)).append("\r\n");
  }
  const Dataset data = table(text + "# done\r\n\r\n\"last\r\none\",7,,8");
  CHECK(identical(data.values.col(1).head(rows), -arma::regspace(0, rows - 1)));
  CHECK(identical(data.values.tail_rows(1), arma::mat{7, 8}));
  CHECK(data.row_names.back() == "last\none");
  CHECK(data.column_names == Strings{"x", "y"});
  CHECK_REJECTS(table(text + "z,1,,oops\n"), "line 30002, column 4 (y): 'oops'");
  CHECK_REJECTS(table(text + "z,1,2,3\n"), "line 30002, column 3 (note): '2' is a number");
  CHECK_REJECTS(table(text + "z,1\n"), "line 30002 has 2 cells");
  CHECK_REJECTS(table(text + "z,\"1,5\",,3\n"), "decimal comma");
}

TEST_CASE("the rows far down a table are read as the first ones are") {
  const detail::ThreadCount threads(3);
  for (const std::string rows :
       {"a,1.5,x,-2,p\n \"b, c\" , \"3\" ,,4e1,\"q\",,\n\"d\"\"\",+1,y,.5,\n#e,1,z,2,r\n# "
        "f,1,z,2,r\n\"g\nh,1,z,2,r\n\",5,,6,s\n",
        "a;1,5;x;-2;p\nb.c;\"3,25\";;4;\n", "a\t1\t\t2\tp q\n b \t 3\ty\t4\t\n",
        " a  1\tx 2 p \n\"b c\" 3 y 4 \"q r\"\n"}) {
    CAPTURE(rows);
    const char separator = rows[rows.find('a') + 1];
    std::string text = "id,x,note,y,kind\n";
    std::ranges::replace(text, ',', separator);
    const Dataset once = table(text + rows, "kind");
    constexpr arma::uword copies = 8'000;
    for (arma::uword copy = 0; copy < copies; ++copy) {
      text += rows;
    }
    const Dataset data = table(text, "kind");
    CHECK(identical(data.values, arma::repmat(once.values, copies, 1)));
    CHECK(std::equal(once.row_names.rbegin(), once.row_names.rend(), data.row_names.rbegin()));
    CHECK(
        std::equal(once.true_labels.rbegin(), once.true_labels.rend(), data.true_labels.rbegin()));
  }
}

TEST_CASE("numbers of any length are rounded as the standard library rounds them") {
  std::mt19937_64 engine(0);
  arma::mat expected(20'000, 5);
  std::string text;
  for (arma::uword k = 0; k < expected.n_elem; ++k) {
    std::string cell = std::to_string(engine()).substr(0, 1 + (engine() % 18));
    cell.insert(1 + (engine() % cell.size()), 1, '.').insert(0, engine() % 2, '-');
    expected(k / 5, k % 5) = std::stod(cell);
    text.append(cell).push_back(k % 5 == 4 ? '\n' : ',');
  }
  CHECK(identical(table(text).values, expected));
}

TEST_CASE("a wide table with names above and beside it is read from its first rows") {
  constexpr int size = 300;
  std::string text = "node";
  for (int column = 0; column < size; ++column) {
    text.append(",").append(std::to_string(7 * column));
  }
  for (int row = 0; row < size; ++row) {
    text.append("\n").append(std::to_string(7 * row));
    for (int column = 0; column < size; ++column) {
      text += row == column ? ",1" : ",0";
    }
  }
  const Dataset data = table(text);
  CHECK(identical(data.values, arma::eye(size, size)));
  CHECK(data.row_names.back() == "2093");
}

TEST_CASE("a bad cell is named by line and column") {
  CHECK_REJECTS(table("x,y\n1,2\n\n3,\n5,6\n"), "line 4, column 2 (y): the cell is empty");
  for (const std::string cell : {"nan", "inf", "-Inf", "1e999", "NA", "?", "12%", "4o", "0x10"}) {
    CHECK_REJECTS(table("1,2\n3," + cell + "\n5,6\n"), ("line 2, column 2: '" + cell).c_str());
  }
  CHECK_REJECTS(table("oops,2\n3,4\n5,6\n"), "line 1, column 1: 'oops'");
  CHECK_REJECTS(table("NA,2\n2,1\n"), "line 1, column 1: 'NA'");
  CHECK_REJECTS(table(",0.5\n0.5,1\n"), "line 1, column 1: the cell is empty");
  CHECK_REJECTS(table("n/a,1,1\n1,0,1\n1,1,0\n"), "line 1, column 1: 'n/a'");
  CHECK_REJECTS(table("x,y\ncm,kg\n1,2\n"), "line 2, column 1 (x): 'cm'");
  CHECK_REJECTS(table("name,x,kind\nann,,a\nbob,2,b\n"), "line 2, column 2 (x): the cell is empty");
  CHECK_REJECTS(table("NA,NA\n3,4\n5,6\n"), "line 1, column 1: 'NA'");
  CHECK_REJECTS(table("x,y\n1,2\n#N/A,4\n5,6\n"), "line 3, column 1 (x)");
  CHECK_REJECTS(table("x,price\n1,$3.50\n2,$4\n"), "'$3.50'");
  CHECK_REJECTS(table("price,x\n$10,1.5\n$20,2\n"), "'$10'");
}

TEST_CASE("a table that is ambiguous or broken is refused") {
  CHECK_REJECTS(table("1,2,3\n4,5\n6,7,8\n"), "line 2 has 2 cells, but most rows have 3");
  CHECK_REJECTS(table("1,2\n3,4,5\n6,7\n"), "line 2 has 3 cells");
  CHECK_REJECTS(table("1,2,a\n3,4,\"b\n5,6,c\n"), "line 2 opens a quote that is never closed");
  CHECK_REJECTS(table("\"1,234\",5\n\"2,500\",6\n"), "decimal comma or a thousands separator");
  CHECK_REJECTS(table("1,5;2.5\n3;4\n"), "save the file with one decimal mark");
  CHECK_REJECTS(table("x\n1,25\n9,5\n"), "one column with decimal commas");
  CHECK(identical(read_as("a", "x\n1,25\n9,5\n", {.decimal_mark = ','}).values,
                  arma::vec{1.25, 9.5}));
  CHECK_REJECTS(table(""), "holds no numbers");
  CHECK_REJECTS(table("x,y\n"), "holds no numbers");
  CHECK_REJECTS(table(std::string{'1', '\0'}), "is not UTF-8");
}

TEST_CASE("true and false are numbers, to the last row") {
  std::string text = "x,ok,answer\n";
  for (int row = 0; row < 10'000; ++row) {
    text += "0.5,True,true\n1.5,\"FALSE\",maybe\n";
  }
  CHECK(identical(table(text).values, arma::repmat(arma::mat{{0.5, 1}, {1.5, 0}}, 10'000, 1)));
  CHECK(identical(table("a,b\nTrue,False\nfalse,true\n").values, arma::eye(2, 2)));
}

TEST_CASE("thousands separators are read where a cell proves them, and else refused") {
  const arma::mat values{{1234.5, 812}, {2500, 1000000}};
  for (const std::string_view text :
       {"1.234,5;812\n2.500;1.000.000\n", "1,234.5\t812\n2,500\t1,000,000\n",
        "\"1,234.5\",812\n\"2,500\",1000000\n"}) {
    CAPTURE(text);
    CHECK(identical(table(text).values, values));
    CHECK_MENTIONS(as_lines(table(text).notes), "is read as 1234.5, with a thousands separator");
  }
  const std::string_view doubtful = "a;b\n812;1.250\n1.034;999\n";
  CHECK_REJECTS(table(doubtful), "'1.250' could have a decimal point or a thousands separator");
  CHECK_REJECTS(table("1,5;2.125\n3;4\n"), "--decimal-mark");
  CHECK(read_as("a", doubtful, {.decimal_mark = ','}).values(0, 1) == 1250);
  CHECK(read_as("a", doubtful, {.decimal_mark = '.'}).values(0, 1) == 1.25);
  CHECK(table("812;1.250\n1.034;0.125\n").values(0, 1) == 1.25);
  CHECK(table("12.125;1.250\n1.034;7.000\n").values(0, 1) == 1.25);
  std::string sorted;
  for (int row = 0; row < 30'000; ++row) {
    sorted += "812;70\n";
  }
  CHECK_REJECTS(table(sorted + "1.034;70\n"), "line 30001, column 1: '1.034' could have");
}

TEST_CASE("NumPy's commented header is a header") {
  for (const std::string_view text :
       {"# x,y\n1.5,-2\n3,4.25\n500,6\n", "# made today\n# x y\n1.5 -2\n3 4.25\n500 6\n",
        "# x,y\n1.5 -2\n3 4.25\n500 6\n"}) {
    CAPTURE(text);
    CHECK(identical(table(text).values, clean()));
    CHECK(table(text).column_names == Strings{"x", "y"});
  }
  CHECK(table("# features without id\n1 2 3\n4 5 6\n").columns() == 3);
  CHECK(table("# a,b\nx,y\n1,2\n").column_names == Strings{"x", "y"});
}

TEST_CASE("in word vectors, any word names a row") {
  const Strings words{"the",  ",",   "\"",  "#",   "of", "%", "(",
                      "2004", "nan", "and", "\"a", "in", "to"};
  std::string glove;
  for (const std::string& word : words) {
    glove += word + " 0.5 -1.5\n";
  }
  for (const std::string& text : {glove, "13 2\n" + glove}) {
    CHECK(table(text).row_names == words);
    CHECK(identical(table(text).values, arma::repmat(arma::mat{0.5, -1.5}, 13, 1)));
  }
  CHECK(table("2 2\n7 0.5 1\n3 1.5 2\n").row_names == Strings{"7", "3"});
  CHECK(table("the 0.1 2\nof 0.3 1\n# 0.2 7\n% 0.2 9\nand 0.4 3\n").rows() == 5);
  CHECK(table("# 2 3\n1 2 3\n4 5 6\n").rows() == 2);
}

TEST_CASE("the columns of a square matrix go by their names") {
  CHECK(identical(table(",b,c,a\na,2,3,1\nb,4,5,2\nc,5,6,3\n").values,
                  {{1, 2, 3}, {2, 4, 5}, {3, 5, 6}}));
}

}  // namespace
}  // namespace gramsmith::test
