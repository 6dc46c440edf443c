#pragma once

#include <cstddef>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/graph_matrix.hpp>

namespace gramsmith {

/// Square matrices over the same points, each dense or sparse. Copies of a list share them.
class Views {
 public:
  Views() = default;
  explicit Views(std::vector<arma::mat> matrices);
  explicit Views(std::vector<arma::sp_mat> matrices);

  /// Not public: it takes them unchecked.
  explicit Views(std::vector<detail::GraphMatrix> matrices) : matrices_(std::move(matrices)) {}

  /// Throws `InputError` unless the matrix is square, finite and of the others' size.
  void add(arma::mat matrix) { add(detail::GraphMatrix(std::move(matrix))); }
  void add(arma::sp_mat matrix) { add(detail::GraphMatrix(std::move(matrix))); }
  void add(detail::GraphMatrix matrix);

  [[nodiscard]] std::size_t size() const { return matrices_.size(); }
  [[nodiscard]] arma::uword points() const { return size() == 0 ? 0 : matrices_.front().size(); }

  /// Copies of one, in either form.
  [[nodiscard]] arma::mat dense(std::size_t view) const;
  [[nodiscard]] arma::sp_mat sparse(std::size_t view) const;
  [[nodiscard]] arma::mat mean() const;

  [[nodiscard]] const detail::GraphMatrix& operator[](std::size_t view) const {
    return matrices_.at(view);
  }
  /// Σ w_v A_v / Σ w_v, which is sparse if they all are.
  [[nodiscard]] detail::GraphMatrix weighted_mean(const arma::vec& weights) const;

 private:
  std::vector<detail::GraphMatrix> matrices_;
};

}  // namespace gramsmith
