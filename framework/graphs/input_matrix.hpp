#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <utility>

#include <armadillo>

#include <gramsmith/framework/graphs/graph_matrix.hpp>

namespace gramsmith::detail {

/// A solver's input, dense or sparse. It refers to the matrix given, and makes the other form when
/// that is first asked for, so it is for one thread.
class InputMatrix {
 public:
  InputMatrix(const arma::mat& given) : given_(GraphMatrix::borrow(given)) {}
  InputMatrix(const arma::sp_mat& given) : given_(GraphMatrix::borrow(given)) {}
  InputMatrix(GraphMatrix given, bool directed = false)
      : given_(std::move(given)), directed_(directed) {}

  [[nodiscard]] const GraphMatrix& given() const { return given_; }
  /// Whether it is the input of a directed graph, and so counts as it is.
  [[nodiscard]] bool directed() const { return directed_; }
  [[nodiscard]] bool given_sparse() const { return given_.is_sparse(); }
  [[nodiscard]] arma::uword size() const { return given_.size(); }
  [[nodiscard]] arma::uword count_nonzeros() const { return detail::count_nonzeros(given_); }

  /// Throws `InputError` if it would not fit in memory.
  [[nodiscard]] const arma::mat& dense() const;
  [[nodiscard]] const arma::sp_mat& sparse() const;

  /// Calls `visit` with the form that was given or, if it takes no sparse matrix, the dense one.
  template <class Visitor>
  auto show(const Visitor& visit) const {  // NOLINT(modernize-use-nodiscard): it can be void.
    if constexpr (std::invocable<const Visitor&, const arma::sp_mat&>) {
      if (given_sparse()) {
        return visit(given_.sparse());
      }
    }
    return visit(dense());
  }

  /// From now on stands for the symmetric part, unless it is directed. Returns a warning if that
  /// differs.
  std::optional<std::string> symmetrize();

 private:
  GraphMatrix given_;
  bool directed_ = false;
  mutable std::optional<GraphMatrix> converted_;
};

}  // namespace gramsmith::detail
