// Which role each column of a table gets.
#include <functional>

#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

using detail::concat;
using Cell = std::function<std::string(int)>;

constexpr int row_count = 12;

arma::mat measured() {
  return arma::join_rows(arma::regspace(row_count - 1, 0) + 0.5,
                         arma::square(arma::regspace(0, row_count - 1)) + 0.25);
}

/// The measurements below `x,y`, with one more column in front or at the end.
std::string beside(const std::string& name, const Cell& cell, bool in_front = false) {
  const auto line = [&](const std::string& extra, const std::string& rest) {
    return in_front ? concat(extra, ',', rest, '\n') : concat(rest, ',', extra, '\n');
  };
  std::string text = line(name, "x,y");
  for (int row = 0; row < row_count; ++row) {
    text += line(cell(row), concat(measured()(row, 0), ',', measured()(row, 1)));
  }
  return text;
}

Dataset read_csv(std::string_view text, const ReadOptions& options = {}) {
  return read_as("data.csv", text, options);
}

std::string counter(int row) { return std::to_string(row + 1); }
std::string scattered(int row) { return std::to_string(1000 + (row * 37 % 101)); }

TEST_CASE("ids and row counters name the rows under any usual header") {
  for (const bool in_front : {true, false}) {
    for (const std::string name :
         {"patient_id", "PassengerId", "Sample ID", "userid", "ID_REF", "UUID"}) {
      CAPTURE(name);
      const Dataset data = read_csv(beside(name, scattered, in_front));
      CHECK(identical(data.values, measured()));
      CHECK(data.row_names.at(1) == "1037");
      CHECK_MENTIONS(as_lines(data.notes), "names the rows");
    }
    for (const std::string name : {"No.", "Nr", "row", "Sr. No", "subject", "Case number"}) {
      CAPTURE(name);
      const Dataset data = read_csv(beside(name, counter, in_front));
      CHECK(identical(data.values, measured()));
      CHECK(data.row_names.back() == "12");
    }
  }
}

TEST_CASE("a measurement is not taken for an id by its name") {
  for (const std::string name : {"lipid", "acid", "price_index", "ID1", "number", "has_id"}) {
    CAPTURE(name);
    CHECK(read_csv(beside(name, scattered)).columns() == 3);
  }
  CHECK(read_csv(beside("ID_mm", [](int row) { return concat(row, ".5"); })).columns() == 3);
  CHECK(read_csv(beside("no", [](int row) { return concat(row % 3); })).columns() == 3);
}

TEST_CASE("a named id comes before the index of pandas, and other ids are left out") {
  const Dataset data = read_csv(",sample_id,store_id,x\n0,17,4,0.5\n1,9,4,1.5\n2,30,5,2\n");
  CHECK(data.row_names == Strings{"17", "9", "30"});
  CHECK(data.column_names == Strings{"x"});
  CHECK(data.other_ids == Strings{"store_id"});
}

TEST_CASE("a column that could be an id or a feature is refused, and flags settle it") {
  const std::string text = beside("t", counter, true);
  CHECK_REJECTS(read_csv(text), "column 1 (t) counts the rows");
  CHECK_REJECTS(read_csv(text), "--id-column t or --drop t");
  CHECK_REJECTS(read_csv(text.substr(text.find('\n') + 1)), "--id-column 1");
  CHECK_REJECTS(read_csv(beside("sample", scattered)), "column 3 (sample) differs in each row");
  CHECK(read_csv(text, {.id_column = "T"}).row_names.front() == "1");
  CHECK(identical(read_csv(text, {.drop = {"t"}}).values, measured()));
  CHECK(read_csv(text, {.id_column = "none"}).columns() == 3);
  CHECK(read_csv(text, {.feature_columns = {"t-y"}}).columns() == 3);
}

TEST_CASE("the distances of points on a line have no id") {
  const arma::vec places = arma::regspace(0, row_count - 1);
  arma::mat distances = arma::repmat(places, 1, row_count);
  distances = arma::abs(distances - distances.t());
  std::ostringstream text;
  REQUIRE(distances.save(text, arma::csv_ascii));
  CHECK(identical(read_csv(text.str()).values, distances));
  CHECK(read_csv("id,date,class,no\ndate,0,1,1\nclass,1,0,1\nno,1,1,0\n").columns() == 3);
}

TEST_CASE("dates and time stamps are left out") {
  for (const auto& [name, cell] : std::vector<std::pair<std::string, Cell>>{
           {"when", [](int row) { return concat(row + 1, ".01.2024"); }},
           {"when", [](int row) { return concat("2024-03-", row + 10); }},
           {"when", [](int row) { return concat("3/", row + 1, "/24 9:05"); }},
           {"when", [](int row) { return concat("2024-03-01 10:", row + 10, ":00.5+01:00"); }},
           {"when", [](int row) { return concat("2024-03-01T10:", row + 10, ":00Z"); }},
           {"when", [](int row) { return concat(20240301 + row); }},
           {"Date", [](int row) { return concat(45000 + row); }},
           {"created_at", [](int row) { return concat(1700000000 - row, "000"); }}}) {
    CAPTURE(cell(0));
    const Dataset data = read_csv(beside(name, cell));
    CHECK(identical(data.values, measured()));
    CHECK_MENTIONS(as_lines(data.notes), "holds dates or times and was left out");
    CHECK(identical(read_csv(beside(name, cell, true)).values, measured()));
  }
  CHECK(read_csv(beside("time", scattered)).columns() == 3);
  CHECK_REJECTS(read_csv(beside("z", [](int row) { return concat(1700000000 + (60 * row)); })),
                "column 3 (z) could hold time stamps or a feature; use --drop z");
  CHECK_REJECTS(read_csv(beside("visit", [](int row) { return concat(45000 + (3 * row)); })),
                "could hold time stamps");
}

TEST_CASE("a column headed as classes is no feature") {
  const std::string text = beside("Class", [](int row) { return concat(row % 2); });
  CHECK(identical(read_csv(text).values, measured()));
  CHECK(read_csv(text).true_labels.at(1) == "1");
  CHECK(read_csv(text, {.feature_columns = {"1-3"}}).columns() == 3);
  CHECK(read_csv(beside("target", scattered)).columns() == 3);
  CHECK(read_csv("x,kind\n1,a\n2,NaN\n", {"kind"}).true_labels == Strings{"a", "?"});
}

TEST_CASE("flags pick columns by name, number or range, in long tables too") {
  std::string text = "a,b,c,d,e\n";
  constexpr int rows = 20'000;
  for (int row = 0; row < rows; ++row) {
    text += "1,2,x7,4,5\n";
  }
  const auto last_row = [&](const ReadOptions& options) -> arma::mat {
    return read_csv(text, options).values.tail_rows(1);
  };
  CHECK(identical(last_row({.drop = {"B", "4"}}), arma::mat{1, 5}));
  CHECK(identical(last_row({.feature_columns = {"e", "a-b"}}), arma::mat{5, 1, 2}));
  CHECK(identical(last_row({.feature_columns = {"b", "a", "d"}}), arma::mat{2, 1, 4}));
  CHECK(identical(last_row({.label_column = "e", .drop = {"c"}, .feature_columns = {"2-last"}}),
                  arma::mat{2, 4}));
  CHECK_REJECTS(last_row({.drop = {"f"}}), "no column 'f'; its columns are a, b, c, d, e");
  CHECK_REJECTS(last_row({.label_column = "a", .id_column = "1"}), "and by another option");
  CHECK_REJECTS(last_row({.feature_columns = {"c"}}), "'x7' is not a finite number");
}

TEST_CASE("flags pick the columns of a matrix by number") {
  const ReadOptions options{.label_column = "last", .id_column = "1", .drop = {"2"}};
  const std::string market = "%%MatrixMarket matrix coordinate real general\n2 4 5\n";
  for (const Dataset& data :
       {read_as("a.npy", npy("|u1", "(2, 4)", "\7\1\2\3\6\1\4\5"), options),
        read_as("a.mtx", market + "1 1 7\n2 1 6\n1 3 2\n2 3 4\n2 4 5\n", options)}) {
    CHECK(identical(data.dense(), arma::vec{2, 4}));
    CHECK(data.row_names == Strings{"7", "6"});
    CHECK(data.true_labels.back() == "5");
  }
}

TEST_CASE("empty cells are refused with the flag that fills them, or kept as NaN") {
  const std::string text = "x,y,z\n1,,3\nNA,5,nan\n7,8,\n?,1,2\n";
  CHECK_REJECTS(read_csv(text), "the cell is empty; --missing fill");
  arma::mat values = read_csv(text, {.keep_missing = true}).values;
  CHECK(identical(values.replace(arma::datum::nan, -1),
                  {{1, -1, 3}, {-1, 5, -1}, {7, 8, -1}, {-1, 1, 2}}));
  CHECK_REJECTS(read_csv("1,2\n3,inf\n", {.keep_missing = true}), "'inf'");
}

}  // namespace
}  // namespace gramsmith::test
