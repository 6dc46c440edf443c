#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include <armadillo>

#include <gramsmith/framework/graphs/graph_matrix.hpp>

namespace gramsmith::detail {

/// A sparse result, which builds its dense form once if that is asked for. Copies share both.
class SparseGraph {
 public:
  explicit SparseGraph(arma::sp_mat matrix) : forms_(std::make_shared<Forms>()) {
    forms_->sparse = std::move(matrix);
    forms_->sparse.sync();
  }

  [[nodiscard]] const arma::sp_mat& matrix() const { return forms_->sparse; }

  /// Throws `InputError` if it would not fit in memory.
  [[nodiscard]] const arma::mat& dense() const {
    const std::scoped_lock lock(forms_->building);
    if (forms_->dense.size() == 0) {
      forms_->dense = GraphMatrix::borrow(forms_->sparse).to_dense();
    }
    return forms_->dense.dense();
  }

 private:
  struct Forms {
    arma::sp_mat sparse;
    GraphMatrix dense;
    std::mutex building;
  };

  std::shared_ptr<Forms> forms_;
};

}  // namespace gramsmith::detail
