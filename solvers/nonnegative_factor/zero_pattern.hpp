#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <gramsmith/framework/base/padded_rows.hpp>
#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>
#include <gramsmith/solvers/nonnegative_factor/row_kernels.hpp>

namespace gramsmith::detail {

/// The pairs at which BBᵀ must be zero. Since B ≥ 0, their rows may share no column.
template <class Real>
class ZeroPattern {
 public:
  /// Point i has row `places[i]`.
  ZeroPattern(const std::vector<Labels>& labels, const std::vector<Pair>& pairs,
              std::span<const std::uint32_t> places);

  [[nodiscard]] bool empty() const { return labelings_.empty() && paired_.empty(); }

  /// In each column, zeroes the entries of all classes but the heaviest, and the smaller entry of
  /// each pair. Returns the sum of the squares that it took.
  double separate(PaddedRows<Real>& factor);

  /// Keeps the `gradient` of a run of rows from raising an entry in a column that a rival holds.
  /// `factor` was separated last. Returns the sum of the squares that it took.
  double block(const PaddedRows<Real>& factor, RowRun run, Real* gradient) const;

 private:
  struct Labeled {
    std::uint32_t row;
    std::uint32_t label;
  };

  struct Labeling {
    /// By row.
    std::vector<Labeled> points;
    std::size_t classes;
    /// The class that holds each column, or `classes` if none does.
    std::vector<std::size_t> owners{};
  };

  struct Paired {
    std::uint32_t row;
    std::vector<std::uint32_t> partners;
  };

  static double separate_classes(Labeling& labeling, PaddedRows<Real>& factor);
  double separate_pairs(PaddedRows<Real>& factor) const;

  std::vector<Labeling> labelings_;
  /// By row.
  std::vector<Paired> paired_;
};

}  // namespace gramsmith::detail
