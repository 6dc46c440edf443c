#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gramsmith/experiments/pipeline/dataset.hpp>

namespace gramsmith {

/// A column goes by its name in any case, by its number from 1, or as "last". The lists also take
/// ranges such as "2-5", and the id and the weight may be "none".
struct ReadOptions {
  /// The column or variable of true classes.
  std::optional<std::string> label_column{};
  /// Text is an edge list if this is `edges`, and never if it is `features`.
  std::optional<DataKind> kind{};
  /// The column that names the rows.
  std::optional<std::string> id_column{};
  /// The column of an edge list that holds the weights.
  std::optional<std::string> weight_column{};
  /// Columns to leave out.
  std::vector<std::string> drop{};
  /// The features, in this order. Empty for all columns of numbers that have no other role.
  std::vector<std::string> feature_columns{};
  /// Whether empty cells among the features are read as NaN, and not refused.
  bool keep_missing = false;
  /// '.' or ',', where the text does not show it. The other then stands between thousands.
  std::optional<char> decimal_mark{};
  /// Whether other files hold further views. Then a table or a network may lack `label_column`.
  bool among_views = false;
};

}  // namespace gramsmith
