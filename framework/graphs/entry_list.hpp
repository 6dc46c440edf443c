#pragma once

#include <memory>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>

namespace gramsmith::detail {

/// The base of the sets that leave a few entries of each row free, and make the others zero. In a
/// symmetric graph an entry is free if it or its mirror image is listed.
class EntryList {
 public:
  [[nodiscard]] Interval bounds(arma::uword i, arma::uword j) const {
    const bool is_free = rows_->at(j, i) != 0.0 || (!directed_ && rows_->at(i, j) != 0.0);
    return is_free ? Interval{} : Interval{0.0, 0.0};
  }

  /// Column i has the free entries of row i.
  [[nodiscard]] const arma::sp_mat& listed() const { return *rows_; }

  void make_directed() { directed_ = true; }

 protected:
  [[nodiscard]] bool is_listed() const { return rows_ != nullptr; }

  /// Takes the nonzero entries off the diagonal, laid out as in `listed`. A row that has none
  /// keeps its loop, so that it can still have a sum.
  void list(const arma::sp_mat& rows);

 private:
  std::shared_ptr<const arma::sp_mat> rows_;
  bool directed_ = false;
};

}  // namespace gramsmith::detail
