#pragma once

#include <cstddef>
#include <vector>

// BLAS and LAPACK on parts of matrices, in either precision. As with lapack.hpp, this file's source
// must not include Armadillo.
namespace gramsmith::detail {

/// Part of a matrix that is stored by columns.
template <class T>
struct Patch {
  T* data;
  std::size_t rows;
  std::size_t columns;
  std::size_t stride;

  [[nodiscard]] T* column(std::size_t j) const { return data + (j * stride); }
  [[nodiscard]] Patch some_rows(std::size_t first, std::size_t count) const {
    return {data + first, count, columns, stride};
  }
  [[nodiscard]] Patch some_columns(std::size_t first, std::size_t count) const {
    return {column(first), rows, count, stride};
  }
  operator Patch<const T>() const { return {data, rows, columns, stride}; }
};

/// All of an Armadillo matrix.
template <class Matrix>
auto whole(Matrix& matrix) {
  return Patch{matrix.memptr(), matrix.n_rows, matrix.n_cols, matrix.n_rows};
}

enum class Form : char { plain = 'N', transposed = 'T' };

/// Symmetric and triangular matrices are their lower triangles.
template <class T>
class Blas {
 public:
  using In = Patch<const T>;
  using Out = Patch<T>;

  /// C ← scale·A B + keep·C, with each factor in its form.
  static void multiply(T scale, In a, Form of_a, In b, Form of_b, T keep, Out c);

  /// C ← scale·A Aᵀ + keep·C, with A in its form.
  static void square(T scale, In a, Form of_a, T keep, Out c);

  /// A ← L, where A = L Lᵀ. Returns false if A is not positive definite.
  static bool cholesky(Out a);

  /// B ← L⁻¹ B, with L in its form.
  static void divide(In l, Form of_l, Out b);

  /// Writes the ascending eigenvalues, and overwrites all of A with the eigenvectors.
  void decompose(Out a, T* values);

 private:
  std::vector<T> reals_;
  std::vector<int> integers_;
};

extern template class Blas<float>;
extern template class Blas<double>;

}  // namespace gramsmith::detail
