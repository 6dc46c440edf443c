#include <limits>

#include <gramsmith/experiments/files/binary/zip_archive.hpp>

#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

using Members = std::vector<std::pair<std::string, std::string>>;

std::string bytes_npy(const std::string& shape, const std::vector<signed char>& values) {
  return npy("|i1", shape, {values.begin(), values.end()});
}

std::string vector_npy(const std::vector<signed char>& values) {
  return bytes_npy(detail::concat('(', values.size(), ",)"), values);
}

struct Npz : Scratch {
  [[nodiscard]] std::string save(Members members) const {
    for (auto& member : members) {
      member.first += ".npy";
    }
    detail::write_zip(path("data.npz"), members);
    return path("data.npz");
  }

  /// Of 2 by 4.
  [[nodiscard]] Dataset sparse(const std::string& format, Members members) const {
    members.emplace_back("format", npy("|S3", "()", format));
    members.emplace_back("shape", vector_npy({2, 4}));
    return read_dataset(save(members));
  }
};

TEST_CASE_FIXTURE(Npz, "npz: a stored zero is kept among distances alone") {
  const Dataset graph = sparse(
      "coo",
      {{"data", vector_npy({0, 5})}, {"row", vector_npy({0, 1})}, {"col", vector_npy({1, 0})}});
  CHECK(graph.sparse_values.n_nonzero == 1);
  const Dataset list = read_dataset(path("data.npz"), {.kind = DataKind::distance});
  CHECK(identical(list.dense(), {{0, std::numeric_limits<double>::min(), 0, 0}, {5, 0, 0, 0}}));
}

TEST_CASE_FIXTURE(Npz, "npz: arrays are chosen as in a MAT file") {
  const std::string matrix = bytes_npy("(2, 3)", {1, 2, 3, 4, 5, 6});
  const Dataset data = read_dataset(
      save({{"X", matrix}, {"y", npy("|S1", "(2,)", "ab")}, {"model", npy("|O", "()", "pickle")}}));
  CHECK(identical(data.values, {{1, 2, 3}, {4, 5, 6}}));
  CHECK(data.true_labels == Strings{"a", "b"});
  const std::string two = save({{"arr_0", matrix}, {"arr_1", bytes_npy("(2, 2)", {1, 0, 0, 1})}});
  CHECK_REJECTS(read_dataset(two),
                "FILE:VARIABLE; its variables are arr_0 (2 by 3), arr_1 (2 by 2)");
  CHECK(identical(read_dataset(two + ":arr_1").values, arma::eye(2, 2)));
}

TEST_CASE_FIXTURE(Npz, "npz: every sparse format of SciPy stays sparse") {
  for (const Dataset& data :
       {sparse("csr", {{"data", vector_npy({1, 2, 3})},
                       {"indices", vector_npy({0, 3, 1})},
                       {"indptr", vector_npy({0, 2, 3})}}),
        sparse("csc", {{"data", vector_npy({1, 3, 2})},
                       {"indices", vector_npy({0, 1, 0})},
                       {"indptr", vector_npy({0, 1, 2, 2, 3})}}),
        sparse("coo", {{"data", vector_npy({1, 1, 3, 1})},
                       {"row", vector_npy({0, 0, 1, 0})},
                       {"col", vector_npy({3, 0, 1, 3})}}),
        sparse("coo", {{"data", vector_npy({1, 2, 3})},
                       {"coords", bytes_npy("(2, 3)", {0, 0, 1, 0, 3, 1})}}),
        sparse("dia", {{"data", bytes_npy("(2, 4)", {1, 3, 9, 9, 9, 9, 9, 2})},
                       {"offsets", vector_npy({0, 3})}}),
        sparse("bsr", {{"data", bytes_npy("(2, 2, 2)", {1, 0, 0, 3, 0, 2, 0, 0})},
                       {"indices", vector_npy({0, 1})},
                       {"indptr", vector_npy({0, 2})}})}) {
    CHECK(data.sparse_values.n_nonzero == 3);
    CHECK(identical(data.dense(), {{1, 0, 0, 2}, {0, 3, 0, 0}}));
  }
}

TEST_CASE_FIXTURE(Npz, "npz: a damaged file is refused") {
  const auto csr = [&](const std::vector<signed char>& indices,
                       const std::vector<signed char>& starts) {
    return sparse("csr", {{"data", vector_npy({1, 2})},
                          {"indices", vector_npy(indices)},
                          {"indptr", vector_npy(starts)}});
  };
  CHECK_REJECTS(csr({0, 4}, {0, 1, 2}), "do not fit together");
  CHECK_REJECTS(csr({0, -1}, {0, 1, 2}), "do not fit together");
  CHECK_REJECTS(csr({0, 1}, {0, 1, 3}), "do not fit together");
  CHECK_REJECTS(sparse("csr", {{"data", vector_npy({1})}}), "'indptr.npy' cannot be read");
  CHECK_REJECTS(read_dataset(save({{"X", npy("<f8", "(900000, 900000)", "")}})), "past the limit");
  static_cast<void>(save({{"X", bytes_npy("(2, 2)", {'p', 'q', 'r', 's'})}}));
  std::string bytes = read("data.npz");
  CHECK_REJECTS(read_as("cut.npz", bytes.substr(0, bytes.size() - 9)), "is not a zip archive");
  bytes[bytes.find("pqrs")] = 'x';
  CHECK_REJECTS(read_as("changed.npz", bytes), "CRC");
}

}  // namespace
}  // namespace gramsmith::test
