#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/loaded_function.hpp>
#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/framework/linalg/lapack.hpp>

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

// NOLINTBEGIN(readability-identifier-naming,readability-named-parameter)
extern "C" {
Gemm<float> sgemm_;
Gemm<double> dgemm_;
Syrk<float> ssyrk_;
Syrk<double> dsyrk_;
Trsm<float> strsm_;
Trsm<double> dtrsm_;
Potrf<float> spotrf_;
Potrf<double> dpotrf_;
Potrf<double> dpotri_;
Syevd<float> ssyevd_;
Syevd<double> dsyevd_;
void dsymm_(Flag, Flag, Count, Count, const double*, const double*, Count, const double*, Count,
            const double*, double*, Count, Length, Length);
void dsyr2k_(Flag, Flag, Count, Count, const double*, const double*, Count, const double*, Count,
             const double*, double*, Count, Length, Length);
void dsytrd_(Flag, Count, double*, Count, double*, double*, double*, double*, Count, int*, Length);
void dstedc_(Flag, Count, double*, double*, double*, Count, double*, Count, int*, Count, int*,
             Length);
void dormtr_(Flag, Flag, Flag, Count, Count, double*, Count, const double*, double*, Count, double*,
             Count, int*, Length, Length, Length);
void dsyevr_(Flag, Flag, Flag, Count, double*, Count, const double*, const double*, Count, Count,
             const double*, int*, double*, double*, Count, int*, double*, Count, int*, Count, int*,
             Length, Length, Length);
double dlansy_(Flag, Flag, Count, const double*, Count, double*, Length, Length);
}
// NOLINTEND(readability-identifier-naming,readability-named-parameter)

namespace gramsmith::detail {
namespace {

constexpr double one = 1.0;
constexpr double zero = 0.0;

template <class T, class Single, class Double>
constexpr auto* in_precision(Single* single, Double* twice) {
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

Argument<int> integer(std::size_t value) { return {static_cast<int>(value)}; }
Argument<char> flag(Form form) { return {static_cast<char>(form)}; }

/// At least 1, even for an empty matrix.
Argument<int> stride(std::size_t value) { return integer(std::max<std::size_t>(value, 1)); }

void require_success(const char* routine, int info) {
  if (info != 0) {
    throw std::runtime_error(concat("LAPACK's ", routine, " failed with info = ", info));
  }
}

/// Counts of −1 ask a routine for the sizes that it wants.
struct Scratch {
  double* reals;
  int real_count;
  int* integers;
  int integer_count;
};

/// Returns LAPACK's `info`.
template <class T>
int syevd(Patch<T> a, T* values, std::vector<T>& reals, std::vector<int>& integers) {
  // LAPACK's documented minimum, with room for blocking. A query would round it to a float.
  const std::size_t n = a.rows;
  reals.resize(std::max(reals.size(), 1 + (70 * n) + (2 * n * n)));
  integers.resize(std::max(integers.size(), 3 + (5 * n)));
  int info = 0;
  in_precision<T>(ssyevd_, dsyevd_)("V", "L", integer(n), a.data, stride(a.stride), values,
                                    reals.data(), integer(reals.size()), integers.data(),
                                    integer(integers.size()), &info, 1, 1);
  return info;
}

}  // namespace

template <class T>
void Blas<T>::multiply(T scale, In a, Form of_a, In b, Form of_b, T keep, Out c) {
  in_precision<T>(sgemm_, dgemm_)(flag(of_a), flag(of_b), integer(c.rows), integer(c.columns),
                                  integer(of_a == Form::plain ? a.columns : a.rows), &scale, a.data,
                                  stride(a.stride), b.data, stride(b.stride), &keep, c.data,
                                  stride(c.stride), 1, 1);
}

template <class T>
void Blas<T>::square(T scale, In a, Form of_a, T keep, Out c) {
  in_precision<T>(ssyrk_, dsyrk_)("L", flag(of_a), integer(c.rows),
                                  integer(of_a == Form::plain ? a.columns : a.rows), &scale, a.data,
                                  stride(a.stride), &keep, c.data, stride(c.stride), 1, 1);
}

template <class T>
bool Blas<T>::cholesky(Out a) {
  int info = 0;
  in_precision<T>(spotrf_, dpotrf_)("L", integer(a.rows), a.data, stride(a.stride), &info, 1);
  return info == 0;
}

template <class T>
void Blas<T>::divide(In l, Form of_l, Out b) {
  const T scale = 1;
  in_precision<T>(strsm_, dtrsm_)("L", "L", flag(of_l), "N", integer(b.rows), integer(b.columns),
                                  &scale, l.data, stride(l.stride), b.data, stride(b.stride), 1, 1,
                                  1, 1);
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
  require_success("syevd", info);
}

template class Blas<float>;
template class Blas<double>;

template <class Routine>
void Workspace::run(const char* name, const Routine& routine) {
  double reals = 1.0;
  int integers = 1;
  int info = 0;
  routine(Scratch{&reals, -1, &integers, -1}, &info);
  reals_.resize(std::max(reals_.size(), static_cast<std::size_t>(std::max(reals, 1.0))));
  integers_.resize(std::max(integers_.size(), static_cast<std::size_t>(integers)));
  routine(Scratch{reals_.data(), static_cast<int>(reals_.size()), integers_.data(),
                  static_cast<int>(integers_.size())},
          &info);
  require_success(name, info);
}

void multiply(Symmetric a, Columns b, double* product) {
  dsymm_("L", "L", integer(a.n), integer(b.count), &one, a.data, stride(a.stride), b.data,
         stride(a.n), &zero, product, stride(a.n), 1, 1);
}

void add_outer(Symmetric a, double keep, double scale, Columns b) {
  Blas<double>::square(scale, {b.data, a.n, b.count, a.n}, Form::plain, keep, a.patch());
}

void add_cross(Symmetric a, double scale, Columns b, Columns c) {
  dsyr2k_("L", "N", integer(a.n), integer(b.count), &scale, b.data, stride(a.n), c.data,
          stride(a.n), &one, a.data, stride(a.stride), 1, 1);
}

void copy_scaled(Symmetric from, double scale, Symmetric to) {
  for (std::size_t j = 0; j < from.n; ++j) {
    const double* column = from.from_diagonal(j);
    std::transform(column, column + (from.n - j), to.from_diagonal(j),
                   [scale](double entry) { return scale * entry; });
  }
}

void add_to_diagonal(Symmetric a, double shift) {
  for (std::size_t j = 0; j < a.n; ++j) {
    *a.from_diagonal(j) += shift;
  }
}

double frobenius_norm(Symmetric a) {
  return dlansy_("F", "L", integer(a.n), a.data, stride(a.stride), nullptr, 1, 1);
}

bool is_positive_definite(Symmetric a) { return Blas<double>::cholesky(a.patch()); }

void invert_from_cholesky(Symmetric factor) {
  int info = 0;
  dpotri_("L", integer(factor.n), factor.data, stride(factor.stride), &info, 1);
  require_success("dpotri", info);
}

void FullEigensolver::run(char job, Symmetric a, double* values) {
  workspace_.run("dsyevd", [&](const Scratch& work, int* info) {
    dsyevd_(&job, "L", integer(a.n), a.data, stride(a.stride), values, work.reals, &work.real_count,
            work.integers, &work.integer_count, info, 1, 1);
  });
}

void StagedEigensolver::find_values(Symmetric a, double* values) {
  std::vector<double> subdiagonal(a.n);
  reflection_scales_.resize(a.n);
  vectors_.resize(a.n * a.n);
  workspace_.run("dsytrd", [&](const Scratch& work, int* info) {
    dsytrd_("L", integer(a.n), a.data, stride(a.stride), values, subdiagonal.data(),
            reflection_scales_.data(), work.reals, &work.real_count, info, 1);
  });
  workspace_.run("dstedc", [&](const Scratch& work, int* info) {
    dstedc_("I", integer(a.n), values, subdiagonal.data(), vectors_.data(), stride(a.n), work.reals,
            &work.real_count, work.integers, &work.integer_count, info, 1);
  });
}

double* StagedEigensolver::top_vectors(Symmetric a, std::size_t count) {
  double* top = vectors_.data() + ((a.n - count) * a.n);
  workspace_.run("dormtr", [&](const Scratch& work, int* info) {
    dormtr_("L", "L", "N", integer(a.n), integer(count), a.data, stride(a.stride),
            reflection_scales_.data(), top, stride(a.n), work.reals, &work.real_count, info, 1, 1,
            1);
  });
  return top;
}

bool bottom_eigenvectors(Symmetric a, std::size_t count, double* vectors) {
  std::vector<double> values(a.n);
  std::vector<int> supports(2 * a.n);
  int found = 0;
  int info = 0;
  Workspace().run("dsyevr", [&](const Scratch& work, int* /*fatal*/) {
    dsyevr_("V", "I", "L", integer(a.n), a.data, stride(a.stride), &zero, &zero, integer(1),
            integer(count), &zero, &found, values.data(), vectors, stride(a.n), supports.data(),
            work.reals, &work.real_count, work.integers, &work.integer_count, &info, 1, 1, 1);
  });
  return info == 0 && std::cmp_equal(found, count);
}

std::string blas_description() {
  auto* configuration = loaded_function<char*()>("openblas_get_config");
  return configuration != nullptr ? concat(configuration(), ", ", thread_count(), " threads")
                                  : "not OpenBLAS";
}

}  // namespace gramsmith::detail
