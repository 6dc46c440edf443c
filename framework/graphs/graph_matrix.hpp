#pragma once

#include <memory>
#include <utility>
#include <variant>

#include <armadillo>

#include <gramsmith/framework/graphs/factored_graph.hpp>

namespace gramsmith::detail {

/// The matrix of a graph: dense, sparse or factored. Copies share their storage until one of them
/// is modified, and threads may read them at the same time.
class GraphMatrix {
 public:
  GraphMatrix() : GraphMatrix(arma::mat()) {}
  explicit GraphMatrix(arma::mat dense) : form_(own(std::move(dense))) {}
  explicit GraphMatrix(arma::sp_mat sparse) : form_(own(std::move(sparse))) {}
  explicit GraphMatrix(FactoredGraph factored) : form_(std::move(factored)) {}

  /// Refers to a dense or sparse matrix, which must outlive the result and is never modified.
  template <class Matrix>
  static GraphMatrix borrow(const Matrix& matrix) {
    return GraphMatrix(Form(Shared<Matrix>(std::shared_ptr<void>(), &matrix)));
  }

  /// The same for a matrix that `owner` holds, which it keeps alive.
  template <class Matrix>
  static GraphMatrix share(const std::shared_ptr<const void>& owner, const Matrix& matrix) {
    return GraphMatrix(Form(Shared<Matrix>(owner, &matrix)));
  }

  [[nodiscard]] arma::uword size() const;
  [[nodiscard]] bool is_dense() const { return std::holds_alternative<Shared<arma::mat>>(form_); }
  [[nodiscard]] bool is_sparse() const {
    return std::holds_alternative<Shared<arma::sp_mat>>(form_);
  }

  /// Not for a sparse graph. A factored one builds its matrix once.
  [[nodiscard]] const arma::mat& dense() const {
    return factored() != nullptr ? factored()->dense() : *std::get<Shared<arma::mat>>(form_);
  }
  /// Only for a sparse graph.
  [[nodiscard]] const arma::sp_mat& sparse() const {
    return *std::get<Shared<arma::sp_mat>>(form_);
  }
  /// Null unless the graph is factored.
  [[nodiscard]] const FactoredGraph* factored() const { return std::get_if<FactoredGraph>(&form_); }

  /// The same graph, for which `dense()` works. Throws `InputError` if it would not fit in memory.
  [[nodiscard]] GraphMatrix to_dense() const;

  // NOLINTBEGIN(modernize-use-nodiscard): the result can be void.

  /// Calls `visitor` with the `arma::mat`, `arma::sp_mat` or `FactoredGraph`.
  template <class Visitor>
  auto visit(const Visitor& visitor) const {
    return factored() != nullptr ? visitor(*factored()) : visit_matrix(visitor);
  }

  /// The same, but a factored graph is shown as dense.
  template <class Visitor>
  auto visit_matrix(const Visitor& visitor) const {
    return is_sparse() ? visitor(sparse()) : visitor(dense());
  }

  // NOLINTEND(modernize-use-nodiscard)

  /// The matrix to write to, until the graph is next copied. It is copied first unless this graph
  /// alone owns it. A factored graph becomes dense.
  template <class Matrix>
  Matrix& writable() {
    if (factored() != nullptr) {
      form_ = own(dense());
    }
    auto& matrix = std::get<Shared<Matrix>>(form_);
    if (matrix.use_count() != 1) {
      matrix = own(*matrix);
    }
    return const_cast<Matrix&>(*matrix);  // NOLINT(*-const-cast): `own` made it without const.
  }

  /// Calls `change` with the writable matrix, dense or sparse.
  template <class Change>
  auto modify(const Change& change) {
    return is_sparse() ? change(writable<arma::sp_mat>()) : change(writable<arma::mat>());
  }

 private:
  template <class Matrix>
  using Shared = std::shared_ptr<const Matrix>;
  using Form = std::variant<Shared<arma::mat>, Shared<arma::sp_mat>, FactoredGraph>;

  explicit GraphMatrix(Form form) : form_(std::move(form)) {}

  template <class Matrix>
  static Shared<Matrix> own(Matrix matrix) {
    return std::make_shared<Matrix>(std::move(matrix));
  }

  Form form_;
};

ComponentMap connected_components(const GraphMatrix& graph);

arma::uword count_nonzeros(const GraphMatrix& graph);

}  // namespace gramsmith::detail
