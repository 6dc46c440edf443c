// From bytes to text: gzip, standard input, and formats that we only name.
#include <cstdio>
#include <unistd.h>
#include <zlib.h>

#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

using namespace std::string_literals;

std::string gzipped(std::string_view text, int copies = 1) {
  const Scratch scratch;
  gzFile file = gzopen(scratch.path("a").c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  const std::string member = scratch.read("a");
  std::string members;
  for (int copy = 0; copy < copies; ++copy) {
    members += member;
  }
  return members;
}

TEST_CASE("any text format may be gzipped") {
  CHECK(identical(read_as("a.csv.gz", gzipped("1.5,2\n", 2)).values, {{1.5, 2}, {1.5, 2}}));
  CHECK(read_as("a.EDGES.GZ", gzipped("a b\n")).kind == DataKind::edges);
  CHECK(read_as("a", gzipped("1 1:2\n")).is_sparse());
  CHECK(read_labels(Scratch().write("y.gz", gzipped("a\nb\n")), 2).labels.class_names() ==
        Strings{"a", "b"});
}

TEST_CASE("a gzip file that is damaged or unpacks past the limit is refused") {
  std::string bytes = gzipped("1,2\n3,4\n");
  CHECK_REJECTS(read_as("a.gz", bytes.substr(0, bytes.size() - 3)), "cut short");
  bytes[bytes.size() - 6] ^= 1;
  CHECK_REJECTS(read_as("a.gz", bytes), "damaged");
  CHECK_REJECTS(read_as("a.gz", gzipped("#" + std::string(1'000'000, 'x') + '\n', 5000)),
                "past the limit for gzip");
}

TEST_CASE("a dash is standard input") {
  const Scratch scratch;
  const int saved = dup(STDIN_FILENO);
  for (const std::string& bytes : {"x,y\n1,2\n"s, gzipped("x,y\n1,2\n")}) {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    REQUIRE(write(ends[1], bytes.data(), bytes.size()) == std::ssize(bytes));
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    CHECK(identical(read_dataset("-").values, arma::mat{1, 2}));
  }
  dup2(saved, STDIN_FILENO);
  close(saved);
}

TEST_CASE("a format that is not read is named, with the way in") {
  CHECK_REJECTS(read_as("a.xlsx", "PK\3\4\0"s), "is a workbook");
  CHECK_REJECTS(read_as("a.xls", "\xD0\xCF\x11\xE0\0"s), "save the sheet as CSV");
  CHECK_REJECTS(read_as("a.pq", "PAR1\x15\0"s), "Parquet file; convert it with pandas");
  CHECK_REJECTS(read_as("a.h5", "\x89HDF\r\n\0"s), "HDF5 file; read the matrix with h5py");
  CHECK_REJECTS(read_as("a.h5ad", "\x89HDF\r\n\0"s), "h5ad file; convert it with anndata");
  CHECK_REJECTS(read_as("a.xml", "<?xml version='1.0'?>\n<graphml>\n"), "GraphML file");
  CHECK_REJECTS(read_as("a.csv", "\xFF\xFEx\0"s), "UTF-16 text; save it as UTF-8");
  CHECK_REJECTS(read_as("a.npy.gz", gzipped(npy("|u1", "(1,)", "a"))), "NumPy array");
  CHECK(read_as("a.csv", "PAR1,PAR2\n1.5,2\n").column_names == Strings{"PAR1", "PAR2"});
}

}  // namespace
}  // namespace gramsmith::test
