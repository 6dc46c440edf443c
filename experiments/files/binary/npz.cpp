#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <gramsmith/experiments/files/binary/npy.hpp>
#include <gramsmith/experiments/files/binary/npz.hpp>
#include <gramsmith/experiments/files/binary/zip_archive.hpp>

namespace gramsmith::detail {
namespace {

void require_consistent(bool holds) {
  if (!holds) {
    reject("is damaged: the parts of its sparse matrix do not fit together");
  }
}

/// A matrix of `scipy.sparse.save_npz`, in any of its formats: csr, csc, bsr, coo or dia.
class SparseParts {
 public:
  explicit SparseParts(const ZipArchive& archive) : archive_(archive), shape_(indices("shape")) {
    if (shape_.n_elem != 2) {
      reject("holds a sparse array of ", shape_.n_elem, " dimensions, but a matrix is needed");
    }
    require_storable_sparse(shape_[0], shape_[1], 0);
    const std::string bytes = archive.read("data.npy");
    const NpyArray data(bytes);
    values_ = data.flat();
    value_shape_ = data.shape();
  }

  /// With `keep_zeros`, a stored zero that is no padding becomes the least normal number, as a
  /// neighbour list has it.
  arma::sp_mat assemble(const std::string& format, bool keep_zeros) {
    if (keep_zeros && format != "bsr" && format != "dia") {
      values_.replace(0.0, std::numeric_limits<double>::min());
    }
    if (format == "csr" || format == "csc" || format == "bsr") {
      add_compressed(format == "csc");
    } else if (format == "coo") {
      add_coordinates();
    } else if (format == "dia") {
      add_diagonals();
    } else {
      reject("holds a sparse matrix of the unknown format ", excerpt(format));
    }
    return entries_.finish(shape_[0], shape_[1]);
  }

 private:
  [[nodiscard]] arma::vec whole_numbers(const std::string& name) const {
    arma::vec numbers = NpyArray(archive_.read(name + ".npy")).flat();
    require_consistent(std::ranges::all_of(numbers, [](double number) {
      return std::abs(number) < 0x1p53 && number == std::floor(number);
    }));
    return numbers;
  }

  [[nodiscard]] arma::uvec indices(const std::string& name) const {
    const arma::vec numbers = whole_numbers(name);
    require_consistent(arma::all(numbers >= 0.0));
    return arma::conv_to<arma::uvec>::from(numbers);
  }

  void add(arma::uword row, arma::uword column, double value) {
    require_consistent(row < shape_[0] && column < shape_[1]);
    entries_.add(row, column, value);
  }

  /// csr is bsr with blocks of one entry.
  void add_compressed(bool by_columns) {
    const arma::uvec starts = indices("indptr");
    const arma::uvec places = indices("indices");
    const arma::uword height = value_shape_.size() == 3 ? value_shape_[1] : 1;
    const arma::uword width = value_shape_.size() == 3 ? value_shape_[2] : 1;
    const arma::uword lines = shape_[by_columns ? 1 : 0];
    require_consistent(height > 0 && width > 0 && std::max(height, width) <= shape_.max() &&
                       starts.n_elem == (lines / height) + 1 && starts.is_sorted() &&
                       starts.back() <= std::min(places.n_elem, values_.n_elem / (height * width)));
    for (arma::uword line = 0; line + 1 < starts.n_elem; ++line) {
      for (arma::uword k = starts[line] * height * width; k < starts[line + 1] * height * width;
           ++k) {
        const arma::uword major = (line * height) + (k / width % height);
        const arma::uword minor =
            (std::min(places[k / (height * width)], shape_.max()) * width) + (k % width);
        by_columns ? add(minor, major, values_[k]) : add(major, minor, values_[k]);
      }
    }
  }

  void add_coordinates() {
    const bool joined = std::ranges::count(archive_.members(), "coords.npy") > 0;
    const arma::uvec places =
        joined ? indices("coords") : arma::uvec(arma::join_cols(indices("row"), indices("col")));
    require_consistent(places.n_elem == 2 * values_.n_elem);
    for (arma::uword k = 0; k < values_.n_elem; ++k) {
      add(places[k], places[values_.n_elem + k], values_[k]);
    }
  }

  /// Each diagonal is stored by its columns, with padding where it lies outside the matrix.
  void add_diagonals() {
    const arma::vec offsets = whole_numbers("offsets");
    require_consistent(value_shape_.size() == 2 && value_shape_[0] == offsets.n_elem);
    for (arma::uword k = 0; k < values_.n_elem; ++k) {
      const arma::uword column = k % value_shape_[1];
      const double row = static_cast<double>(column) - offsets[k / value_shape_[1]];
      if (row >= 0.0 && row < static_cast<double>(shape_[0]) && column < shape_[1]) {
        add(static_cast<arma::uword>(row), column, values_[k]);
      }
    }
  }

  const ZipArchive& archive_;
  arma::uvec shape_;
  arma::vec values_;
  std::vector<std::uint64_t> value_shape_;
  SparseEntries entries_;
};

/// Whether `scipy.sparse.save_npz` gives an array this name.
bool is_sparse_part(const std::string& name) {
  constexpr auto parts =
      std::to_array<std::string_view>({"format", "shape", "data", "indices", "indptr", "row", "col",
                                       "coords", "offsets", "_is_array"});
  return std::ranges::count(parts, name) > 0;
}

Listing list_array(const std::string& name, std::string_view head) try {
  const NpyArray array(head);
  const std::vector<std::uint64_t>& shape = array.shape();
  if (array.is_text() && shape.size() < 2) {
    return {name, Listing::Shape::texts, "text"};
  }
  if (array.is_text() || shape.empty()) {
    return {name};
  }
  std::string size;
  for (const std::uint64_t side : shape) {
    size += concat(size.empty() ? "" : " by ", side);
  }
  const bool line = shape.size() == 1 || std::min(shape[0], shape[1]) == 1;
  const Listing::Shape flat = line ? Listing::Shape::vector : Listing::Shape::matrix;
  return {name, shape.size() == 3 ? Listing::Shape::stack : flat, size};
} catch (const InputError& error) {
  // It may not be the array that is wanted.
  return {name, Listing::Shape::unreadable, error.what()};
}

class NpzFile final : public VariableFile {
 public:
  explicit NpzFile(const Path& path) : archive_(path) {
    const Texts& members = archive_.members();
    const auto has = [&](const char* member) { return std::ranges::count(members, member) > 0; };
    is_sparse_ = has("format.npy") && has("shape.npy") && has("data.npy");
    if (!is_sparse_ && has("indptr.npy") && has("data.npy")) {
      reject(
          "holds the parts of a sparse matrix, but not its format; save it with "
          "scipy.sparse.save_npz");
    }
    for (const std::string& member : members) {
      if (!member.ends_with(".npy")) {
        continue;
      }
      const std::string name = member.substr(0, member.size() - 4);
      if (is_sparse_ && name == "data") {
        add({name, Listing::Shape::matrix, "sparse"});
      } else if (!is_sparse_ || !is_sparse_part(name)) {
        add(list_array(name, archive_.read(member, 4096)));
      }
    }
  }

  [[nodiscard]] Datasets read(const Listing& listing, std::optional<DataKind> kind) const override {
    if (is_sparse_ && listing.name == "data") {
      SparseParts parts(archive_);
      const std::string format = NpyArray(archive_.read("format.npy")).texts().front();
      return one_dataset({.sparse_values = parts.assemble(format, kind == DataKind::distance)});
    }
    return NpyArray(archive_.read(listing.name + ".npy")).matrices(kind);
  }

  [[nodiscard]] Texts read_texts(const Listing& listing) const override {
    return NpyArray(archive_.read(listing.name + ".npy")).texts();
  }

 private:
  ZipArchive archive_;
  bool is_sparse_ = false;
};

template <class Number>
std::string npy_of_vector(const std::string& type, const Number* numbers, std::size_t count) {
  return npy_header(type + std::to_string(sizeof(Number)), {count})
      .append(reinterpret_cast<const char*>(numbers), count * sizeof(Number));
}

}  // namespace

std::unique_ptr<VariableFile> open_npz(const Path& path) { return std::make_unique<NpzFile>(path); }

void write_npz(const Path& path, const arma::sp_mat& matrix, const Texts& names) {
  const arma::sp_mat by_rows = matrix.t();
  const arma::uvec2 shape{matrix.n_rows, matrix.n_cols};
  std::vector<std::pair<std::string, std::string>> members;
  members.emplace_back("indices.npy", npy_of_vector("i", by_rows.row_indices, by_rows.n_nonzero));
  members.emplace_back("indptr.npy", npy_of_vector("i", by_rows.col_ptrs, by_rows.n_cols + 1));
  members.emplace_back("format.npy", npy_header("S3", {}) + "csr");
  members.emplace_back("shape.npy", npy_of_vector("i", shape.memptr(), 2));
  members.emplace_back("data.npy", npy_of_vector("f", by_rows.values, by_rows.n_nonzero));
  if (!names.empty()) {
    members.emplace_back("names.npy", npy_of_texts(names));
  }
  write_zip(path, members);
}

}  // namespace gramsmith::detail
