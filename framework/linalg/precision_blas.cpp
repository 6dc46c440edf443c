#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>
#include <type_traits>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/precision_blas.hpp>

namespace {

// The trailing size_t arguments are the lengths that Fortran passes for character arguments.
using Flag = const char*;
using Count = const int*;
using Length = std::size_t;
template <class T>
using Gemm = void(Flag, Flag, Count, Count, Count, const T*, const T*, Count, const T*, Count,
                  const T*, T*, Count, Length, Length);
template <class T>
using Syrk = void(Flag, Flag, Count, Count, const T*, const T*, Count, const T*, T*, Count, Length,
                  Length);
template <class T>
using Trsm = void(Flag, Flag, Flag, Flag, Count, Count, const T*, const T*, Count, T*, Count,
                  Length, Length, Length, Length);
template <class T>
using Potrf = void(Flag, Count, T*, Count, int*, Length);
template <class T>
using Syevd = void(Flag, Flag, Count, T*, Count, T*, T*, Count, int*, Count, int*, Length, Length);

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
Gemm<float> sgemm_;
Gemm<double> dgemm_;
Syrk<float> ssyrk_;
Syrk<double> dsyrk_;
Trsm<float> strsm_;
Trsm<double> dtrsm_;
Potrf<float> spotrf_;
Potrf<double> dpotrf_;
Syevd<float> ssyevd_;
Syevd<double> dsyevd_;
}
// NOLINTEND(readability-identifier-naming)

namespace gramsmith::detail {
namespace {

template <class T, class Single, class Double>
constexpr auto* routine(Single* single, Double* twice) {
  if constexpr (std::is_same_v<T, float>) {
    return single;
  } else {
    return twice;
  }
}

/// A value that Fortran takes by address, alive until the end of the call.
template <class Value>
struct Argument {
  Value value;
  operator const Value*() const { return &value; }
};

Argument<int> count(std::size_t value) { return {static_cast<int>(value)}; }
Argument<char> flag(Form form) { return {static_cast<char>(form)}; }

/// At least 1, even for an empty matrix.
template <class T>
Argument<int> stride(Patch<T> patch) {
  return count(std::max<std::size_t>(patch.stride, 1));
}

/// Returns LAPACK's `info`.
template <class T>
int syevd(Patch<T> a, T* values, std::vector<T>& reals, std::vector<int>& integers) {
  // LAPACK's documented minimum, with room for blocking. A query would round it to a float.
  const std::size_t n = a.rows;
  reals.resize(std::max(reals.size(), 1 + (70 * n) + (2 * n * n)));
  integers.resize(std::max(integers.size(), 3 + (5 * n)));
  int info = 0;
  routine<T>(ssyevd_, dsyevd_)("V", "L", count(n), a.data, stride(a), values, reals.data(),
                               count(reals.size()), integers.data(), count(integers.size()), &info,
                               1, 1);
  return info;
}

}  // namespace

template <class T>
void Blas<T>::multiply(T scale, In a, Form of_a, In b, Form of_b, T keep, Out c) {
  routine<T>(sgemm_, dgemm_)(flag(of_a), flag(of_b), count(c.rows), count(c.columns),
                             count(of_a == Form::plain ? a.columns : a.rows), &scale, a.data,
                             stride(a), b.data, stride(b), &keep, c.data, stride(c), 1, 1);
}

template <class T>
void Blas<T>::square(T scale, In a, Form of_a, T keep, Out c) {
  routine<T>(ssyrk_, dsyrk_)("L", flag(of_a), count(c.rows),
                             count(of_a == Form::plain ? a.columns : a.rows), &scale, a.data,
                             stride(a), &keep, c.data, stride(c), 1, 1);
}

template <class T>
bool Blas<T>::cholesky(Out a) {
  int info = 0;
  routine<T>(spotrf_, dpotrf_)("L", count(a.rows), a.data, stride(a), &info, 1);
  return info == 0;
}

template <class T>
void Blas<T>::divide(In l, Form of_l, Out b) {
  const T one = 1;
  routine<T>(strsm_, dtrsm_)("L", "L", flag(of_l), "N", count(b.rows), count(b.columns), &one,
                             l.data, stride(l), b.data, stride(b), 1, 1, 1, 1);
}

template <class T>
void Blas<T>::decompose(Out a, T* values) {
  const std::size_t n = a.rows;
  std::vector<double> wide(std::is_same_v<T, float> ? n * n : 0);
  for (std::size_t j = 0; j < n && !wide.empty(); ++j) {
    std::copy_n(a.column(j) + j, n - j, &wide[(j * n) + j]);
  }
  int info = syevd(a, values, reals_, integers_);
  // OpenBLAS's SSE kernel for ssymv, which it picks on processors that it does not know, spreads
  // any NaN that an earlier call left in its scratch memory.
  const auto is_nan = [](T value) { return std::isnan(value); };
  if (!wide.empty() && (info != 0 || std::any_of(values, values + n, is_nan))) {
    std::vector<double> wide_values(n);
    std::vector<double> wide_reals;
    info = syevd<double>({wide.data(), n, n, n}, wide_values.data(), wide_reals, integers_);
    const auto narrow = [](double value) { return static_cast<T>(value); };
    std::ranges::transform(wide_values, values, narrow);
    for (std::size_t j = 0; j < n; ++j) {
      std::ranges::transform(std::span(wide).subspan(j * n, n), a.column(j), narrow);
    }
  }
  if (info != 0) {
    throw std::runtime_error(concat("LAPACK's syevd failed with info = ", info));
  }
}

template class Blas<float>;
template class Blas<double>;

}  // namespace gramsmith::detail
