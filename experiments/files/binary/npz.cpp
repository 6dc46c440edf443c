#include <algorithm>

#include <gramsmith/experiments/files/binary/npy.hpp>
#include <gramsmith/experiments/files/binary/npz.hpp>
#include <gramsmith/experiments/files/binary/scipy_sparse.hpp>
#include <gramsmith/experiments/files/binary/zip_archive.hpp>

namespace gramsmith::detail {
namespace {

Listing list_array(std::string name, std::string_view head) {
  Listing listing{std::move(name)};
  try {
    const NpyArray array(head);
    const std::vector<std::uint64_t>& shape = array.shape();
    if (array.is_text() && shape.size() < 2) {
      return {listing.name, Listing::Shape::texts, "text"};
    }
    if (array.is_text() || shape.empty()) {
      return listing;
    }
    listing.shape = shape.size() == 1 || std::min(shape[0], shape[1]) == 1 ? Listing::Shape::vector
                                                                           : Listing::Shape::matrix;
    listing.shape = shape.size() == 3 ? Listing::Shape::stack : listing.shape;
    listing.size.clear();
    for (const std::uint64_t size : shape) {
      listing.size += concat(listing.size.empty() ? "" : " by ", size);
    }
    return listing;
  } catch (const InputError& error) {
    // It may not be the array that is wanted.
    return {listing.name, Listing::Shape::unreadable, error.what()};
  }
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
      return one_dataset(
          {.sparse_values = read_scipy_sparse(archive_, kind == DataKind::distance)});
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
