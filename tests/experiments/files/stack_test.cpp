#include <numeric>

#include "experiments/files/reading.hpp"

namespace gramsmith::test {
namespace {

/// The numbers from 1, in NumPy's order.
std::deque<Dataset> read_counting_stack(int first, int second, int third,
                                        std::optional<DataKind> kind = std::nullopt) {
  std::string bytes(static_cast<std::size_t>(first) * second * third, '\0');
  std::iota(bytes.begin(), bytes.end(), 1);
  const std::string shape = detail::concat('(', first, ", ", second, ", ", third, ')');
  return read_datasets(Scratch().write("a.npy", npy("|u1", shape, bytes)), {.kind = kind});
}

/// What NumPy's reshape gives for them.
arma::mat counting_rows(arma::uword count, arma::uword length) {
  return arma::reshape(arma::regspace(1, static_cast<double>(count * length)), length, count).t();
}

TEST_CASE("stack: many slices that are not symmetric are images, each a point") {
  for (const int width : {2, 3}) {
    const std::deque<Dataset> all = read_counting_stack(5, 2, width);
    REQUIRE(all.size() == 1);
    CHECK(identical(all[0].values, counting_rows(5, arma::uword{2} * width)));
    CHECK(all[0].kind == DataKind::features);
    CHECK_MENTIONS(as_lines(all[0].notes), "each of the 5 images");
  }
  CHECK(identical(read_counting_stack(2, 2, 5)[0].values, counting_rows(4, 5).t()));
}

TEST_CASE("stack: a few such slices need --kind, which settles it") {
  CHECK_REJECTS(read_counting_stack(2, 4, 4), "--kind features or --kind kernels");
  CHECK_REJECTS(read_counting_stack(2, 4, 3), "with --kind features it is 2 images");
  CHECK(
      identical(read_counting_stack(2, 4, 4, DataKind::features)[0].values, counting_rows(2, 16)));
  CHECK(identical(read_counting_stack(2, 4, 4, DataKind::kernels)[1].values,
                  counting_rows(4, 4) + 16));
}

TEST_CASE("stack: symmetric slices are kernels, however many, and so are triangles") {
  const Scratch scratch;
  const std::string path =
      scratch.write("a.npy", npy("|u1", "(3, 2, 2)", {2, 1, 1, 2, 3, 1, 1, 3, 4, 1, 0, 4}));
  const std::deque<Dataset> kernels = read_datasets(path);
  REQUIRE(kernels.size() == 3);
  CHECK(identical(kernels[1].values, {{3, 1}, {1, 3}}));
  CHECK(read_dataset(path, {.kind = DataKind::features}).columns() == 4);
}

}  // namespace
}  // namespace gramsmith::test
