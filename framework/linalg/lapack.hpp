#pragma once

#include <cstddef>
#include <string>
#include <vector>

// The BLAS and LAPACK calls that Armadillo lacks or would allocate for. Armadillo declares some of
// the same symbols with other types, so this file's source must not include it.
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

/// A symmetric matrix, stored by columns, of which only the lower triangle is read or written.
struct Symmetric {
  double* data;
  std::size_t n;
  std::size_t stride;

  [[nodiscard]] double* from_diagonal(std::size_t column) const {
    return data + (column * (stride + 1));
  }
  [[nodiscard]] Symmetric without_first() const { return {from_diagonal(1), n - 1, stride}; }
  [[nodiscard]] Patch<double> patch() const { return {data, n, n, stride}; }
};

/// Contiguous columns, as many rows as the symmetric matrix that they go with.
struct Columns {
  const double* data;
  std::size_t count;
};

/// product ← A B
void multiply(Symmetric a, Columns b, double* product);

/// A ← keep·A + scale·B Bᵀ
void add_outer(Symmetric a, double keep, double scale, Columns b);

/// A ← A + scale·(B Cᵀ + C Bᵀ)
void add_cross(Symmetric a, double scale, Columns b, Columns c);

/// to ← scale·from
void copy_scaled(Symmetric from, double scale, Symmetric to);

void add_to_diagonal(Symmetric a, double shift);

double frobenius_norm(Symmetric a);

/// By a Cholesky factorisation, which overwrites A.
bool is_positive_definite(Symmetric a);

/// Turns the factor that this leaves into the inverse of the matrix.
void invert_from_cholesky(Symmetric factor);

/// LAPACK's scratch memory, kept between calls.
class Workspace {
 public:
  /// Asks the routine what it needs, and then runs it. Throws if it fails.
  template <class Routine>
  void run(const char* name, const Routine& routine);

 private:
  std::vector<double> reals_;
  std::vector<int> integers_;
};

/// LAPACK's divide-and-conquer eigensolver.
class FullEigensolver {
 public:
  /// Writes the ascending eigenvalues, and overwrites all of A with the eigenvectors.
  void decompose(Symmetric a, double* values) { run('V', a, values); }

  /// Writes the ascending eigenvalues, and destroys A's lower triangle.
  void values_only(Symmetric a, double* values) { run('N', a, values); }

 private:
  void run(char job, Symmetric a, double* values);

  Workspace workspace_;
};

/// The stages of `FullEigensolver` apart, so that the eigenvalues can decide which eigenvectors are
/// worth the last one.
class StagedEigensolver {
 public:
  /// Writes the ascending eigenvalues. A then holds reflections, which `top_vectors` needs.
  void find_values(Symmetric a, double* values);

  /// The eigenvectors of the `count` largest, once for each `find_values`, and valid until the
  /// next.
  double* top_vectors(Symmetric a, std::size_t count);

 private:
  std::vector<double> reflection_scales_;
  std::vector<double> vectors_;
  Workspace workspace_;
};

/// Writes the eigenvectors of the `count` smallest eigenvalues, and destroys A's lower triangle.
/// Returns false if LAPACK's dsyevr failed, as it sometimes does on clustered eigenvalues.
bool bottom_eigenvectors(Symmetric a, std::size_t count, double* vectors);

/// The build, processor kernels and thread count of OpenBLAS, or "not OpenBLAS".
std::string blas_description();

}  // namespace gramsmith::detail
