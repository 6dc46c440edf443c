#include <fstream>

#include <gramsmith/experiments/files/binary/mat_file.hpp>
#include <gramsmith/experiments/files/binary/stack.hpp>

namespace gramsmith::detail {

using Shape = Listing::Shape;

Listing list_variable(const std::string& name, const matvar_t* outline) {
  Listing listing{name, shape_of(outline)};
  if (listing.shape == Shape::texts) {
    listing.size = "text";
  } else if (listing.shape != Shape::unreadable) {
    const matvar_t& variable = *outline;
    listing.size = concat(variable.dims[0], " by ", variable.dims[1],
                          listing.shape == Shape::stack ? concat(" by ", variable.dims[2]) : "",
                          listing.shape == Shape::cells ? " cells" : "");
  }
  return listing;
}

Listing list_object(const std::string& name, const std::string& object_class) {
  return {name, Shape::object, "MATLAB " + (object_class.empty() ? "object" : object_class)};
}

std::unique_ptr<VariableFile> open_mat(const Path& path) {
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

Datasets MatFile::read(const Listing& listing, std::optional<DataKind> kind) const {
  MatVariable variable = load_checked(listing);
  if (listing.shape == Shape::stack) {
    arma::vec values = dense_values(*variable, listing.name);
    const arma::cube stack(values.memptr(), variable->dims[0], variable->dims[1], variable->dims[2],
                           false);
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

Texts MatFile::read_texts(const Listing& listing) const {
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

MatVariable MatFile::load_checked(const Listing& listing) const {
  MatVariable variable = load(listing.name);
  if (shape_of(variable.get()) != listing.shape) {
    reject("is damaged: '", listing.name, "' cannot be read");
  }
  return variable;
}

}  // namespace gramsmith::detail
