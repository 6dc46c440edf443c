#pragma once

#include <memory>

#include <armadillo>

#include <gramsmith/experiments/files/binary/mat_values.hpp>
#include <gramsmith/experiments/files/io/bytes.hpp>

namespace gramsmith::detail {

/// The real numeric and the text variables of a MAT file, which each version loads in matio's form.
class MatFile : public VariableFile {
 public:
  [[nodiscard]] Datasets read(const Listing& listing, std::optional<DataKind> kind) const override;
  [[nodiscard]] Texts read_texts(const Listing& listing) const override;

 private:
  /// With its values. Sizes are checked before anything is allocated for them.
  [[nodiscard]] virtual MatVariable load(const std::string& name) const = 0;
  [[nodiscard]] MatVariable load_checked(const Listing& listing) const;
};

/// `outline` has its class and sizes, and those of its first cell. It may be null.
Listing list_variable(const std::string& name, const matvar_t* outline);

/// For a variable of a class such as categorical, string or table, or of an unnamed one.
Listing list_object(const std::string& name, const std::string& object_class);

/// Of any version.
std::unique_ptr<VariableFile> open_mat(const Path& path);

/// Versions 4 to 7, through matio.
std::unique_ptr<VariableFile> open_mat5(const Path& path);

/// Version 7.3, through HDF5. matio stops at the first variable that it cannot describe, and
/// misreads the class names that hdf5storage writes.
std::unique_ptr<VariableFile> open_mat73(const Path& path);

/// The matrix as `variable` and, if there are any, the names as `names`.
void write_mat(const Path& path, const char* variable, const arma::mat& matrix, const Texts& names);
void write_mat(const Path& path, const char* variable, const arma::sp_mat& matrix,
               const Texts& names);

struct MatMatrix {
  std::string name;
  Dataset matrix;
};

/// Several matrices, each dense or sparse. The last must be a dense column.
void write_mat(const Path& path, const std::vector<MatMatrix>& matrices);

}  // namespace gramsmith::detail
