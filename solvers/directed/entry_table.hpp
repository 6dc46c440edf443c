#pragma once

#include <span>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {

/// The entries of a directed graph, one line after another, with what a group's parts say of each.
/// The terms add up to (q/2) z² + c z + the curved ones.
class EntryTable {
 public:
  /// The lines are the rows of a set's list, all rows, or all columns.
  enum class Lines : unsigned char { listed, rows, columns };

  EntryTable(const Problem& problem, const Group& group, const InputMatrix& matrix, Lines lines);

  [[nodiscard]] arma::uword lines() const { return n_; }
  [[nodiscard]] arma::uword size() const { return start(n_); }
  [[nodiscard]] arma::uword start(arma::uword line) const {
    return list_ != nullptr ? list_->col_ptrs[line] : line * n_;
  }
  [[nodiscard]] arma::uword length(arma::uword line) const { return start(line + 1) - start(line); }
  [[nodiscard]] EntryLine line(arma::uword index) const;
  [[nodiscard]] bool by_rows() const { return by_rows_; }

  /// Null unless the lines are listed.
  [[nodiscard]] const arma::sp_mat* list() const { return list_; }

  /// The group's entrywise sets, less the one whose list it is.
  Members sets;
  arma::vec input;
  arma::vec lower;
  arma::vec upper;
  double curvature = 0.0;
  /// Empty if they are all zero.
  arma::vec slopes;
  EntryProx curved;

 private:
  void read_input(const InputMatrix& matrix);
  void read_bounds(const AnySet& set);
  void read_slopes(const AnyTerm& term);

  arma::uword n_;
  bool by_rows_;
  const arma::sp_mat* list_ = nullptr;
  arma::uvec all_columns_;
};

}  // namespace gramsmith::detail
