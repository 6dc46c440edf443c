#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/entry_bounds.hpp>

namespace gramsmith::detail {

/// The entries of clamp(A_ij + u_i + u_j) that can leave their lower bound while u stays under a
/// ceiling. Row sums that are small beside A leave few, and the rest need not be read again.
class EntryShortlist {
 public:
  struct Candidate {
    std::uint32_t row;
    /// A_ij
    double value;
    Interval bounds;
  };

  /// The longest list that pays. It takes a quarter of the memory of a matrix.
  static std::size_t capacity(arma::uword n) { return n * n / 16; }

  /// A is `scale` times the lower triangle of `target`. Returns false if the list gets too long.
  bool draw_up(const arma::mat& target, double scale, const arma::vec& ceiling,
               EntryBounds& bounds);

  /// For when A changes.
  void discard() { valid_ = false; }

  [[nodiscard]] bool covers(double scale, const arma::vec& shift) const {
    return valid_ && scale == scale_ && arma::all(shift <= ceiling_);
  }

  [[nodiscard]] std::span<const Candidate> column(arma::uword j) const {
    return {candidates_.data() + starts_[j], starts_[j + 1] - starts_[j]};
  }

  /// Of the entries that are left out: the row sums, and the lower triangle's absolute sum.
  [[nodiscard]] const arma::vec& rest_sums() const { return rest_sums_; }
  [[nodiscard]] double rest_size() const { return rest_size_; }

 private:
  bool valid_ = false;
  double scale_ = 0.0;
  arma::vec ceiling_;
  std::vector<Candidate> candidates_;
  std::vector<std::size_t> starts_;
  arma::vec rest_sums_;
  double rest_size_ = 0.0;

  // One column each.
  std::vector<double> values_;
  std::vector<std::uint32_t> positions_;
  std::vector<double> least_;
  std::vector<double> most_;
};

}  // namespace gramsmith::detail
