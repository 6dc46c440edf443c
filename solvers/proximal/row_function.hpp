#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {

/// The sets and terms on the row sums r as one function φ(r).
class RowFunction {
 public:
  /// Takes those of `group` that are on the row sums.
  RowFunction(const Problem& problem, const Group& group, arma::uword n);

  /// Whether the sets leave every row one sum.
  [[nodiscard]] bool fixed() const { return fixed_; }
  [[nodiscard]] bool has_terms() const { return !terms_.empty(); }
  /// Of each row.
  [[nodiscard]] const arma::vec& lower() const { return lower_; }
  [[nodiscard]] const arma::vec& upper() const { return upper_; }
  [[nodiscard]] Interval total() const { return total_; }

  struct Prox {
    arma::vec sums;
    /// The Jacobian is diag(slopes), less slopes·slopesᵀ/Σ slopes if the total is at a bound.
    arma::vec slopes;
    bool total_held = false;
  };
  [[nodiscard]] Prox prox(const arma::vec& point, double step) const;

  /// Of one row's sum, without the bounds on the total.
  [[nodiscard]] double prox_of_row(arma::uword row, double point, double step) const;

  /// Of the terms.
  [[nodiscard]] double value(const arma::vec& sums) const;

 private:
  /// Without the bounds on the total.
  [[nodiscard]] arma::vec prox_of_rows(arma::vec point, double step) const;

  std::vector<const AnyTerm*> terms_;
  EntryProx prox_;
  arma::vec lower_;
  arma::vec upper_;
  Interval total_;
  bool fixed_ = false;
};

/// The bounds that a set on the row sums puts on one of them.
Interval bounds_of_row(const AnySet& set, arma::uword row);

}  // namespace gramsmith::detail
