#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/graphs/graph_matrix.hpp>
#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>

namespace gramsmith::detail {

/// min `curvature`·‖G‖² − 2⟨T, G⟩ + `constant` over G = BBᵀ with B ≥ 0, where T is `weight` times
/// the sparse matrix `target`.
struct FactorModel {
  GraphMatrix target;
  double weight = 1.0;
  double curvature = 1.0;
  double constant = 0.0;

  arma::uword width = 0;
  Interval trace{.lower = 0.0};
  /// Empty if they are free.
  arma::vec row_sums{};
  /// G is zero between different classes of each of these, and at these pairs.
  std::vector<Labels> labels{};
  std::vector<Pair> pairs{};
};

}  // namespace gramsmith::detail
