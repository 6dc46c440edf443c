#include <cmath>

#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/mat_file.hpp>
#include <gramsmith/experiments/files/matrix_market.hpp>
#include <gramsmith/experiments/files/npy.hpp>
#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/table.hpp>
#include <gramsmith/framework/matrix_checks.hpp>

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

Dataset read_by_extension(const Path& path, const LabelColumn& label_column) {
  const std::string extension = extension_of(path);
  if (extension == ".mat") {
    return read_mat(path, label_column);
  }
  const std::string bytes = read_bytes(path);
  if (extension == ".npy") {
    return {.values = parse_npy(bytes)};
  }
  return extension == ".mtx" ? parse_matrix_market(bytes) : parse_table(bytes, label_column);
}

}  // namespace

Dataset read_dataset(const Path& path, const LabelColumn& label_column) {
  return naming_file(path, [&] {
    Dataset data = read_by_extension(path, label_column);
    require_finite(data.values, "the matrix");
    if (label_column && data.true_labels.empty()) {
      take_last_column(data, *label_column);
    }
    return data;
  });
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

void require_storable(std::uint64_t rows, std::uint64_t columns) {
  if (rows == 0 || columns == 0) {
    reject("the matrix is empty");
  }
  constexpr std::uint64_t max_entries = max_points * max_points;
  if (rows > max_entries / columns) {
    reject("a matrix of ", rows, " by ", columns, " is past the limit of ", max_entries,
           " entries");
  }
}

}  // namespace gramsmith::detail
