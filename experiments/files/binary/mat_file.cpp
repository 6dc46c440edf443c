#include <algorithm>
#include <fstream>

#include <gramsmith/experiments/files/binary/mat_file.hpp>
#include <gramsmith/experiments/files/binary/mat_source.hpp>
#include <gramsmith/experiments/files/binary/stack.hpp>

namespace gramsmith::detail {
namespace {

using Shape = Listing::Shape;

Listing list(const MatOutline& outline) {
  if (!outline.object_class.empty()) {
    return {outline.name, Shape::object, "MATLAB " + outline.object_class};
  }
  Listing listing{outline.name, shape_of(outline.variable.get())};
  if (listing.shape == Shape::texts) {
    listing.size = "text";
  } else if (listing.shape != Shape::unreadable) {
    const matvar_t& variable = *outline.variable;
    listing.size = concat(variable.dims[0], " by ", variable.dims[1],
                          listing.shape == Shape::stack ? concat(" by ", variable.dims[2]) : "",
                          listing.shape == Shape::cells ? " cells" : "");
  }
  return listing;
}

std::unique_ptr<MatSource> open_by_version(const Path& path) {
  constexpr std::size_t header_bytes = 128;
  require_readable(path);
  std::string header(header_bytes, ' ');
  std::ifstream(path, std::ios::binary).read(header.data(), header_bytes);
  if (header.starts_with("\x89HDF")) {
    reject("is plain HDF5, as h5py and Octave's -hdf5 write it, and not a MAT file; save it with ",
           "-v7, or with scipy.io.savemat");
  }
  if (header.starts_with("# Created by Octave") || header.starts_with("# name: ") ||
      header.starts_with("Octave-1-")) {
    reject("is in Octave's own ", header.starts_with('#') ? "text" : "binary",
           " format, and not a MAT file; save it with -v7");
  }
  using namespace std::string_view_literals;
  return header.ends_with("\0\2IM"sv) || header.ends_with("\2\0MI"sv) ? open_mat73(path)
                                                                      : open_mat5(path);
}

class MatFile final : public VariableFile {
 public:
  explicit MatFile(const Path& path) : source_(open_by_version(path)) {
    std::ranges::transform(source_->outlines(), std::back_inserter(listings_), list);
  }

  [[nodiscard]] const std::vector<Listing>& listings() const override { return listings_; }

  [[nodiscard]] Datasets read(const Listing& listing, std::optional<DataKind> kind) const override {
    MatVariable variable = load_checked(listing);
    if (listing.shape == Shape::stack) {
      arma::vec values = dense_values(*variable, listing.name);
      const arma::cube stack(values.memptr(), variable->dims[0], variable->dims[1],
                             variable->dims[2], false);
      variable.reset();
      return split_stack(stack, StackAxis::last, kind);
    }
    if (listing.shape != Shape::cells) {
      return one_dataset(matrix_of(*variable, listing.name));
    }
    Datasets all;
    for (std::size_t index = 0; index < variable->dims[0] * variable->dims[1]; ++index) {
      const std::string name = concat(listing.name, '{', index + 1, '}');
      const matvar_t* cell = cell_at(*variable, index);
      const Shape shape = shape_of(cell);
      const bool is_matrix =
          (shape == Shape::matrix || shape == Shape::vector) && cell->dims[0] * cell->dims[1] > 0;
      if (!is_matrix && listing.picked.value_or(index) == index) {
        reject(name, " is empty or not a real matrix");
      }
      all.push_back(is_matrix ? matrix_of(*cell, name) : Dataset{});
    }
    return all;
  }

  [[nodiscard]] Texts read_texts(const Listing& listing) const override {
    const MatVariable variable = load_checked(listing);
    if (variable->class_type == MAT_C_CHAR) {
      return text_rows(*variable, listing.name);
    }
    Texts texts;
    for (std::size_t index = 0; index < variable->dims[0] * variable->dims[1]; ++index) {
      const matvar_t* cell = cell_at(*variable, index);
      if (shape_of(cell) != Shape::texts || cell->class_type != MAT_C_CHAR || cell->dims[0] > 1) {
        reject(listing.name, '{', index + 1, "} is not one line of text");
      }
      texts.push_back(text_rows(*cell, listing.name).front());
    }
    return texts;
  }

 private:
  [[nodiscard]] MatVariable load_checked(const Listing& listing) const {
    MatVariable variable = source_->load(listing.name);
    if (shape_of(variable.get()) != listing.shape) {
      reject("is damaged: '", listing.name, "' cannot be read");
    }
    return variable;
  }

  std::unique_ptr<MatSource> source_;
  std::vector<Listing> listings_;
};

}  // namespace

std::unique_ptr<VariableFile> open_mat(const Path& path) { return std::make_unique<MatFile>(path); }

}  // namespace gramsmith::detail
