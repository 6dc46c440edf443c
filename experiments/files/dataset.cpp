#include <utility>

#include <gramsmith/experiments/files/csv_output.hpp>
#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/names_file.hpp>
#include <gramsmith/experiments/files/npy.hpp>
#include <gramsmith/experiments/files/text_file.hpp>
#include <gramsmith/experiments/files/variables.hpp>
#include <gramsmith/framework/matrix_checks.hpp>

namespace gramsmith {
namespace detail {
namespace {

void take_last_column(Dataset& data, const std::string& label_column) {
  if (label_column != "last") {
    reject("has no column names, so --label-column can only be 'last'");
  }
  if (data.columns() < 2) {
    reject("has no column of numbers beside the labels");
  }
  const auto take = [&](auto& matrix) {
    data.true_labels = label_names(arma::mat(matrix.tail_cols(1)));
    matrix.shed_col(matrix.n_cols - 1);
  };
  data.is_sparse() ? take(data.sparse_values) : take(data.values);
}

Datasets read_by_extension(const Source& source, const ReadOptions& options) {
  const std::string extension = extension_of(source.file);
  if (extension != ".npy" && !holds_variables(source.file)) {
    return one_dataset(read_text_file(source.file, options));
  }
  if (options.kind == DataKind::edges) {
    reject("an edge list is read from text; for a matrix of weights, use --kind similarity");
  }
  if (extension != ".npy") {
    return read_variables(source, options);
  }
  const MappedFile file(source.file);
  Datasets all = NpyArray(file.bytes()).matrices(options.kind);
  read_names_beside(source.file, all.front());
  return all;
}

}  // namespace
}  // namespace detail

std::deque<Dataset> read_datasets(const std::filesystem::path& path, const ReadOptions& options) {
  return detail::naming_file(path, [&] {
    std::deque<Dataset> all = detail::read_by_extension(detail::Source::parse(path), options);
    for (std::size_t index = 0; index < all.size(); ++index) {
      const std::string what = all.size() > 1 ? detail::concat("matrix ", index + 1) : "the matrix";
      all[index].is_sparse() ? detail::require_finite(all[index].sparse_values, what)
                             : detail::require_finite(all[index].values, what);
    }
    for (std::string& name : all.front().row_names) {
      // Our own files guard it with an apostrophe.
      name.erase(0, name.starts_with('\'') && detail::looks_like_formula(name.substr(1)) ? 1 : 0);
    }
    if (options.label_column && all.front().true_labels.empty()) {
      if (all.size() > 1 || all.front().kind == DataKind::edges) {
        detail::reject("holds ", all.size() > 1 ? "several matrices" : "edges",
                       " and no labels for --label-column; see --truth");
      }
      detail::take_last_column(all.front(), *options.label_column);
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
