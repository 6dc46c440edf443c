#pragma once

#include <string>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/pipeline/empty_cells.hpp>
#include <gramsmith/learners/fusion/view_predictor.hpp>

// What --save-model writes and `predict` reads, as docs/new-points.md describes it.
namespace gramsmith::detail {

/// The columns of one view.
struct StoredColumns {
  /// Empty, or a name for each feature.
  Texts names;
  /// If the points came from a LIBSVM file, whether it counted from 0 or 1.
  std::optional<arma::uword> first_index;
  /// Only with --missing fill.
  std::optional<Estimates> estimates{};
};

struct StoredModel {
  /// "cluster" or "classify".
  std::string command;
  /// For each view.
  std::vector<StoredColumns> columns;
  ViewPredictor predictor;
  /// The flags of these names, as the old points were read with them.
  std::optional<std::string> id_column{};
  Texts drop{};
  Texts feature_columns{};

  [[nodiscard]] const Metric& metric(std::size_t view) const {
    return predictor.views()[view].metrics.front().metric;
  }
  [[nodiscard]] arma::uword feature_count(std::size_t view) const {
    return metric(view).center.n_elem;
  }
};

void write_model(const Path& path, const StoredModel& model);
StoredModel read_model(const Path& path);

/// JSON is UTF-8, and a class must come back as it was spelt.
void require_storable_classes(const Labels& labels);

}  // namespace gramsmith::detail
