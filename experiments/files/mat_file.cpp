#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <memory>
#include <span>

#include <boost/algorithm/string/join.hpp>
#include <matio.h>

#include <gramsmith/experiments/files/mat_file.hpp>

namespace gramsmith::detail {
namespace {

template <auto Release>
struct Releaser {
  void operator()(auto* resource) const { Release(resource); }
};
using File = std::unique_ptr<mat_t, Releaser<Mat_Close>>;
using Variable = std::unique_ptr<matvar_t, Releaser<Mat_VarFree>>;

// In lower case, and in order of preference.
using Names = std::span<const std::string_view>;
constexpr auto usual_matrices =
    std::to_array<std::string_view>({"x", "fea", "data", "features", "w", "a"});
constexpr auto usual_labels =
    std::to_array<std::string_view>({"y", "gnd", "labels", "label", "gt"});

/// A real matrix in the file, before its values are read.
struct Listing {
  std::string name;
  std::size_t rows;
  std::size_t columns;
  bool sparse;

  [[nodiscard]] bool is_vector() const { return rows == 1 || columns == 1; }
};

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

arma::mat densify(const mat_sparse_t& sparse, matio_types type, const Listing& listing) {
  const arma::vec stored = to_doubles(sparse.data, type, sparse.data == nullptr ? 0 : sparse.ndata);
  arma::mat values(listing.rows, listing.columns);
  if (sparse.njc != listing.columns + 1 || sparse.jc == nullptr) {
    reject("is damaged: the columns of '", listing.name, "' do not match its size");
  }
  for (std::size_t j = 0; j < listing.columns; ++j) {
    for (std::size_t k = sparse.jc[j]; k < sparse.jc[j + 1]; ++k) {
      if (k >= stored.n_elem || k >= sparse.nir || sparse.ir[k] >= listing.rows) {
        reject("is damaged: an entry of '", listing.name, "' lies outside it");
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

class MatFile {
 public:
  explicit MatFile(const Path& path) {
    require_readable(path);
    // matio logs a failed read, and may still hand back a variable that is partly filled.
    Mat_LogInitFunc("gramsmith", [](int level, char* message) {
      if (level <= MATIO_LOG_LEVEL_WARNING && complaint().empty()) {
        complaint() = message;
      }
    });
    complaint().clear();
    file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    if (!file_) {
      reject("is not a MAT file; from Octave, save it with -v7");
    }
    if (Mat_GetVersion(file_.get()) == MAT_FT_MAT5) {
      require_whole_variables(path);
    }
    while (const Variable variable{Mat_VarReadNextInfo(file_.get())}) {
      list(*variable);
    }
  }

  [[nodiscard]] const std::vector<Listing>& matrices() const { return matrices_; }

  /// A variable with one of these names that is text, cells, complex or of higher dimension.
  [[nodiscard]] std::optional<std::string> unreadable(Names names) const {
    const auto found = std::ranges::find_first_of(unreadable_, names, {}, lower_case);
    return found == unreadable_.end() ? std::nullopt : std::optional(*found);
  }

  [[nodiscard]] std::string contents() const {
    return names_.empty() ? "it has no readable variable"
                          : "its variables are " + boost::algorithm::join(names_, ", ");
  }

  [[nodiscard]] arma::mat read(const Listing& listing) const {
    require_storable(listing.rows, listing.columns);
    complaint().clear();
    const Variable variable{Mat_VarRead(file_.get(), listing.name.c_str())};
    const std::size_t count = listing.rows * listing.columns;
    if (!variable || variable->data == nullptr || !complaint().empty() ||
        (variable->class_type == MAT_C_SPARSE) != listing.sparse ||
        (!listing.sparse && variable->nbytes < count * Mat_SizeOf(variable->data_type))) {
      reject("is damaged: '", listing.name, "' cannot be read. ", complaint());
    }
    if (listing.sparse) {
      return densify(*static_cast<mat_sparse_t*>(variable->data), variable->data_type, listing);
    }
    return arma::reshape(to_doubles(variable->data, variable->data_type, count), listing.rows,
                         listing.columns);
  }

 private:
  static std::string& complaint() {
    thread_local std::string first;
    return first;
  }

  void list(const matvar_t& variable) {
    if (variable.name == nullptr || variable.dims == nullptr) {
      return;
    }
    const bool numeric = variable.class_type >= MAT_C_SPARSE && variable.class_type <= MAT_C_UINT64;
    if (numeric && variable.rank == 2 && variable.isComplex == 0) {
      matrices_.push_back(
          {variable.name, variable.dims[0], variable.dims[1], variable.class_type == MAT_C_SPARSE});
      names_.push_back(
          concat(variable.name, " (", variable.dims[0], " by ", variable.dims[1], ")"));
    } else {
      unreadable_.emplace_back(variable.name);
      names_.push_back(concat(variable.name, " (not a real matrix)"));
    }
  }

  File file_;
  std::vector<Listing> matrices_;
  std::vector<std::string> unreadable_;
  std::vector<std::string> names_;
};

const Listing* first_named(const std::vector<Listing>& listings, Names names) {
  for (const std::string_view name : names) {
    const auto found =
        std::ranges::find(listings, name, [](const Listing& one) { return lower_case(one.name); });
    if (found != listings.end()) {
      return &*found;
    }
  }
  return nullptr;
}

Listing choose_matrix(const MatFile& file) {
  std::vector<Listing> candidates = file.matrices();
  std::erase_if(candidates, [](const Listing& listing) { return listing.is_vector(); });
  if (const Listing* usual = first_named(candidates, usual_matrices)) {
    return *usual;
  }
  if (candidates.size() != 1 || file.unreadable(usual_matrices)) {
    reject("needs one real matrix, or one named X, fea, data, features, W or A; ", file.contents());
  }
  return candidates.front();
}

std::optional<Listing> choose_labels(const MatFile& file, const LabelColumn& wanted) {
  std::vector<Listing> vectors = file.matrices();
  std::erase_if(vectors, [](const Listing& listing) { return !listing.is_vector(); });
  if (wanted && *wanted != "last") {
    const auto found = std::ranges::find(vectors, *wanted, &Listing::name);
    if (found == vectors.end()) {
      reject("has no vector of labels named '", *wanted, "'; ", file.contents());
    }
    return *found;
  }
  const Listing* usual = first_named(vectors, usual_labels);
  return usual == nullptr ? std::nullopt : std::optional(*usual);
}

}  // namespace

Dataset read_mat(const Path& path, const LabelColumn& label_variable) {
  const MatFile file(path);
  const Listing matrix = choose_matrix(file);
  Dataset data{.values = file.read(matrix),
               .notes = {"variable " + matrix.name + " is the matrix"},
               .sparse = matrix.sparse};
  const std::optional<Listing> labels = choose_labels(file, label_variable);
  if (!labels) {
    const Listing* table = first_named(file.matrices(), usual_labels);
    const auto name = table == nullptr ? file.unreadable(usual_labels) : table->name;
    if (name && name != matrix.name) {
      data.notes.push_back("variable " + *name + " is not a vector of numbers and was left out");
    }
    return data;
  }
  const arma::mat classes = file.read(*labels);
  if (classes.n_elem != matrix.rows && classes.n_elem != matrix.columns) {
    reject("variable ", labels->name, " has ", classes.n_elem, " labels, but ", matrix.name, " is ",
           matrix.rows, " by ", matrix.columns);
  }
  data.notes.back() += " and " + labels->name + " holds the true classes";
  if (classes.n_elem != matrix.rows) {
    arma::inplace_trans(data.values);
    data.notes.push_back(matrix.name + " was transposed to give each label a row");
  }
  data.true_labels = label_names(classes);
  return data;
}

}  // namespace gramsmith::detail
