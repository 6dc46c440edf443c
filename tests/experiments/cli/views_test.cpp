#include <gramsmith/experiments/data/synthetic.hpp>

#include "experiments/cli/program.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

/// Patient i is in class i mod 3. Table v sets class v apart, and cannot tell the other two.
struct Patients : Program {
  static constexpr arma::uword count = 90;
  arma::uvec all = arma::regspace<arma::uvec>(0, count - 1);

  Patients() {
    put_table("a.csv", 0, all);
    put_table("b.csv", 1, all);
  }

  void put_table(const std::string& name, arma::uword view, const arma::uvec& patients) const {
    const arma::mat noise = detail::normal_matrix(count, 2, view);
    std::string text = "patient_id,x,y,class\n";
    for (const arma::uword row : patients) {
      text += detail::concat('p', row, ',', noise(row, 0) + (row % 3 == view ? 9.0 : 0.0), ',',
                             noise(row, 1), ",c", row % 3, '\n');
    }
    put(name, text);
  }

  /// Its edges tell class 1 from the others.
  void put_network(const std::string& name) const {
    const arma::mat noise = detail::normal_matrix(count, count, 7);
    std::string text = "from,to\n";
    for (const arma::uword one : all) {
      for (arma::uword other = 0; other < one; ++other) {
        if ((one % 3 == 1) == (other % 3 == 1) && noise(one, other) > 0.5) {
          text += detail::concat('p', one, ",p", other, '\n');
        }
      }
    }
    put(name, text);
  }

  [[nodiscard]] nlohmann::json report_of(const std::string& line) const {
    succeed(line + " --label-column class --report @report.json");
    return json("report.json");
  }

  void refuses(const std::string& line, const char* cause) const {
    const Run outcome = run(line);
    CHECK(outcome.code == 2);
    CHECK_MENTIONS(outcome.err, cause);
  }
};

TEST_CASE_FIXTURE(Patients, "views are fused, and their weights are printed and reported") {
  const nlohmann::json report = report_of("cluster @a.csv @b.csv -k 3");
  CHECK(report["scores"]["accuracy"] == 1.0);
  CHECK(report["options"]["fusion"] == "joint");
  CHECK(report["views"][1]["name"] == path("b.csv"));
  CHECK_MENTIONS(succeed("cluster @a.csv @b.csv -k 3").err, "weight   points  view");
  CHECK(report_of("cluster @a.csv @b.csv -k 3 --fusion equal-weights")["views"][0]["weight"] ==
        0.5);
}

TEST_CASE_FIXTURE(Patients, "the order of a view's rows changes nothing, for any method") {
  put_table("back.csv", 1, arma::reverse(all));
  for (const std::string flags : {"", " --fusion mean", " --method smkl --max-iterations 200"}) {
    CAPTURE(flags);
    CHECK(run("cluster @a.csv @back.csv -k 3" + flags).out ==
          succeed("cluster @a.csv @b.csv -k 3" + flags).out);
  }
}

TEST_CASE_FIXTURE(Patients, "views that lack points are joined by id") {
  put_table("a.csv", 0, all.tail(75));
  put_table("b.csv", 1, all.head(75));
  put_table("c.csv", 2, all);
  const nlohmann::json report = report_of("cluster @a.csv @b.csv @c.csv -k 3 -o @out.csv");
  CHECK(report["points"] == count);
  CHECK(report["views"][0]["points"] == 75);
  CHECK(report["scores"]["accuracy"] > 0.95);
  CHECK_MENTIONS(read("out.csv"), "\np0,");
  refuses("cluster @a.csv @b.csv -k 3 --fusion mean", "has 75 of the 90 points");
  refuses("cluster @a.csv @b.csv -k 3 --method smkl", "has 75 of the 90 points");
}

TEST_CASE_FIXTURE(Patients, "ids that cannot join the views are refused") {
  put_table("twice.csv", 1, arma::join_cols(all.tail(50), all.tail(1)));
  refuses("cluster @a.csv @twice.csv -k 3", "'p89'");
  put_table("a.csv", 0, all.head(40));
  put_table("b.csv", 1, all.tail(40));
  refuses("cluster @a.csv @b.csv -k 3", "shares none");
  put("b.csv", boost::algorithm::replace_all_copy(read("a.csv"), "\np3", "\nP3"));
  refuses("cluster @a.csv @b.csv -k 3", "letter case");
  put_network("links.csv");
  put_matrix("bare.csv", detail::normal_matrix(count, 2, 0));
  refuses("cluster @bare.csv @links.csv -k 3", "no row number");
}

TEST_CASE_FIXTURE(Patients, "the true classes may stand in one table only") {
  put("b.csv", boost::algorithm::replace_first_copy(read("b.csv"), "class", "remark"));
  CHECK(report_of("cluster @b.csv @a.csv -k 3")["scores"]["accuracy"] == 1.0);
  refuses("cluster @a.csv @b.csv -k 3 --label-column stage", "no input has the column 'stage'");
}

TEST_CASE_FIXTURE(Patients, "a table and a network are fused") {
  put_network("links.csv");
  CHECK(report_of("cluster @a.csv @links.csv -k 3")["scores"]["accuracy"] > 0.95);
  CHECK(report_of(
            "cluster @links.csv @a.csv -k 3 --view-kinds edges,features")["scores"]["accuracy"] >
        0.95);
  refuses("cluster @a.csv @links.csv -k 3 --view-kinds features", "1 kind for 2 views");
  refuses("cluster @a.csv @links.csv -k 3 --save-model @model.json", "features in every view");
}

TEST_CASE_FIXTURE(Patients, "classify and predict take views") {
  put("known.csv", "id,label\np0,c0\np1,c1\np2,c2\n");
  CHECK(report_of("classify @a.csv @b.csv --labels @known.csv --save-model @model.json -o @out.csv")
            ["scores"]["accuracy"] == 1.0);
  put_table("new-a.csv", 0, {0, 4, 5});
  put_table("new-b.csv", 1, {5, 4, 7});
  const std::string rows = succeed("predict @model.json @new-a.csv @new-b.csv").out;
  for (const char* row : {"\np0,c0,", "\np4,c1,", "\np5,c2,", "\np7,c1,"}) {
    CHECK_MENTIONS(rows, row);
  }
  refuses("predict @model.json @new-a.csv", "the model is for 2");
}

TEST_CASE_FIXTURE(Patients, "pairs tell apart what a view cannot, and broken ones are listed") {
  put("pairs.csv", "a,b,kind\np0,p3,same\np0,p1,different\np3,p0,different\n");
  const nlohmann::json report = report_of("cluster @a.csv -k 2 --pairs @pairs.csv");
  CHECK(report["broken_pairs"] == nlohmann::json::parse(R"([["p0", "p3", "different"]])"));
  CHECK_MENTIONS(succeed("cluster @a.csv -k 2 --pairs @pairs.csv").err, "p0, p3, different");
  put("pairs.csv", "p0,p900,same\n");
  refuses("cluster @a.csv -k 2 --pairs @pairs.csv", "p900");
  refuses("cluster @a.csv -k 2 --pairs @pairs.csv -o @pairs.csv", "pairs.csv");
}

TEST_CASE_FIXTURE(Patients, "a resolution asks for more or fewer clusters") {
  const auto count_at = [&](const std::string& flags) {
    return report_of("cluster @a.csv @b.csv " +
                     flags)["cluster_count"]["candidates"][0]["clusters"];
  };
  CHECK(count_at("-k auto") == 3);
  CHECK(count_at("--resolution 8") > 3);
  refuses("cluster @a.csv -k 3 --resolution 2", "needs -k auto");
  refuses("cluster @a.csv --resolution 0", "above 0");
  refuses("cluster @a.csv", "-k is required");
}

}  // namespace
}  // namespace gramsmith::test
