#include <utility>

#include <gramsmith/experiments/files/binary/npy.hpp>
#include <gramsmith/experiments/files/binary/variables.hpp>
#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/delimited/names_file.hpp>
#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/io/csv_output.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {
namespace detail {
namespace {

Datasets read_by_extension(const Source& source, const ReadOptions& options) {
  const std::string extension = extension_of(source.file);
  if (extension != ".npy" && !holds_variables(source.file)) {
    return one_dataset(read_text_file(source.file, options));
  }
  if (options.kind == DataKind::edges) {
    reject("an edge list is read from text; for a matrix of weights, use ",
           OptionName{"kind", "similarity"});
  }
  Datasets all = extension == ".npy"
                     ? NpyArray(MappedFile(source.file).bytes()).matrices(options.kind)
                     : read_variables(source, options);
  if (extension == ".npy") {
    read_names_beside(source.file, all.front());
  }
  if (all.size() == 1) {
    apply_roles(all.front(), options);
  } else if (picks_columns(options)) {
    reject("holds several matrices, so no flag can pick columns; name one as in FILE:VARIABLE{2}");
  }
  return all;
}

template <class Matrix>
void require_values(const Matrix& matrix, const std::string& what, const ReadOptions& options) {
  if (matrix.is_finite() || (options.keep_missing && !matrix.has_inf())) {
    return;
  }
  if (options.keep_missing) {
    require_finite(Matrix(matrix).replace(arma::datum::nan, 0.0), what);
  }
  try {
    require_finite(matrix, what);
  } catch (const InputError& error) {
    reject(error, matrix.has_inf() ? Message()
                                   : Message("; among features, ", OptionName{"missing", "fill"},
                                             " estimates it"));
  }
}

}  // namespace
}  // namespace detail

std::deque<Dataset> read_datasets(const std::filesystem::path& path, const ReadOptions& options) {
  return detail::naming_file(path, [&] {
    std::deque<Dataset> all = detail::read_by_extension(detail::Source::parse(path), options);
    for (std::size_t index = 0; index < all.size(); ++index) {
      const std::string what = all.size() > 1 ? detail::concat("matrix ", index + 1) : "the matrix";
      all[index].visit(
          [&](const auto& matrix) { return detail::require_values(matrix, what, options); });
    }
    for (std::string& name : all.front().row_names) {
      // Our own files guard it with an apostrophe.
      name.erase(0, name.starts_with('\'') && detail::looks_like_formula(name.substr(1)) ? 1 : 0);
    }
    if (options.label_column && !options.among_views && all.front().true_labels.empty()) {
      detail::reject("holds ", all.size() > 1 ? "several matrices" : "a graph",
                     " and no labels for ", detail::OptionName{"label-column"}, "; see ",
                     detail::OptionName{"truth"});
    }
    return all;
  });
}

Dataset read_dataset(const std::filesystem::path& path, const ReadOptions& options) {
  std::deque<Dataset> all = read_datasets(path, options);
  if (all.size() > 1) {
    detail::reject(path.string(), ": holds ", all.size(), " matrices, but one is needed");
  }
  return std::move(all.front());
}

}  // namespace gramsmith
