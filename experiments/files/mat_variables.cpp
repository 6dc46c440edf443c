#include <algorithm>
#include <cstdint>
#include <fstream>

#include <matio.h>

#include <gramsmith/experiments/files/mat_variables.hpp>

namespace gramsmith::detail {
namespace {

struct Free {
  void operator()(matvar_t* variable) const { Mat_VarFree(variable); }
};
using Variable = std::unique_ptr<matvar_t, Free>;
using Shape = Listing::Shape;

/// The first problem that matio logged. It may still hand back a variable that is partly filled.
std::string& complaint() {
  thread_local std::string first;
  return first;
}

template <class Number>
arma::vec widen(const void* data, std::size_t count) {
  arma::vec values(count);
  std::transform(static_cast<const Number*>(data), static_cast<const Number*>(data) + count,
                 values.begin(), [](Number number) { return static_cast<double>(number); });
  return values;
}

arma::vec to_doubles(const void* data, matio_types type, std::size_t count) {
  switch (type) {
    case MAT_T_DOUBLE:
      return widen<double>(data, count);
    case MAT_T_SINGLE:
      return widen<float>(data, count);
    case MAT_T_INT8:
      return widen<std::int8_t>(data, count);
    case MAT_T_UINT8:
      return widen<std::uint8_t>(data, count);
    case MAT_T_INT16:
      return widen<std::int16_t>(data, count);
    case MAT_T_UINT16:
      return widen<std::uint16_t>(data, count);
    case MAT_T_INT32:
      return widen<std::int32_t>(data, count);
    case MAT_T_UINT32:
      return widen<std::uint32_t>(data, count);
    case MAT_T_INT64:
      return widen<std::int64_t>(data, count);
    case MAT_T_UINT64:
      return widen<std::uint64_t>(data, count);
    default:
      reject("is damaged: a numeric variable holds no numbers");
  }
}

arma::mat densify(const mat_sparse_t& sparse, matio_types type, std::size_t rows,
                  std::size_t columns, const std::string& name) {
  const arma::vec stored = to_doubles(sparse.data, type, sparse.data == nullptr ? 0 : sparse.ndata);
  arma::mat values(rows, columns);
  if (sparse.njc != columns + 1 || sparse.jc == nullptr) {
    reject("is damaged: the columns of '", name, "' do not match its size");
  }
  for (std::size_t j = 0; j < columns; ++j) {
    for (std::size_t k = sparse.jc[j]; k < sparse.jc[j + 1]; ++k) {
      if (k >= stored.n_elem || k >= sparse.nir || sparse.ir[k] >= rows) {
        reject("is damaged: an entry of '", name, "' lies outside it");
      }
      values(sparse.ir[k], j) = stored[k];
    }
  }
  return values;
}

/// matio reads past the end of a version 5 file without a complaint, and returns whatever was in
/// memory. After the header, each variable begins with its type and its length in bytes.
void require_whole_variables(const Path& path) {
  std::ifstream stream(path, std::ios::binary);
  const bool big_endian = stream.seekg(126).get() == 'M';
  const std::uintmax_t size = std::filesystem::file_size(path);
  std::uintmax_t end = 128;
  while (end + 8 <= size) {
    stream.seekg(static_cast<std::streamoff>(end + 4));
    std::uintmax_t length = 0;
    for (int byte = 0; byte < 4; ++byte) {
      length |= static_cast<std::uintmax_t>(stream.get()) << (8 * (big_endian ? 3 - byte : byte));
    }
    end += 8 + length;
  }
  if (end > size) {
    reject("is cut short: it should have at least ", end, " bytes, but has ", size);
  }
}

Shape shape_of(const matvar_t& variable) {
  if (variable.dims == nullptr || variable.rank < 2 || variable.isComplex != 0) {
    return Shape::unreadable;
  }
  const bool line = variable.rank == 2 && (variable.dims[0] == 1 || variable.dims[1] == 1);
  if (variable.class_type == MAT_C_CELL) {
    return line ? Shape::cells : Shape::unreadable;
  }
  if (variable.class_type < MAT_C_SPARSE || variable.class_type > MAT_C_UINT64 ||
      variable.rank > 3) {
    return Shape::unreadable;
  }
  if (variable.rank == 3) {
    return Shape::stack;
  }
  return line ? Shape::vector : Shape::matrix;
}

Listing list(const matvar_t& variable) {
  const Shape shape = shape_of(variable);
  std::string size = "not a real matrix";
  if (shape != Shape::unreadable) {
    size = concat(variable.dims[0], " by ", variable.dims[1],
                  shape == Shape::stack ? concat(" by ", variable.dims[2]) : "",
                  shape == Shape::cells ? " cells" : "");
  }
  return {variable.name, shape, concat(variable.name, " (", size, ")")};
}

/// Returns the number of entries.
std::size_t require_size(const matvar_t& variable) {
  const std::size_t slices = variable.rank == 3 ? variable.dims[2] : 1;
  require_storable(variable.dims[0], variable.dims[1], slices);
  return variable.dims[0] * variable.dims[1] * slices;
}

arma::vec dense_values(const matvar_t& variable, const std::string& name) {
  const std::size_t count = require_size(variable);
  if (variable.data == nullptr || variable.nbytes < count * Mat_SizeOf(variable.data_type)) {
    reject("is damaged: '", name, "' cannot be read");
  }
  return to_doubles(variable.data, variable.data_type, count);
}

Dataset matrix_of(const matvar_t& variable, const std::string& name) {
  if (variable.class_type != MAT_C_SPARSE || variable.data == nullptr) {
    return {.values =
                arma::reshape(dense_values(variable, name), variable.dims[0], variable.dims[1])};
  }
  require_size(variable);
  return {.values = densify(*static_cast<mat_sparse_t*>(variable.data), variable.data_type,
                            variable.dims[0], variable.dims[1], name),
          .sparse = true};
}

}  // namespace

MatFile::MatFile(const Path& path) {
  require_readable(path);
  Mat_LogInitFunc("gramsmith", [](int level, char* message) {
    if (level <= MATIO_LOG_LEVEL_WARNING && complaint().empty()) {
      complaint() = message;
    }
  });
  mat_t* file = Mat_Open(path.c_str(), MAT_ACC_RDONLY);
  if (file == nullptr) {
    reject("is not a MAT file; from Octave, save it with -v7");
  }
  file_ = std::shared_ptr<mat_t>(file, Mat_Close);
  if (Mat_GetVersion(file) == MAT_FT_MAT5) {
    require_whole_variables(path);
  }
  while (const Variable variable{Mat_VarReadNextInfo(file)}) {
    if (variable->name != nullptr) {
      listings_.push_back(list(*variable));
    }
  }
}

Datasets MatFile::read(const Listing& listing) const {
  auto* file = static_cast<mat_t*>(file_.get());
  const auto load = [&](auto reader) {
    complaint().clear();
    Variable variable{reader(file, listing.name.c_str())};
    if (!variable || !complaint().empty() || shape_of(*variable) != listing.shape) {
      reject("is damaged: '", listing.name, "' cannot be read. ", complaint());
    }
    return variable;
  };
  const std::size_t count = require_size(*load(Mat_VarReadInfo));
  Variable variable = load(Mat_VarRead);
  if (listing.shape == Shape::stack) {
    arma::vec values = dense_values(*variable, listing.name);
    const arma::cube stack(values.memptr(), variable->dims[0], variable->dims[1], variable->dims[2],
                           false);
    variable.reset();
    return split_stack(stack);
  }
  Datasets all;
  if (listing.shape != Shape::cells) {
    all.push_back(matrix_of(*variable, listing.name));
    return all;
  }
  for (std::size_t index = 0; index < count; ++index) {
    const std::string name = concat(listing.name, '{', index + 1, '}');
    const matvar_t* cell = variable->data == nullptr
                               ? nullptr
                               : Mat_VarGetCell(variable.get(), static_cast<int>(index));
    const Shape shape = cell == nullptr ? Shape::unreadable : shape_of(*cell);
    if ((shape != Shape::matrix && shape != Shape::vector) || cell->dims[0] * cell->dims[1] == 0) {
      reject(name, " is empty or not a real matrix");
    }
    all.push_back(matrix_of(*cell, name));
  }
  return all;
}

}  // namespace gramsmith::detail
