#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/files/binary/npy.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

struct SavedModel : Program {
  SavedModel() {
    put("old.csv", "name,x,y\nann,0,0\nbob,9,90\ncy,0,10\ndi,9,80\ned,1,0\nflo,8,90\n");
    succeed("cluster @old.csv -k 2 --save-model @m.json");
  }

  void check_predict_refuses(const std::string& arguments, const char* cause) const {
    const Run refused = run("predict " + arguments);
    CHECK(refused.code == 2);
    CHECK_MENTIONS(refused.err, cause);
  }
};

TEST_CASE_FIXTURE(Program, "a model gives the old points the clusters that they had") {
  put_matrix("x.csv", detail::blobs(90, 5, 2.0, 1).features);
  for (const std::string flags : {"", "--method nlk", "--method bbs --standardize"}) {
    const Run old = succeed("cluster @x.csv -k 5 --save-model @m.json " + flags);
    CHECK(succeed("predict @m.json @x.csv").out == old.out);
  }
}

TEST_CASE_FIXTURE(SavedModel, "new points are read as users save them") {
  for (const char* text :
       {"name,x,y\ngus,8,85\nhal,1,5\n", "Name;Y;X\r\ngus;85,0;8\r\n\r\nhal;5,0;1\r\n",
        "New arrivals\nname,age,x,y\ngus,40,8,85\nhal,31,1,5\n"}) {
    put("new.csv", text);
    CHECK(succeed("predict @m.json @new.csv").out == "id,cluster\ngus,1\nhal,0\n");
  }
  for (const char* text : {"8,85\n", "x,y\n8,85\n"}) {
    put("one.csv", text);
    CHECK(succeed("predict @m.json @one.csv").out == "id,cluster\n0,1\n");
  }
  put("short.svm", "0 1:0.5\n");
  CHECK(succeed("predict @m.json @short.svm").out == "id,cluster\n0,0\n");
  put("new.csv", "x,y,kind\n8,85,far\n1,5,near\n");
  CHECK_MENTIONS(succeed("predict @m.json @new.csv --label-column kind -o @o.csv").out,
                 "accuracy    1.0000");
}

TEST_CASE_FIXTURE(Program, "LIBSVM indices mean what they meant to the model") {
  put("zero.svm", "0 0:9\n0 0:8\n0 1:9\n0 1:8\n0 2:9\n0 2:8\n");
  put("one.svm", "0 1:9\n0 1:8\n0 2:9\n0 2:8\n0 3:9\n0 3:8\n");
  succeed("cluster @zero.svm -k 3 --save-model @zero.json");
  succeed("cluster @one.svm -k 3 --save-model @one.json");
  put("new.svm", "0 1:9\n0 2:9 7:1\n");
  CHECK(clusters_in(succeed("predict @zero.json @new.svm").out) == "12");
  CHECK(clusters_in(succeed("predict @one.json @new.svm").out) == "01");
  put("new.svm", "0 0:1 1:9\n0 2:9\n");
  CHECK(clusters_in(succeed("predict @one.json @new.svm").out) == "01");
}

TEST_CASE_FIXTURE(SavedModel, "a model of classify gives labels, which stay text") {
  put("known.txt", "=near\nfar\n?\n?\n?\n?\n");
  succeed("classify @old.csv --labels @known.txt --save-model @m.json");
  put("new.csv", "x,y\n9,90\n0,10\n");
  CHECK(succeed("predict @m.json @new.csv").out == "id,label,confidence\n0,far,1\n1,'=near,1\n");
  put("known.txt", "caf\xe9\nfar\n?\n?\n?\n?\n");
  CHECK_MENTIONS(run("classify @old.csv --labels @known.txt --save-model @m.json").err, "UTF-8");
}

TEST_CASE_FIXTURE(SavedModel, "the wrong points and a damaged model each get their cause") {
  put("new.csv", "x,z\n1,2\n3,4\n");
  check_predict_refuses("@m.json @new.csv", "needs the column 'y'");
  put("new.csv", "1,2,0\n3,4,1\n");
  check_predict_refuses("@m.json @new.csv", "--label-column");
  check_predict_refuses("@old.csv @m.json", "the model comes before");
  check_predict_refuses("@m.json @old.csv -o @old.csv", "overwrite");
  for (const auto& [place, value, cause] : {std::tuple("/format", "3", "a later Gramsmith"),
                                            {"/content", "\"report\"", "no model"},
                                            {"/labels/0", "7", "class 7"},
                                            {"/labels/0", "null", "no cluster"},
                                            {"/columns", "[\"x\"]", "each of its columns"},
                                            {"/views/0/center", "[1]", "different numbers"},
                                            {"/views/0/axes/0", "[1]", "differ in length"},
                                            {"/views/0/power", "\"high\"", "damaged"}}) {
    nlohmann::json model = json("m.json");
    model[nlohmann::json::json_pointer(place)] = nlohmann::json::parse(value);
    put("damaged.json", model.dump());
    check_predict_refuses("@damaged.json @old.csv", cause);
  }
}

TEST_CASE_FIXTURE(Program, "a file laid out like the old one needs no flag") {
  put("old.csv", "key,x,batch,y\n7,0,500,0\n8,9,500,90\n9,0,0,10\n4,9,0,80\n5,1,9,0\n6,8,9,90\n");
  succeed("cluster @old.csv -k 2 --id-column key --drop batch --save-model @m.json");
  for (const char* text :
       {"key,x,batch,y\n31,8,0,85\n30,1,0,5\n", "y,batch,key,x\n85,0,31,8\n5,0,30,1\n"}) {
    put("new.csv", text);
    CHECK(succeed("predict @m.json @new.csv").out == "id,cluster\n31,1\n30,0\n");
  }
  for (const char* text : {"y,x\n85,8\n5,1\n", "8,85\n1,5\n"}) {
    put("new.csv", text);
    CHECK(succeed("predict @m.json @new.csv").out == "id,cluster\n0,1\n1,0\n");
  }
}

TEST_CASE_FIXTURE(Program, "a model fills the empty cells of new points from the old ones") {
  const auto put_array = [&](const std::string& name, const arma::mat& matrix) {
    std::ofstream file(path(name), std::ios::binary);
    detail::write_npy(file, matrix);
  };
  // The second column repeats the first, so either alone tells the group.
  const arma::vec line = arma::join_cols(arma::linspace(0, 1, 10), arma::linspace(9, 10, 30));
  put_array("old.npy", arma::join_rows(line, 100 * line));
  put_array("new.npy", {{0.5, arma::datum::nan}, {arma::datum::nan, 950}});
  succeed("cluster @old.npy -k 2 --missing fill --save-model @m.json");
  const Run filled = succeed("predict @m.json @new.npy");
  CHECK(clusters_in(filled.out) == "01");
  CHECK_MENTIONS(filled.err, "filled 2 empty cells in 2 rows");
  CHECK(run("predict @m.json @new.npy --missing refuse").code == 2);

  succeed("cluster @old.npy -k 2 --save-model @m.json");
  CHECK(run("predict @m.json @new.npy").code == 2);
  CHECK(clusters_in(succeed("predict @m.json @new.npy --missing fill").out).back() == '1');
}

TEST_CASE_FIXTURE(Program, "a model of format 1 opens") {
  // These map to the coordinates −1, 1 and 0 of three old points.
  put("new.csv", "x,y\n0,3\n10,-4\n5,0\n");
  CHECK(succeed("predict " GRAMSMITH_ROOT "/tests/fixtures/model_format_1.json @new.csv").out ==
        "id,label,confidence\n0,low,1\n1,high,1\n2,,0\n");
}

}  // namespace
}  // namespace gramsmith::test
