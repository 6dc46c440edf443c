#include <array>
#include <cstdint>

#include <matio.h>

#include <gramsmith/experiments/files/dataset.hpp>

#include "experiments/scratch.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

matvar_t* variable(const char* name, std::vector<std::size_t> sizes, matio_classes kind,
                   matio_types type, void* data, int flags = 0) {
  return Mat_VarCreate(name, kind, type, static_cast<int>(sizes.size()), sizes.data(), data, flags);
}

matvar_t* doubles(const char* name, arma::mat values) {
  return variable(name, {values.n_rows, values.n_cols}, MAT_C_DOUBLE, MAT_T_DOUBLE,
                  values.memptr());
}

/// Frees the variables.
std::string save(const Scratch& scratch, std::initializer_list<matvar_t*> variables,
                 mat_ft version = MAT_FT_MAT5, matio_compression packing = MAT_COMPRESSION_NONE) {
  std::string path = scratch.path("data.mat");
  mat_t* file = Mat_CreateVer(path.c_str(), nullptr, version);
  REQUIRE(file != nullptr);
  for (matvar_t* one : variables) {
    CHECK(Mat_VarWrite(file, one, packing) == 0);
    Mat_VarFree(one);
  }
  Mat_Close(file);
  return path;
}

arma::mat points() { return {{1, 2}, {3, 4}, {5, 6}}; }
arma::mat classes() { return arma::vec{1, 2, 1}; }

void check_points_and_classes(const Dataset& data) {
  CHECK(identical(data.values, points()));
  CHECK(data.true_labels == Strings{"1", "2", "1"});
}

TEST_CASE("mat: the usual names are found among other variables") {
  const Scratch scratch;
  for (const auto& [matrix, labels] :
       {std::pair{"X", "y"}, {"X", "Y"}, {"fea", "gnd"}, {"data", "labels"}}) {
    check_points_and_classes(
        read_dataset(save(scratch, {doubles("other", arma::eye(3, 3)), doubles(labels, classes()),
                                    doubles(matrix, points())})));
  }
  check_points_and_classes(read_dataset(
      save(scratch, {doubles("mine", points()), doubles("group", classes())}), {"group"}));
}

TEST_CASE("mat: every version is read, packed or not") {
  const Scratch scratch;
  for (const mat_ft version : {MAT_FT_MAT4, MAT_FT_MAT5, MAT_FT_MAT73}) {
    for (const matio_compression packing : {MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB}) {
      check_points_and_classes(read_dataset(
          save(scratch, {doubles("X", points()), doubles("y", classes())}, version, packing)));
    }
  }
}

TEST_CASE("mat: the labels tell which way the matrix lies") {
  const Scratch scratch;
  const Dataset data =
      read_dataset(save(scratch, {doubles("X", points().t()), doubles("y", classes().t())}));
  check_points_and_classes(data);
  CHECK_MENTIONS(as_lines(data.notes), "X was transposed");
  const arma::vec partly_known{0.0, arma::datum::nan, -0.0};
  CHECK(read_dataset(save(scratch, {doubles("X", points()), doubles("y", partly_known)}))
            .true_labels == Strings{"0", "?", "0"});
}

TEST_CASE("mat: bytes, logicals and sparse matrices become doubles") {
  const Scratch scratch;
  const auto read = [&](matvar_t* one) { return read_dataset(save(scratch, {one})); };
  std::array<std::uint8_t, 4> bytes{1, 0, 200, 1};
  for (const matio_classes declared : {MAT_C_UINT8, MAT_C_DOUBLE}) {
    CHECK(identical(read(variable("X", {2, 2}, declared, MAT_T_UINT8, bytes.data())).values,
                    {{1, 200}, {0, 1}}));
  }
  bytes[2] = 1;
  CHECK(identical(
      read(variable("X", {2, 2}, MAT_C_UINT8, MAT_T_UINT8, bytes.data(), MAT_F_LOGICAL)).values,
      {{1, 1}, {0, 1}}));

  std::array<mat_uint32_t, 2> rows{1, 0};
  std::array<mat_uint32_t, 4> starts{0, 1, 1, 2};
  std::array<double, 2> entries{2.5, -1};
  mat_sparse_t sparse{2, rows.data(), 2, starts.data(), 4, 2, entries.data()};
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    const Dataset data = read_dataset(
        save(scratch, {variable("W", {2, 3}, MAT_C_SPARSE, MAT_T_DOUBLE, &sparse)}, version));
    CHECK(identical(data.dense(), {{0, 0, -1}, {2.5, 0, 0}}));
    CHECK(data.is_sparse());
  }
}

matvar_t* cells(matvar_t* first, matvar_t* second) {
  matvar_t* both = variable("X", {1, 2}, MAT_C_CELL, MAT_T_CELL, nullptr);
  Mat_VarSetCell(both, 0, first);
  Mat_VarSetCell(both, 1, second);
  return both;
}

TEST_CASE("mat: cells hold views, either way round, and three dimensions hold kernels") {
  const Scratch scratch;
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    const std::deque<Dataset> views = read_datasets(
        save(scratch,
             {cells(doubles(nullptr, points().t()), doubles(nullptr, arma::ones(3, 5))),
              doubles("y", classes())},
             version));
    REQUIRE(views.size() == 2);
    check_points_and_classes(views[0]);
    CHECK(identical(views[1].values, arma::ones(3, 5)));

    arma::vec entries = arma::regspace(1, 12);
    const std::string stack = save(
        scratch, {variable("K", {2, 2, 3}, MAT_C_DOUBLE, MAT_T_DOUBLE, entries.memptr())}, version);
    const std::deque<Dataset> kernels = read_datasets(stack, {.kind = DataKind::kernels});
    REQUIRE(kernels.size() == 3);
    CHECK(identical(kernels[2].values, {{9, 11}, {10, 12}}));
    CHECK(identical(read_dataset(stack).values, {{1, 3, 2, 4}, {5, 7, 6, 8}, {9, 11, 10, 12}}));
  }
  CHECK_REJECTS(
      read_datasets(save(scratch, {cells(doubles(nullptr, points()), doubles(nullptr, {}))})),
      "X{2} is empty");
}

TEST_CASE("mat: braces pick one view, which lies as it would among the others") {
  const Scratch scratch;
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    const std::string path = save(
        scratch, {cells(doubles(nullptr, {}), doubles(nullptr, points())), doubles("y", classes())},
        version);
    check_points_and_classes(read_dataset(path + ":X{2}"));
    CHECK_REJECTS(read_dataset(path + ":X{1}"), "X{1} is empty");
    CHECK_REJECTS(read_dataset(path + ":X{3}"), "has no X{3}, since X holds only 2");
    CHECK_REJECTS(read_dataset(path + ":X{0}"), "counted from 1");
    CHECK_REJECTS(read_dataset(path + ":y{1}"), "braces pick one of several matrices");
  }
  const std::string by_columns =
      save(scratch, {cells(doubles(nullptr, arma::ones(5, 3)), doubles(nullptr, points().t()))});
  CHECK(identical(read_dataset(by_columns + ":X{2}").values, points()));
  const std::string both =
      save(scratch, {cells(doubles(nullptr, points()), doubles(nullptr, classes()))});
  check_points_and_classes(read_dataset(both + ":X{1}", {"X{2}"}));
  CHECK_REJECTS(read_labels(both + ":X{1}", 3), "X{1} is a matrix");
}

TEST_CASE("mat: a file of hdf5storage opens, past variables that are no matrices") {
  const std::string path = GRAMSMITH_ROOT "/tests/fixtures/hdf5storage.mat";
  const Dataset data = read_dataset(path);
  CHECK(identical(data.values, points()));
  CHECK(data.true_labels == Strings{"a", "b\u00e9", "a"});
  CHECK(identical(read_dataset(path + ":views{1}").values, points()));
  CHECK(identical(read_dataset(path + ":views{3}").values, arma::ones(3, 4)));
  CHECK_REJECTS(read_dataset(path + ":Z"), "Empty (not a real matrix), X (3 by 2)");
}

/// A data element of the MAT-File Format, on a little-endian machine.
std::string element(matio_types type, std::string data) {
  const std::array<std::uint32_t, 2> tag{type, static_cast<std::uint32_t>(data.size())};
  data.resize((data.size() + 7) / 8 * 8);
  return std::string(reinterpret_cast<const char*>(tag.data()), sizeof(tag)) + data;
}

/// The same as a zlib stream of one stored block, as RFC 1950 and 1951 have it.
std::string packed(const std::string& bytes) {
  std::uint32_t low = 1;
  std::uint32_t high = 0;
  for (const char byte : bytes) {
    low = (low + static_cast<unsigned char>(byte)) % 65521;
    high = (high + low) % 65521;
  }
  const auto size = static_cast<char>(bytes.size());
  std::string stream = std::string{'\x78', 1, 1, size, 0, static_cast<char>(~size), '\xFF'} + bytes;
  for (const std::uint32_t byte : {high >> 8, high, low >> 8, low}) {
    stream += static_cast<char>(byte);
  }
  return element(MAT_T_COMPRESSED, stream).substr(0, 8 + stream.size());
}

TEST_CASE("mat: labels that are a MATLAB object are refused by name") {
  const Scratch scratch;
  save(scratch, {doubles("X", points())});
  const std::string plain = scratch.read("data.mat");
  const std::string object =
      element(MAT_T_MATRIX, element(MAT_T_UINT32, {MAT_C_OPAQUE, 0, 0, 0, 0, 0, 0, 0}) +
                                std::string{MAT_T_INT8, 0, 1, 0, 'y', 0, 0, 0} +
                                element(MAT_T_INT8, "MCOS") + element(MAT_T_INT8, "categorical"));
  for (const std::string& path :
       {scratch.write("after.mat", plain + object),
        scratch.write("before.mat", plain.substr(0, 128) + packed(object) + plain.substr(128)),
        std::string(GRAMSMITH_ROOT "/tests/fixtures/categorical.mat")}) {
    CAPTURE(path);
    CHECK_REJECTS(read_dataset(path), "variable y is a MATLAB categorical");
    CHECK_REJECTS(read_dataset(path + ":X", {"y"}), "variable y is a MATLAB categorical");
    CHECK_REJECTS(read_labels(path, 3), "variable y is a MATLAB categorical");
    const Dataset alone = read_dataset(path + ":X");
    CHECK(identical(alone.values, points()));
    CHECK_MENTIONS(as_lines(alone.notes), "y is a MATLAB categorical and was left out");
  }
}

TEST_CASE("mat: where no choice is plain, the message lists the variables") {
  const Scratch scratch;
  CHECK_REJECTS(read_dataset(save(scratch, {doubles("P", points()), doubles("Q", points())})),
                "its variables are P (3 by 2), Q (3 by 2)");
  std::array<double, 16> cube{};
  CHECK_REJECTS(read_dataset(save(scratch, {variable("K", {2, 2, 2, 2}, MAT_C_DOUBLE, MAT_T_DOUBLE,
                                                     cube.data())})),
                "K (not a real matrix)");
  CHECK_REJECTS(read_dataset(save(scratch, {doubles("X", points())}), {"group"}),
                "no vector of labels named 'group'");
  CHECK_REJECTS(read_dataset(save(scratch, {doubles("X", points()), doubles("y", arma::ones(4))})),
                "y has 4 labels, but X is 3 by 2");
}

TEST_CASE("mat: a matrix of labels never stands in for data that cannot be read") {
  const Scratch scratch;
  std::array<double, 24> cube{};
  CHECK_REJECTS(read_dataset(save(
                    scratch, {variable("X", {3, 2, 2, 2}, MAT_C_DOUBLE, MAT_T_DOUBLE, cube.data()),
                              doubles("Y", arma::eye(3, 2))})),
                "X (not a real matrix)");
}

TEST_CASE("mat: a variable can be picked, for data and for labels") {
  const Scratch scratch;
  const std::string path = save(
      scratch, {doubles("X", points()), doubles("y", classes()), doubles("Xt", arma::eye(4, 2))});
  check_points_and_classes(read_dataset(path + ":X"));
  const Dataset other = read_dataset(path + ":Xt");
  CHECK(identical(other.values, arma::eye(4, 2)));
  CHECK_MENTIONS(as_lines(other.notes), "y has 3 labels, but Xt is 4 by 2, so they were left out");
  CHECK(read_labels(path, 3).labels.class_names() == Strings{"1", "2"});
  CHECK_REJECTS(read_labels(path + ":X", 3), "no vector of labels named 'X'");
  CHECK_REJECTS(read_dataset(path + ":Z"),
                "no real matrix named 'Z'; its variables are X (3 by 2)");
}

TEST_CASE("mat: labels may be text, but a matrix of them is left out with a note") {
  const Scratch scratch;
  std::string letters = "abax x";
  const Dataset data =
      read_dataset(save(scratch, {doubles("X", points()),
                                  variable("y", {3, 2}, MAT_C_CHAR, MAT_T_UINT8, letters.data())}));
  CHECK(data.true_labels == Strings{"ax", "b", "ax"});
  const std::string one_hot =
      save(scratch, {doubles("X", points()), doubles("Y", arma::eye(3, 2))});
  CHECK_MENTIONS(as_lines(read_dataset(one_hot).notes), "variable Y (3 by 2) is not a vector");
}

TEST_CASE("mat: a file that is cut short or of another format is refused") {
  const Scratch scratch;
  for (const matio_compression packing : {MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB}) {
    const arma::mat values = arma::reshape(arma::sqrt(arma::regspace(1, 400)), 20, 20);
    const std::string path = save(scratch, {doubles("X", values)}, MAT_FT_MAT5, packing);
    std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
    CHECK_REJECTS(read_dataset(path), "is cut short");
  }
  save(scratch, {doubles("X", points())}, MAT_FT_MAT5, MAT_COMPRESSION_ZLIB);
  std::string damaged = scratch.read("data.mat");
  ++damaged.back();
  CHECK_REJECTS(read_dataset(scratch.write("data.mat", damaged)), "does not unpack");
  CHECK_REJECTS(read_dataset(scratch.write("text.mat", "# Created by Octave\n# name: X\n1 2\n")),
                "is in Octave's own text format");
  CHECK_REJECTS(read_dataset(scratch.write("text.mat", "1 2\n3 4\n")), "is not a MAT file");
  save(scratch, {doubles("X", points())}, MAT_FT_MAT73);
  const std::string whole = scratch.read("data.mat");
  // Version 7.3 is a header of 512 bytes before an HDF5 file.
  CHECK_REJECTS(read_dataset(scratch.write("plain.mat", whole.substr(512))), "is plain HDF5");
  CHECK_REJECTS(read_dataset(scratch.write("short.mat", whole.substr(0, 900))), "is cut short");
}

}  // namespace
}  // namespace gramsmith::test
