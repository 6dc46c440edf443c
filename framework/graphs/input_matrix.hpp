#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string>

#include <armadillo>

namespace gramsmith::detail {

/// A solver's input, dense or sparse. It refers to the matrix given, and makes the other form when
/// that is first asked for.
class InputMatrix {
 public:
  InputMatrix(const arma::mat& given) : dense_(std::shared_ptr<void>(), &given) {}
  InputMatrix(const arma::sp_mat& given)
      : sparse_(std::shared_ptr<void>(), &given), given_sparse_(true) {}

  [[nodiscard]] bool given_sparse() const { return given_sparse_; }
  [[nodiscard]] arma::uword size() const { return dense_ ? dense_->n_rows : sparse_->n_rows; }
  [[nodiscard]] arma::uword count_nonzeros() const;

  /// Throws `InputError` if it would not fit in memory.
  [[nodiscard]] const arma::mat& dense() const;
  [[nodiscard]] const arma::sp_mat& sparse() const;

  /// Calls `visit` with the form that was given or, if it takes no sparse matrix, the dense one.
  template <class Visitor>
  auto show(const Visitor& visit) const {  // NOLINT(modernize-use-nodiscard): it can be void.
    if constexpr (std::invocable<const Visitor&, const arma::sp_mat&>) {
      if (given_sparse_) {
        return visit(*sparse_);
      }
    }
    return visit(dense());
  }

  /// From now on stands for the symmetric part. Returns a warning if that differs.
  std::optional<std::string> symmetrize();

 private:
  mutable std::shared_ptr<const arma::mat> dense_;
  mutable std::shared_ptr<const arma::sp_mat> sparse_;
  bool given_sparse_ = false;
};

}  // namespace gramsmith::detail
