#include <cmath>
#include <limits>

#include <gramsmith/solvers/factored/near_diagonal.hpp>
#include <gramsmith/solvers/factored/row_products.hpp>

namespace gramsmith::detail {

template <class T>
bool NearDiagonal<T>::decompose(Workers& workers, arma::Mat<T>& matrix, arma::uword tail,
                                arma::vec& values) {
  const SerialBlas serial;
  rotate_tail(matrix, tail);
  if (!find_angles(matrix)) {
    return false;
  }
  gram_.set_size(arma::size(rows_));
  RowProducts<T>::symmetric_inner(workers, whole(rows_), whole(rows_), whole(gram_));
  if (!Blas<T>::cholesky(whole(gram_))) {
    return false;
  }
  RowProducts<T>::divide(workers, whole(gram_), whole(rows_));
  beside_tail_ = rows_.tail_cols(tail) * tail_vectors_.t();
  rows_.tail_cols(tail) = beside_tail_;
  gram_ = rows_.t();
  const arma::uvec order = arma::stable_sort_index(values_, "descend");
  matrix = gram_.cols(order);
  values = arma::conv_to<arma::vec>::from(values_(order));
  return true;
}

template <class T>
void NearDiagonal<T>::rotate_tail(const arma::Mat<T>& matrix, arma::uword tail) {
  const arma::uword head = matrix.n_rows - tail;
  diagonal_ = matrix.diag();
  tail_vectors_ = -matrix.submat(head, head, arma::size(tail, tail));
  blas_.decompose(whole(tail_vectors_), diagonal_.memptr() + head);
  diagonal_.tail(tail) *= -1;
  beside_tail_.set_size(tail, head);
  Blas<T>::multiply(1, whole(tail_vectors_), Form::transposed,
                    whole(matrix).some_rows(head, tail).some_columns(0, head), Form::plain, 0,
                    whole(beside_tail_));
}

template <class T>
bool NearDiagonal<T>::find_angles(const arma::Mat<T>& matrix) {
  const arma::uword size = matrix.n_rows;
  const arma::uword head = beside_tail_.n_cols;
  values_ = diagonal_;
  turned_.zeros(size);
  gram_.zeros(size, size);
  const auto turn = [&](arma::uword j, arma::uword first, arma::uword count, const T* entries) {
    const T own = diagonal_[j];
    const T* others = diagonal_.memptr() + first;
    T* tangents = gram_.colptr(j) + first;
    T* values = values_.memptr() + first;
    T* turned = turned_.memptr() + first;
    T rise = 0;
    T squares = 0;
#pragma omp simd reduction(+ : rise, squares)
    for (arma::uword k = 0; k < count; ++k) {
      // Jacobi's tangent without its root: right to third order, and where the gap closes.
      const T gap = own - others[k];
      const T sum = std::abs(gap) + std::abs(entries[k]);
      const T tangent =
          entries[k] * std::copysign(sum, gap) /
          ((std::abs(gap) * sum) + (entries[k] * entries[k]) + std::numeric_limits<T>::min());
      tangents[k] = tangent;
      values[k] -= tangent * entries[k];
      turned[k] += tangent * tangent;
      rise += tangent * entries[k];
      squares += tangent * tangent;
    }
    values_[j] += rise;
    turned_[j] += squares;
  };
  for (arma::uword j = 0; j < head; ++j) {
    turn(j, j + 1, head - j - 1, matrix.colptr(j) + j + 1);
    turn(j, head, size - head, beside_tail_.colptr(j));
  }
  // Rotations disturb each other once a vector takes part in several large ones.
  constexpr T most_mean_turn{0.6};
  constexpr T most_turn{4};
  if (arma::mean(turned_) > most_mean_turn || turned_.max() > most_turn) {
    return false;
  }
  rows_ = gram_.t();
  rows_ -= gram_;
  rows_.diag().ones();
  return true;
}

template class NearDiagonal<float>;
template class NearDiagonal<double>;

}  // namespace gramsmith::detail
