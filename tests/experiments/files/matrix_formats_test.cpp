#include <gramsmith/experiments/files/binary/npy.hpp>

#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

using namespace std::string_literals;

arma::mat parse_npy(std::string_view bytes) { return detail::NpyArray(bytes).matrix(); }

arma::mat mtx(const std::string& rest) {
  return read_as("a.mtx", "%%MatrixMarket matrix " + rest).dense();
}

TEST_CASE("npy: every type is read in either byte order") {
  struct Case {
    std::string type;
    std::string big_endian;
    double value;
  };
  for (const auto& [type, bytes, value] :
       std::vector<Case>{{"f8", "\xC0\x04\0\0\0\0\0\0"s, -2.5},
                         {"f4", "\x3F\xC0\0\0"s, 1.5},
                         {"f2", "\xC1\x00"s, -2.5},
                         {"f2", "\x00\x01"s, 0x1p-24},
                         {"b1", "\x01", 1},
                         {"i1", "\xFE", -2},
                         {"u1", "\xFE", 254},
                         {"i2", "\xFF\xFE", -2},
                         {"u2", "\xFF\xFE", 65534},
                         {"i4", "\xFF\xFF\xFF\xFE", -2},
                         {"u4", "\x80\0\0\x01"s, 2147483649.0},
                         {"i8", "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFE", -2},
                         {"u8", "\x80\0\0\0\0\0\0\0"s, 0x1p63}}) {
    CAPTURE(type);
    CHECK(parse_npy(npy('>' + type, "(1, 1)", bytes))[0] == value);
    CHECK(parse_npy(npy('<' + type, "(1, 1)", {bytes.rbegin(), bytes.rend()}))[0] == value);
  }
}

TEST_CASE("npy: C order, Fortran order, vectors and later versions") {
  const std::string data = "\1\2\3\4\5\6";
  CHECK(identical(parse_npy(npy("|u1", "(2, 3)", data)), {{1, 2, 3}, {4, 5, 6}}));
  CHECK(identical(parse_npy(npy("|u1", "(2, 3)", data, "True")), {{1, 3, 5}, {2, 4, 6}}));
  CHECK(identical(parse_npy(npy("|u1", "(6,)", data)), arma::regspace(1, 6)));
  CHECK(identical(parse_npy(npy("|u1", "(2, 3)", data, "False", 2)), {{1, 2, 3}, {4, 5, 6}}));
}

TEST_CASE("npy: a file cut at any byte is refused") {
  const std::string whole = npy("<i2", "(2, 2)", "\1\0\2\0\3\0\4\0"s);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    CHECK_REJECTS(parse_npy(whole.substr(0, size)), size < 12 ? "not a NumPy" : "cut short");
  }
}

TEST_CASE("npy: what is no real matrix is refused by name") {
  CHECK_REJECTS(parse_npy(npy("<c16", "(1, 1)", std::string(16, '\0'))), "type '<c16'");
  CHECK_REJECTS(parse_npy(npy("|O", "(1,)", "pickle")), "type '|O'");
  CHECK_REJECTS(parse_npy(npy("|u1", "(1, 1, 1)", "\1")), "three dimensions");
  CHECK_REJECTS(parse_npy(npy("|u1", "(0, 3)", "")), "empty");
  CHECK_REJECTS(parse_npy(npy("<f8", "(4294967296, 4294967296)", "")), "past the limit");
}

TEST_CASE("npy: a written file has NumPy's layout and keeps every bit") {
  const arma::mat matrix{{0.1, -1e-310, 3}, {1e308, 5, 1.0 / 3}};
  std::ostringstream stream;
  detail::write_npy(stream, matrix);
  const std::string bytes = stream.str();
  CHECK(bytes.starts_with("\x93NUMPY\1\0\x76\0{"s));
  CHECK_MENTIONS(bytes.substr(10, 118), "f8', 'fortran_order': True, 'shape': (2, 3), }");
  CHECK(bytes[127] == '\n');
  CHECK(bytes.size() == 128 + 6 * sizeof(double));
  CHECK(identical(parse_npy(bytes), matrix));
}

TEST_CASE("mtx: coordinates and arrays, general and symmetric") {
  CHECK(identical(mtx("coordinate real general\n% note\n\n2 3 3\n1 3 2.5\n 2\t1  -1\n1 3 1\n"),
                  {{0, 0, 3.5}, {-1, 0, 0}}));
  CHECK(identical(mtx("coordinate integer symmetric\r\n2 2 2\r\n1 1 4\r\n2 1 7\r\n"),
                  {{4, 7}, {7, 0}}));
  CHECK(identical(mtx("Coordinate Pattern Symmetric\n2 2 1\n1 2\n"), {{0, 1}, {1, 0}}));
  CHECK(identical(mtx("array real general\n2 2\n1\n2\n3\n4\n"), {{1, 3}, {2, 4}}));
  CHECK(identical(mtx("array real symmetric\n2 2\n1\n2\n3\n"), {{1, 2}, {2, 3}}));
}

TEST_CASE("mtx: coordinates stay sparse, under any file name") {
  const Dataset data =
      read_as("graph.txt",
              "%%MatrixMarket matrix coordinate real symmetric\n900000 900000 1\n900000 1 2\n");
  CHECK(data.values.is_empty());
  CHECK(data.sparse_values.n_nonzero == 2);
  CHECK(data.sparse_values(0, 899'999) == 2.0);
  CHECK_REJECTS(data.dense(), "past the limit");
}

TEST_CASE("mtx: faults are named") {
  CHECK_REJECTS(read_as("a.mtx", "2 2 1\n1 1 1\n"), "does not begin with");
  CHECK_REJECTS(mtx("coordinate complex hermitian\n1 1 0\n"), "complex hermitian");
  CHECK_REJECTS(mtx("coordinate real general\n"), "no line with the matrix's size");
  CHECK_REJECTS(mtx("coordinate real general\n2 2 2\n1 1 1\n"), "should have 2 entries, but has 1");
  CHECK_REJECTS(mtx("coordinate real general\n2 2 1\n0 1 1\n"), "indices start at 1");
  CHECK_REJECTS(mtx("coordinate real general\n2 2 1\n1 3 1\n"), "line 3: entry (1, 3)");
  CHECK_REJECTS(mtx("coordinate real general\n2 2 1\n1 1\n"), "line 3 has 2 values");
  CHECK_REJECTS(mtx("coordinate real general\n2 2 1\n1 1 nan\n"), "line 3: 'nan'");
  CHECK_REJECTS(mtx("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n"), "both triangles");
  CHECK_REJECTS(mtx("coordinate real symmetric\n2 3 0\n"), "marked symmetric, but is 2 by 3");
  CHECK_REJECTS(mtx("coordinate real general\n90000000 90000000 0\n"), "past the limit");
  CHECK_REJECTS(mtx("coordinate real general\n9 9 900000000000000\n"), "needs about 7.2e+07 GB");
  CHECK_REJECTS(mtx("array real general\n900000 900000\n"), "would take 6.48e+03 GB");
}

TEST_CASE("the extension picks the format in any case, and messages name the file") {
  const Scratch scratch;
  const std::string array = scratch.write("a.NPY", npy("|u1", "(2, 2)", "\1\2\3\4"));
  const std::string market = "%%MatrixMarket matrix array real general\n2 2\n1\n3\n2\n4\n";
  for (const std::string& path :
       {array, scratch.write("a.Mtx", market), scratch.write("a.data", "1 2\n3 4\n")}) {
    CHECK(identical(read_dataset(path).values, {{1, 2}, {3, 4}}));
    const Dataset labelled = read_dataset(path, {"last"});
    CHECK(identical(labelled.values, arma::vec{1, 3}));
    CHECK(labelled.true_labels == Strings{"2", "4"});
  }
  CHECK_REJECTS(read_dataset(array, {"class"}), "a.NPY: has no header");
  CHECK_REJECTS(read_dataset(scratch.write("b.npy", npy(">f4", "(1,)", "\x7F\xC0\0\0"s))),
                "b.npy: the matrix must be finite, but row 1, column 1");
  CHECK_REJECTS(read_dataset(scratch.path("absent.csv")), "absent.csv: cannot be read");
  CHECK_REJECTS(read_dataset(scratch.path(".")), "is a folder");
}

TEST_CASE("npy: kernels are stacked along the first axis or the last") {
  const std::string data = "\1\2\3\4\5\6\7\10\11\12\13\14";
  const auto last_of = [&](const std::string& shape, const std::string& fortran) {
    const detail::Datasets kernels =
        detail::NpyArray(npy("|u1", shape, data, fortran)).matrices(DataKind::kernels);
    CHECK(kernels.size() == 3);
    return kernels.back().values;
  };
  CHECK(identical(last_of("(3, 2, 2)", "False"), {{9, 10}, {11, 12}}));
  CHECK(identical(last_of("(2, 2, 3)", "False"), {{3, 6}, {9, 12}}));
  CHECK(identical(last_of("(2, 2, 3)", "True"), {{9, 11}, {10, 12}}));
  CHECK_REJECTS(last_of("(2, 3, 2)", "False"), "must hold square kernels");
}

TEST_CASE("mtx: the banner may have one percent sign, and say hermitian of real numbers") {
  for (const std::string banner : {"%MatrixMarket matrix coordinate real symmetric",
                                   "%%MatrixMarket matrix coordinate real hermitian"}) {
    CHECK(identical(read_as("a", banner + "\n2 2 1\n2 1 3\n").dense(), {{0, 3}, {3, 0}}));
  }
}

}  // namespace
}  // namespace gramsmith::test
