#include <gramsmith/experiments/cli/fetch.hpp>
#include <gramsmith/experiments/files/binary/zip_archive.hpp>
#include <gramsmith/experiments/study_files/study_data.hpp>

#include "experiments/study/study_fixture.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE_FIXTURE(Studies, "fetch copies from a mirror, checks each file and prints the credit") {
  // The SHA-256 of "abc" is an example of its standard.
  const std::string sum = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  const auto source = [&](const std::string& name) {
    return detail::DataSource{name, name, "Its makers",
                              {},   "",   {{"part/" + name, "owner/repository/commit/", sum}}};
  };
  std::filesystem::create_directories(path("mirror/part"));
  std::filesystem::create_directories(path("mirror/owner/repository/commit"));
  put("mirror/part/flat", "abc");
  put("mirror/owner/repository/commit/deep", "abc");
  put("mirror/part/wrong", "abd");
  const auto fetch = [&](const std::vector<detail::DataSource>& sources) {
    std::ostringstream out;
    std::ostringstream err;
    const auto code = detail::fetch_sources(
        sources, {{}, path("cache"), "file://" + path("mirror/")}, {out, err});
    return Run{static_cast<int>(code), out.str(), err.str()};
  };

  const Run first = fetch({source("wrong"), source("absent"), source("flat"), source("deep")});
  CHECK(first.code == 1);
  CHECK_MENTIONS(first.err, "so it was not kept");
  CHECK_MENTIONS(first.err, "absent: cannot download file://");
  CHECK_MENTIONS(first.out, "deep: downloaded. Credit: Its makers.");
  CHECK(read("cache/part/flat") == "abc");
  CHECK(read("cache/part/deep") == "abc");
  CHECK(!std::filesystem::exists(path("cache/part/wrong")));

  std::filesystem::remove_all(path("mirror"));
  CHECK(fetch({source("flat")}).code == 0);
  put("cache/part/flat", "edited");
  CHECK_MENTIONS(fetch({source("flat")}).err, "move it away");
  CHECK(read("cache/part/flat") == "edited");

  put("yeast.data", "not yeast");
  CHECK_MENTIONS(run("fetch Yeast --data @cache --mirror file://@").err, "has the SHA-256");
  check_refused("fetch mnist --mirror file://@", "the valid names are att");
  check_refused("fetch --mirror @", "must begin with");
}

TEST_CASE_FIXTURE(Studies, "missing data gets the command that fetches it") {
  put("segment.dat", "");
  check_refused("reproduce nlk-ssl --data @ --out @out",
                "gramsmith fetch att binalpha vehicle --data");
  check_refused("reproduce nlk-ssl --data @ --out @out --datasets yale",
                "no data set called 'yale'");
  check_refused("reproduce table-9 --out @out", "nlk-toy");
  CHECK(!std::filesystem::exists(path("out")));
}

TEST_CASE_FIXTURE(Studies, "the toy example needs no data") {
  CHECK_MENTIONS(succeed("reproduce nlk-toy --out @out").out, "Negative eigenvalues");
  CHECK(names_in(trials("out"), "variant") == Strings{"Noisy", "NLK", "BBS"});
  CHECK_MENTIONS(read("out/figures/graphs-1.gp"), "'Clean'");
}

TEST_CASE_FIXTURE(Studies, "each reproduction runs on stand-ins for its data") {
  std::filesystem::create_directory(path("vehicle"));
  const std::string points = read("points.csv");
  put("yeast.data", points);
  std::istringstream lines(points.substr(points.find('\n') + 1));
  for (const char part : std::string("abcdefghi")) {
    Strings five(5);
    std::ranges::for_each(five, [&](std::string& line) { std::getline(lines, line); });
    put(detail::concat("vehicle/xa", part, ".dat"), as_lines(five));
  }
  CHECK(identical(
      detail::read_source("", detail::source_named("vehicle"), path(""), {}).views[0].data.values,
      data.features));
  const std::map<std::string, int> rows{{"nlk-clustering", 7 * 3},
                                        {"nlk-ssl", 8 * 3 * 3},
                                        {"smkl-clustering", 16 * 3},
                                        {"smkl-ssl", 16 * 3 * 3}};
  for (const auto& [name, count] : rows) {
    const Run outcome =
        succeed(detail::concat("reproduce ", name, " --quick --data @ --out @", name,
                               " --datasets ", name[0] == 'n' ? "vehicle" : "yeast"));
    CHECK_MENTIONS(outcome.err, "differs from the copy");
    CHECK(trials(name).size() == count);
    CHECK(where(trials(name), "status", "failed").empty());
  }
  CHECK_MENTIONS(read("nlk-clustering/summary.md"), "0.426 ± 0.000");
}

TEST_CASE_FIXTURE(Studies, "a face is the means of its image's blocks") {
  std::vector<std::pair<std::string, std::string>> members;
  for (int face = 0; face < 400; ++face) {
    std::string image(std::size_t{92} * 112, static_cast<char>(40 + (face % 50)));
    image[(92 * 5) + 9] += 16;
    members.emplace_back(detail::concat('s', (face / 10) + 1, '/', (face % 10) + 1, ".pgm"),
                         "P5\n92 112\n255\n" + image);
  }
  detail::write_zip(path("att_faces.zip"), members);
  const detail::DataSpec faces =
      detail::read_source("", detail::source_named("AT&T"), path(""), {});
  arma::rowvec expected(644, arma::fill::value(40 + 23));
  expected[23 + 2] += 1.0;
  CHECK(identical(faces.views[0].data.values.row(123), expected));
  CHECK(faces.truth[123] == 12);
  CHECK(faces.classes() == 40);
}

}  // namespace
}  // namespace gramsmith::test
