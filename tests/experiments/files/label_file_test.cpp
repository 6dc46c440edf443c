#include <gramsmith/experiments/files/binary/npy.hpp>

#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

struct ReadLabels {
  Strings labels;
  std::string notes;
};

ReadLabels label_file(std::string_view bytes, std::size_t points, const char* name = "labels.txt",
                      const Strings& names = {}) {
  const auto [labels, notes] = read_labels(Scratch().write(name, bytes), points, names);
  ReadLabels file{{}, as_lines(notes)};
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
  const ReadLabels file = label_file("a\nb\n-1\n01\n1\n1\n", 6);
  CHECK(file.labels == Strings{"a", "b", "-1", "01", "1", "1"});
  CHECK(file.notes == "'01' and '1' count as different classes\n");
}

TEST_CASE("labels can be a NumPy vector") {
  const auto saved = [](const arma::mat& array) {
    std::ostringstream stream;
    detail::write_npy(stream, array);
    return stream.str();
  };
  CHECK(label_file(saved(arma::vec{2, arma::datum::nan, 0}), 3, "y.npy").labels ==
        Strings{"2", "(unknown)", "0"});
  CHECK(label_file(npy("|S2", "(2,)", std::string("abc\0", 4)), 2, "y.npy").labels ==
        Strings{"ab", "c"});
  CHECK(label_file(npy(">U1", "(1,)", std::string("\0\0\0\xE9", 4)), 1, "y.npy").labels ==
        Strings{"é"});
  CHECK(label_file(saved(arma::vec{1e5, 0.5}), 2, "y.npy").labels == Strings{"100000", "0.5"});
  CHECK_REJECTS(label_file(saved(arma::vec{1e17}), 1, "y.npy"), "save them as text");
  CHECK_REJECTS(label_file(saved(arma::eye(2, 2)), 4, "y.npy"), "is 2 by 2");
}

TEST_CASE("labels that were probably meant otherwise draw a note") {
  CHECK_MENTIONS(label_file("0\n-1\n1\n1\n", 4).notes, "-1 counts as a class; write ?");
  CHECK_MENTIONS(label_file("0.0\n-1.0\n1.0\n1.0\n", 4).notes, "-1.0 counts as a class");
  CHECK_MENTIONS(label_file("0\nnull\n1\n1\n", 4).notes, "null counts as a class");
  CHECK_MENTIONS(label_file("kind\n0\n1\n1\n", 4).notes, "if it is a header, a label is missing");
  CHECK_MENTIONS(label_file("cat\nCat\ncat\n", 3).notes, "'cat' and 'Cat' count as different");
  CHECK_MENTIONS(label_file("p\nq\nr\n", 3).notes, "every row has a different label");
}

TEST_CASE("a label file of the wrong shape is refused") {
  CHECK_REJECTS(label_file("a\nb\n", 3), "labels.txt: there are 2 labels for 3 points");
  CHECK_REJECTS(label_file("a\nb\na\nb\n", 3), "4 labels for 3 points");
  CHECK_REJECTS(label_file("species\na\na\n", 3), "2 labels for 3 points below the header");
  CHECK_REJECTS(label_file("", 3), "0 labels for 3 points");
  CHECK_REJECTS(label_file("p,a\nq,b\n", 2), "line 1 has several cells");
}

TEST_CASE("labels can be given by id, in any order and for some points only") {
  for (const std::string_view text :
       {"3 a\n0 a\n1 b c\n", "label,id\na,3\na,0\nb c,1\n",
        "id,label,confidence\n0,a,1\n1,b c,1\n2,,0\n3,a,1\n", "id,label\n3,a\n0,a\n1,b c\n",
        "0\ta\r\n1\tb c\r\n2\t?\r\n3\ta\r\n",
        "My labels\n\nnode;class;\n0;a;\n1;\"b c\";\n2;;\n3;a;\n", ",0\n0,a\n1,b c\n2,\n3,a\n",
        "\"\",\"x\"\n\"1\",\"a\"\n\"2\",\"b c\"\n\"3\",NA\n\"4\",\"a\"\n"}) {
    CAPTURE(text);
    CHECK(label_file(text, 4).labels == Strings{"a", "b c", "(unknown)", "a"});
  }
  const ReadLabels named =
      label_file("Oslo,x\nNew York,y\nLima,y\n", 3, "y.csv", {"New York", "Rome", "Oslo"});
  CHECK(named.labels == Strings{"y", "(unknown)", "x"});
  CHECK_MENTIONS(named.notes, "left out: 'Lima'");
}

TEST_CASE("labels that begin with a number are no ids") {
  CHECK(label_file("1 star\n2 stars\n1 star\n2 stars\n", 4).labels.front() == "1 star");
}

TEST_CASE("a faulty pair of id and label is named by its line") {
  CHECK_REJECTS(label_file("0,a\n3,b\n", 3),
                "line 2: '3' is no point of the input, whose ids run from 0 to 2");
  CHECK_REJECTS(label_file("0,a\n1,b\n0,b\n", 3), "line 3: '0' has the label 'a' already");
  CHECK_REJECTS(label_file("0 0 1 1\n", 4), "line 1 has 4 cells");
  CHECK_REJECTS(label_file("0,a,1\n1,b,1\n", 2), "line 1 has 3 cells");
  CHECK_REJECTS(label_file("p,a\n", 2, "y.csv", {"p", "p"}),
                "several rows of the input are named 'p'");
}

TEST_CASE("NaN is no class") {
  for (const std::string_view text :
       {"a\nnan\nb\n", "a\n\"\"\nb\n", "a\n#N/A\nb\n", "0,a\n1,NaN\n2,b\n"}) {
    CAPTURE(text);
    CHECK(label_file(text, 3).labels == Strings{"a", "(unknown)", "b"});
  }
}

TEST_CASE("labels join on a numeric id, however it is spelt") {
  for (const std::string_view text :
       {"sample_id,label\n1,b\n3,a\n", "class;Sample ID\nb;1\na;3\n",
        ",sample_id,label\n0,1.0,b\n2,3.0,a\n", "1 b\n003 a\n", "label,name\nb,1\na,3\n"}) {
    CAPTURE(text);
    CHECK(label_file(text, 3, "y.csv", {"03", "2", "1"}).labels == Strings{"a", "(unknown)", "b"});
  }
}

TEST_CASE("labels that would land on the wrong points are refused") {
  const Strings names{"1", "2", "3"};
  CHECK_REJECTS(label_file("0,a\n1,b\n", 3, "y.csv", names), "its ids count from 0");
  CHECK_REJECTS(
      read_labels(Scratch().write("y.csv", "patient_id,label\n1,a\n"), 3, names, {"Patient ID"}),
      "give it to --id-column");
}

}  // namespace
}  // namespace gramsmith::test
