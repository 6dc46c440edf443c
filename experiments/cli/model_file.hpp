#pragma once

#include <string>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/pipeline/empty_cells.hpp>
#include <gramsmith/learners/classification/predictor.hpp>

// What --save-model writes and `predict` reads, as docs/new-points.md describes it.
namespace gramsmith::detail {

struct StoredModel {
  /// "cluster" or "classify".
  std::string command;
  /// Empty, or a name for each feature.
  Texts columns;
  /// If the points came from a LIBSVM file, whether it counted from 0 or 1.
  std::optional<arma::uword> first_index;
  Predictor predictor;
  /// The flags of these names, as the old points were read with them.
  std::optional<std::string> id_column{};
  Texts drop{};
  Texts feature_columns{};
  /// Only with --missing fill.
  std::optional<Estimates> estimates{};

  [[nodiscard]] const Metric& metric() const { return predictor.views().front().metric; }
  [[nodiscard]] arma::uword feature_count() const { return metric().center.n_elem; }
};

void write_model(const Path& path, const StoredModel& model);
StoredModel read_model(const Path& path);

/// JSON is UTF-8, and a class must come back as it was spelt.
void require_storable_classes(const Labels& labels);

}  // namespace gramsmith::detail
