#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>
#include <gramsmith/framework/linalg/indices.hpp>

namespace gramsmith::detail {
namespace {

Texts column_as_text(const Dataset& data, std::size_t column) {
  return label_names(data.is_sparse() ? arma::mat(data.sparse_values.col(column))
                                      : arma::mat(data.values.col(column)));
}

}  // namespace

bool picks_columns(const ReadOptions& options) {
  return options.id_column.value_or("none") != "none" || !options.drop.empty() ||
         !options.feature_columns.empty();
}

void apply_roles(Dataset& data, ReadOptions options) {
  if (options.weight_column) {
    reject("is no edge list, so it has no column for ", OptionName{"weight-column"});
  }
  if (!data.true_labels.empty()) {
    options.label_column.reset();
  }
  if (!options.label_column && !picks_columns(options)) {
    return;
  }
  Columns columns({}, data.columns(), options);
  for (const std::size_t column : columns.open()) {
    columns.assign(column, options.feature_columns.empty() ? Role::feature : Role::left_out);
  }
  if (columns.features().empty()) {
    reject("has no column of numbers left for the features");
  }
  if (const auto id = columns.with(Role::id)) {
    data.row_names = column_as_text(data, *id);
  }
  if (const auto label = columns.with(Role::label)) {
    data.true_labels = column_as_text(data, *label);
  }
  const auto features = arma::conv_to<arma::uvec>::from(columns.features());
  if (data.is_sparse()) {
    data.sparse_values *= identity_columns(features, data.columns());
  } else {
    data.values = arma::mat(data.values.cols(features));
  }
}

}  // namespace gramsmith::detail
