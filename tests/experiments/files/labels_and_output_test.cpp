#include <gramsmith/experiments/files/csv_output.hpp>
#include <gramsmith/experiments/files/label_file.hpp>
#include <gramsmith/experiments/files/npy.hpp>
#include <gramsmith/experiments/files/table.hpp>

#include "experiments/scratch.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

namespace fs = std::filesystem;

struct LabelFile {
  Strings labels;
  std::string notes;
};

LabelFile label_file(std::string_view bytes, std::size_t points, const char* name = "labels.txt") {
  const Scratch scratch;
  Strings notes;
  const Labels labels = detail::read_labels(scratch.write(name, bytes), points, notes);
  LabelFile file{{}, as_lines(notes)};
  for (std::size_t point = 0; point < labels.size(); ++point) {
    const auto known = labels[point];
    file.labels.push_back(known ? labels.class_names()[*known] : "(unknown)");
  }
  return file;
}

TEST_CASE("labels are the same however they were saved") {
  for (const std::string_view text :
       {"a\nb c\n?\na\n", "a\r\nb c\r\nNA\r\na", "\uFEFFa\nb c\n?\na\n", "class\na\nb c\n?\na\n",
        "# by hand\n\"a\"\n\"b c\"\n\n ? \na\n\n", "a;\nb c;\n?;\na;\n"}) {
    CAPTURE(text);
    CHECK(label_file(text, 4).labels == Strings{"a", "b c", "(unknown)", "a"});
  }
}

TEST_CASE("labels are compared as typed") {
  const LabelFile file = label_file("a\nb\n-1\n01\n1\n1\n", 6);
  CHECK(file.labels == Strings{"a", "b", "-1", "01", "1", "1"});
  CHECK(file.notes.empty());
}

TEST_CASE("labels can be a NumPy vector") {
  const auto saved = [](const arma::mat& array) {
    std::ostringstream stream;
    detail::write_npy(stream, array);
    return stream.str();
  };
  CHECK(label_file(saved(arma::vec{2, arma::datum::nan, 0}), 3, "y.npy").labels ==
        Strings{"2", "(unknown)", "0"});
  CHECK_REJECTS(label_file(saved(arma::eye(2, 2)), 4, "y.npy"), "is 2 by 2");
}

TEST_CASE("labels that were probably meant otherwise draw a note") {
  CHECK_MENTIONS(label_file("0\n-1\n1\n1\n", 4).notes, "-1 counts as a class; write ?");
  CHECK_MENTIONS(label_file("0.0\n-1.0\n1.0\n1.0\n", 4).notes, "-1.0 counts as a class");
  CHECK_MENTIONS(label_file("0\nnan\n1\n1\n", 4).notes, "nan counts as a class");
  CHECK_MENTIONS(label_file("class\n0\n1\n1\n", 4).notes, "if it is a header, a label is missing");
  CHECK_MENTIONS(label_file("cat\nCat\ncat\n", 3).notes, "'cat' and 'Cat' count as different");
  CHECK_MENTIONS(label_file("p\nq\nr\n", 3).notes, "every row has a different label");
}

TEST_CASE("a label file of the wrong shape is refused") {
  CHECK_REJECTS(label_file("a\nb\n", 3), "labels.txt: there are 2 labels for 3 points");
  CHECK_REJECTS(label_file("a\nb\na\nb\n", 3), "4 labels for 3 points");
  CHECK_REJECTS(label_file("", 3), "0 labels for 3 points");
  CHECK_REJECTS(label_file("0,a\n1,b\n", 2), "line 1 has several cells");
}

TEST_CASE("names stay text in a spreadsheet") {
  std::ostringstream stream;
  detail::write_clusters_csv(stream, {0, 1, 2, 3, 4, 5, 6},
                             {"007", "-5", "=1+1", "@home", "-inf", "a,b", "say \"x\""});
  CHECK(stream.str() ==
        "id,cluster\n007,0\n-5,1\n'=1+1,2\n'@home,3\n'-inf,4\n\"a,b\",5\n\"say \"\"x\"\"\",6\n");
}

TEST_CASE("a graph written as CSV reads back bit for bit, with its names") {
  const arma::mat graph{{1.0 / 3, 1e-310, 0}, {1e-310, 1e300, -0.1}, {0, -0.1, 2}};
  for (const Strings& names : {Strings{}, Strings{"a,b", "#2", "é 3"}, Strings{"10", "20", "5"}}) {
    std::ostringstream stream;
    detail::write_graph_csv(stream, graph, names);
    const detail::Dataset data = detail::parse_table(stream.str(), std::nullopt);
    CHECK(identical(data.values, graph));
    CHECK(data.row_names == names);
  }
}

TEST_CASE("a write that fails leaves the old file and nothing else") {
  const Scratch scratch;
  const std::string path = scratch.write("out.csv", "old");
  CHECK_THROWS_WITH(detail::write_file(path,
                                       [](std::ostream& stream) {
                                         stream << "half" << std::flush;
                                         throw std::runtime_error("stopped");
                                       }),
                    "stopped");
  CHECK_THROWS_WITH(
      detail::write_file(path, [](std::ostream& stream) { stream.setstate(std::ios::badbit); }),
      doctest::Contains("cannot write"));
  CHECK(scratch.read("out.csv") == "old");
  CHECK(scratch.file_count() == 1);
}

TEST_CASE("a write follows a link and keeps the file's permissions") {
  const Scratch scratch;
  const std::string target = scratch.write("out.csv", "old");
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(target, owner_only);
  fs::create_symlink(target, scratch.path("link.csv"));
  detail::write_file(scratch.path("link.csv"), [](std::ostream& stream) { stream << "new"; });
  CHECK(scratch.read("out.csv") == "new");
  CHECK(fs::status(target).permissions() == owner_only);
  CHECK(fs::is_symlink(scratch.path("link.csv")));
  CHECK(scratch.file_count() == 2);
}

}  // namespace
}  // namespace gramsmith::test
