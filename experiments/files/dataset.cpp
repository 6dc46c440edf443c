#include <cmath>

#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/mat_file.hpp>
#include <gramsmith/experiments/files/matrix_market.hpp>
#include <gramsmith/experiments/files/npy.hpp>
#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/table.hpp>
#include <gramsmith/framework/matrix_checks.hpp>
#include <gramsmith/framework/memory.hpp>

namespace gramsmith::detail {
namespace {

void take_last_column(Dataset& data, const std::string& label_column) {
  if (label_column != "last") {
    reject("has no column names, so --label-column can only be 'last'");
  }
  if (data.values.n_cols < 2) {
    reject("has no column of numbers beside the labels");
  }
  data.true_labels = label_names(data.values.tail_cols(1));
  data.values.shed_col(data.values.n_cols - 1);
}

Datasets read_by_extension(const Path& path, const LabelColumn& label_column) {
  const std::string extension = extension_of(path);
  if (extension == ".mat") {
    return read_mat(path, label_column);
  }
  const std::string bytes = read_bytes(path);
  if (extension == ".npy") {
    return parse_npy_matrices(bytes);
  }
  Datasets one;
  one.push_back(extension == ".mtx" ? parse_matrix_market(bytes)
                                    : parse_table(bytes, label_column));
  return one;
}

}  // namespace

Datasets read_datasets(const Path& path, const LabelColumn& label_column) {
  return naming_file(path, [&] {
    Datasets all = read_by_extension(path, label_column);
    for (std::size_t index = 0; index < all.size(); ++index) {
      require_finite(all[index].values,
                     all.size() > 1 ? concat("matrix ", index + 1) : "the matrix");
    }
    if (label_column && all.front().true_labels.empty()) {
      if (all.size() > 1) {
        reject("holds several matrices and no labels for --label-column; see --truth");
      }
      take_last_column(all.front(), *label_column);
    }
    return all;
  });
}

Dataset read_dataset(const Path& path, const LabelColumn& label_column) {
  Datasets all = read_datasets(path, label_column);
  if (all.size() > 1) {
    reject(path.string(), ": holds ", all.size(), " matrices, but one is needed");
  }
  return std::move(all.front());
}

Datasets split_stack(const arma::cube& stack) {
  bool by_slices = stack.n_rows == stack.n_cols;
  if (!by_slices && stack.n_cols != stack.n_slices) {
    reject("an array of three dimensions must hold square kernels, n by n by r, but is ",
           stack.n_rows, " by ", stack.n_cols, " by ", stack.n_slices);
  }
  if (by_slices && stack.n_cols == stack.n_slices) {
    by_slices = stack.slice(0).is_symmetric(1e-5);
  }
  Datasets all(by_slices ? stack.n_slices : stack.n_rows);
  for (arma::uword index = 0; index < all.size(); ++index) {
    all[index].values = by_slices ? stack.slice(index)
                                  : arma::mat(arma::reshape(arma::vectorise(stack.row(index)),
                                                            stack.n_cols, stack.n_cols));
    all[index].stacked = true;
  }
  return all;
}

std::vector<std::string> label_names(const arma::mat& classes) {
  std::vector<std::string> names;
  names.reserve(classes.n_elem);
  for (const double label : classes) {
    // Adding zero turns −0 into 0, so that they are one class.
    names.push_back(std::isnan(label) ? "?" : format_number(label + 0.0));
  }
  return names;
}

void require_storable(std::uint64_t rows, std::uint64_t columns, std::uint64_t slices) {
  if (rows == 0 || columns == 0 || slices == 0) {
    reject("the matrix is empty");
  }
  constexpr std::uint64_t max_entries = max_points * max_points;
  if (rows > max_entries / columns / slices) {
    reject("a matrix of ", rows, " by ", columns, slices > 1 ? concat(" by ", slices) : "",
           " is past the limit of ", max_entries, " entries");
  }
  if (rows == columns) {
    require_memory(rows, static_cast<double>(slices));
  }
}

}  // namespace gramsmith::detail
