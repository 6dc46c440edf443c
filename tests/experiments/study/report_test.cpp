#include <boost/property_tree/xml_parser.hpp>

#include "experiments/study/study_fixture.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE_FIXTURE(Studies, "names stay text in every output") {
  const std::string bait = path("bait");
  const Strings names{"<script>alert(1)</script>&amp;",
                      "`touch bait`'.system('touch bait').'",
                      "\"; !touch bait\n!touch bait",
                      "=1+1",
                      "\\input{absent}%$^_~#} \\",
                      "[*é 名前 | @x %s%n",
                      "''"};
  std::string tables;
  for (const std::string& name : names) {
    tables +=
        detail::concat("[[methods]]\nmethod = 'nlk'\nname = ", nlohmann::json(name).dump(), '\n');
  }
  const std::string title = nlohmann::json(names[0] + names[1] + names[4]).dump();
  put_study(detail::concat("trials = 2\ncurves = true\npictures = true\ntitle = ", title,
                           "\nnotes = ", title, "\nbaseline = '=1+1'"),
            detail::concat("name = ", title, '\n', tables));
  const std::string folder = "cd " + path("") + " && ";
  REQUIRE(
      std::system((folder + "'" GRAMSMITH_PROGRAM "' study study.toml --out out >log 2>warnings")
                      .c_str()) == 0);

  CHECK(!std::filesystem::exists(bait));
  CHECK_MENTIONS(read("out/trials.csv"), ",'=1+1,");
  for (const char* page : {"out/report.html", "out/summary.md"}) {
    CHECK(read(page).find("<script") == std::string::npos);
  }
  CHECK_MENTIONS(read("out/report.html"), "&lt;script&gt;alert(1)&lt;/script&gt;&amp;amp;");
  CHECK(read("out/summary.tex").find("\\input") == std::string::npos);
  if (has_program("gnuplot")) {
    CHECK_MESSAGE(read("warnings").find("warning") == std::string::npos, read("warnings"));
    for (const std::string figure : {"accuracy", "effects", "convergence-1", "graphs-1"}) {
      const std::string stem = "out/figures/" + figure;
      boost::property_tree::ptree tree;
      CHECK_NOTHROW(read_xml(path(stem + ".svg"), tree));
      CHECK(read(stem + ".svg").find("<script>alert") == std::string::npos);
      CHECK_MENTIONS(read(stem + ".svg"), "`touch bait`’.system(’touch bait’).’");
      CHECK_MENTIONS(read(stem + ".svg"), "@x %s%n");
      CHECK(read(stem + ".pdf").starts_with("%PDF"));
      CHECK(std::system(detail::concat(folder, "gnuplot ", stem, ".gp >again.svg").c_str()) == 0);
      CHECK((read("again.svg") == read(stem + ".svg")));
    }
    CHECK(!std::filesystem::exists(bait));
  }
  if (has_program("pdflatex")) {
    CHECK_MESSAGE(
        std::system(
            (folder + "pdflatex -halt-on-error -interaction=nonstopmode out/summary.tex >log 2>&1")
                .c_str()) == 0,
        read("log"));
  }
}

TEST_CASE_FIXTURE(Studies, "without gnuplot the tables are written, with a note") {
  put_study("trials = 2\nmethods = ['none']");
  REQUIRE(std::system(("cd " + path("") +
                       " && PATH=/nowhere '" GRAMSMITH_PROGRAM
                       "' study study.toml --out out >log 2>warnings")
                          .c_str()) == 0);
  CHECK_MENTIONS(read("warnings"), "gnuplot is not installed");
  CHECK_MENTIONS(read("out/report.html"), "gnuplot is not installed");
  CHECK_MENTIONS(read("out/summary.tex"), "\\begin{tabular}");
  CHECK_MENTIONS(read("out/figures/accuracy.gp"), "plot");
  CHECK(read("out/summary.md").find(".svg") == std::string::npos);
  CHECK(trials("out").size() == 2);
}

TEST_CASE_FIXTURE(Studies, "the manifest says what was run, on what and with what") {
  put_study("trials = 2\nseed = 7\nmethods = ['nlk']");
  succeed("study @study.toml --out @out");
  const nlohmann::json manifest = json("out/manifest.json");
  REQUIRE(std::system(
              detail::concat("sha256sum ", path("points.csv"), " >", path("sum")).c_str()) == 0);
  CHECK(manifest["format"] == 2);
  CHECK(manifest["study"]["datasets"]["points"]["files"][0]["sha256"] == read("sum").substr(0, 64));
  CHECK(manifest["study"]["seed"] == 7);
  CHECK(manifest["study"]["trial_seeds"][1].dump() == trials("out")[1].at("seed"));
  CHECK(manifest["runs"][0].contains("commit"));
  CHECK_MENTIONS(manifest["runs"][0]["blas"].get<std::string>(), "OpenBLAS");
  const std::string page = read("out/report.html");
  CHECK(page.find("href") == std::string::npos);
  CHECK(page.find("src=") == page.find("src=\"data:"));
}

}  // namespace
}  // namespace gramsmith::test
