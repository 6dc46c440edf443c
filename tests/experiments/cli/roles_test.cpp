// The roles of columns, from the flags to the answer.
#include <cmath>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

using detail::concat;

/// Thirty points of three groups in turn, with ids that do not follow the rows.
struct Survey : Program {
  static int id_of(int row) { return 1 + (row * 7 % 30); }

  Survey() {
    std::string clean = "x,y\n";
    std::string full = "sample_id,x,day,y,batch\n";
    for (int row = 0; row < 30; ++row) {
      const double x = (10 * (row % 3)) + std::sin(row);
      const double y = (-10 * (row % 3)) + std::cos(2 * row);
      clean += concat(x, ',', y, '\n');
      full += concat(id_of(row), ',', x, ',', row + 1, ".3.2024,", y, ',', row / 8, '\n');
    }
    put("clean.csv", clean);
    put("full.csv", full);
  }
};

TEST_CASE_FIXTURE(Survey, "ids, dates and dropped columns do not reach the graph") {
  succeed("forge @clean.csv --method none -o @clean.npy");
  for (const std::string flags :
       {"--drop batch", "--feature-columns x,y", "--id-column none --drop 1,last"}) {
    CAPTURE(flags);
    succeed("forge @full.csv --method none -o @full.npy " + flags);
    CHECK(identical(matrix("full.npy"), matrix("clean.npy")));
  }
}

TEST_CASE_FIXTURE(Survey, "labels follow a numeric id") {
  put("known.csv",
      concat("sample_id,label\n", id_of(4), ",b\n", id_of(9), ",a\n", id_of(2), ",c\n"));
  const std::string rows = succeed("classify @full.csv --drop batch --labels @known.csv").out;
  for (int row = 0; row < 30; ++row) {
    CHECK_MENTIONS(rows, concat('\n', id_of(row), ',', "abc"[row % 3], ',').c_str());
  }
  CHECK_MENTIONS(run("classify @full.csv --drop sample_id --labels @known.csv").err,
                 "give it to --id-column");
  put("known.csv", "sample_id,label\n1,a\n2,a\n");
  const std::string refusal = run("classify @full.csv --labels @known.csv").err;
  CHECK_MENTIONS(refusal, "every known label is 'a', but classify needs two classes");
  CHECK_MENTIONS(refusal, "listed by their sample_id");
}

TEST_CASE_FIXTURE(Survey, "a model finds its columns in a new file") {
  const std::string old = succeed("cluster @full.csv -k 3 --drop batch --save-model @m.json").out;
  CHECK(succeed("predict @m.json @full.csv").out == old);
  CHECK(clusters_in(succeed("predict @m.json @clean.csv").out) == clusters_in(old));
}

TEST_CASE_FIXTURE(Survey, "empty cells are filled on request, and counted") {
  put("holed.csv", read("clean.csv") + "20,\n,0\n");
  CHECK_MENTIONS(run("cluster @holed.csv -k 3").err, "--missing fill");
  const Run filled = succeed("cluster @holed.csv -k 3 --missing fill");
  CHECK(clusters_in(filled.out).ends_with("01220"));
  CHECK_MENTIONS(filled.err, "2 empty cells");
}

TEST_CASE_FIXTURE(Program, "the decimal mark can be given") {
  put("w.csv", "1.000;250\n250;1.000\n");
  CHECK_MENTIONS(run("forge @w.csv --method none -o @g.npy").err, "--decimal-mark comma");
  succeed("forge @w.csv --method none -o @g.npy --decimal-mark comma");
  CHECK(identical(matrix("g.npy"), {{1000, 250}, {250, 1000}}));
}

}  // namespace
}  // namespace gramsmith::test
