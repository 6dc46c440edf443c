#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

/// A folder that already holds a good input and the outputs of an earlier run.
struct SecondRun : Program {
  SecondRun() {
    put_matrix("w.csv", cliques(2, 2) + 0.1);
    put("x.csv", "1,2\n3,4\n5,7\n");
    for (const char* name : {"out.csv", "h.csv", "r.json"}) {
      put(name, "old");
    }
  }

  void check_refused(const std::string& line, const char* cause) const {
    CAPTURE(line);
    const std::ptrdiff_t files = file_count();
    const Run refused = run(line);
    CHECK(refused.code == 2);
    CHECK_MENTIONS(refused.err, cause);
    CHECK(refused.out.empty());
    CHECK(read("out.csv") + read("h.csv") + read("r.json") == "oldoldold");
    CHECK(file_count() == files);
  }

  void check_both_refuse(const std::string& arguments, const char* cause) const {
    const std::string rest = arguments + " -o @out.csv --history @h.csv --report @r.json";
    check_refused("forge " + rest, cause);
    check_refused("cluster -k 2 " + rest, cause);
  }
};

TEST_CASE_FIXTURE(SecondRun, "bad files are refused, and earlier results stay") {
  put("nan.csv", "1,0\n0,NaN\n");
  put("word.csv", "x,y\n1,2\n3,four\n5,6\n");
  put("short.txt", "a\nb\nb\n");
  check_both_refuse("@x.csv --kind similarity", "must be square, but has 3 rows and 2 columns");
  check_both_refuse("@x.csv --kind distance", "must be square");
  check_both_refuse("@w.csv --kind distance", "a distance matrix has a zero diagonal");
  check_both_refuse("@nan.csv", "nan.csv: line 2, column 2: 'NaN' is not a finite number");
  check_both_refuse("@word.csv", "word.csv: line 3, column 2 (y): 'four'");
  check_both_refuse("@absent.csv", "absent.csv: cannot be read");
  check_both_refuse("@w.csv --method nlk-semi --labels @short.txt", "3 labels for 4 points");
  check_refused("cluster @w.csv -k 2 -o @out.csv --truth @short.txt", "3 labels for 4 points");
}

TEST_CASE_FIXTURE(SecondRun, "values out of range are refused") {
  check_both_refuse("@w.csv --trace-norm -1", "--trace-norm: the radius must be");
  check_both_refuse("@w.csv --trace-norm nan", "--trace-norm: the radius must be");
  check_both_refuse("@w.csv --trace-fraction -0.5", "--trace-fraction: the radius must be");
  check_both_refuse("@w.csv --tolerance 0", "tolerance must be a positive number");
  check_both_refuse("@w.csv --time-limit -1", "time limit must be zero or more");
  check_both_refuse("@w.csv --max-iterations -5",
                    "--max-iterations must be a whole number of 1 or more, but is '-5'");
  check_both_refuse("@x.csv --neighbors 0", "a whole number of 1 or more, but is '0'");
  check_both_refuse("@x.csv --affinity gaussian --bandwidth 0", "bandwidth must be a positive");
  check_both_refuse("@w.csv --method best", "--method must be one of nlk, nlk-semi, ");
  check_refused("cluster @w.csv -k 5 -o @out.csv", "but is 5");
  check_refused("cluster @w.csv -k 2.5 -o @out.csv", "or auto, but is '2.5'");
  check_refused("demo --noise -1 -o @figure.png", "--noise must be between");
}

TEST_CASE_FIXTURE(SecondRun, "a flag that would change nothing is refused") {
  check_both_refuse("@w.csv --method bbs --trace-norm 2", "has no radius");
  check_both_refuse("@w.csv --trace-norm 2 --trace-fraction 0.5", "excludes");
  check_both_refuse("@w.csv --method nlk-semi", "needs --labels");
  check_both_refuse("@w.csv --labels @x.csv", "uses no --labels");
  check_both_refuse("@w.csv --neighbors 2", "taken as a similarity");
  check_both_refuse("@w.csv --standardize", "features only");
  check_both_refuse("@x.csv --bandwidth 1", "needs --affinity gaussian");
  check_both_refuse("@x.csv --affinity gaussian --neighbors 2", "needs --affinity knn");
}

TEST_CASE_FIXTURE(SecondRun, "a bad destination is refused") {
  check_refused("forge @w.csv -o @g.xlsx",
                "must end in .npy, .npz, .mtx, .mat, .csv, .edges or .edgelist");
  check_refused("cluster @w.csv -k 2 -o @g.npy", "must end in .csv");
  check_refused("demo -o @figure.gif", "must end in .png, .svg or .pdf");
  check_refused("forge @w.csv -o @out.csv --report @absent/r.json", "cannot write");
  check_refused("forge @w.csv -o @./w.csv", "would overwrite another file");
  check_refused("forge @w.csv -o @out.csv --history @out.csv", "would overwrite another file");
  std::filesystem::create_directory(path("folder.csv"));
  check_refused("forge @w.csv -o @folder.csv", "not a regular file");
}

// An unset variable in a script must not turn the true classes into a feature, or lose the graph.
TEST_CASE_FIXTURE(SecondRun, "an empty text is a value, and not an absent flag") {
  for (const std::string line :
       {"cluster @w.csv -k 2 --label-column ''", "cluster @w.csv -k 2 --truth ''",
        "forge @w.csv -o ''", "classify @w.csv --labels ''"}) {
    CAPTURE(line);
    CHECK(run(line).code == 2);
  }
}

TEST_CASE_FIXTURE(SecondRun, "a missing option is blamed on the method or the set that needs it") {
  const std::string forge = "forge @w.csv -o @out.csv ";
  check_refused(forge + "--method nlk-semi --constraints zero-diagonal", "nlk-semi needs --labels");
  check_refused(forge + "--method nlk --constraints label-zero", "label-zero needs --labels");
  check_refused(forge + "--method peng-wei --constraints zero-diagonal", "peng-wei needs -k");
}

TEST_CASE_FIXTURE(SecondRun, "bad usage says what is missing") {
  check_refused("", "Learn a better graph");
  check_refused("smelt", "smelt");
  check_refused("forge @w.csv", "--output is required");
  check_refused("cluster @w.csv", "-k is required");
  check_both_refuse("@w.csv --tolerence 1", "--tolerence");
}

}  // namespace
}  // namespace gramsmith::test
