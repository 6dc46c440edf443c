#include <algorithm>
#include <dlfcn.h>
#include <stdexcept>

#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/kernels/lapack.hpp>

// The trailing size_t arguments are the lengths that Fortran passes for character arguments.
// NOLINTBEGIN(readability-identifier-naming,readability-named-parameter)
extern "C" {
void dsymm_(const char*, const char*, const int*, const int*, const double*, const double*,
            const int*, const double*, const int*, const double*, double*, const int*, std::size_t,
            std::size_t);
void dsyrk_(const char*, const char*, const int*, const int*, const double*, const double*,
            const int*, const double*, double*, const int*, std::size_t, std::size_t);
void dsyr2k_(const char*, const char*, const int*, const int*, const double*, const double*,
             const int*, const double*, const int*, const double*, double*, const int*, std::size_t,
             std::size_t);
void dpotrf_(const char*, const int*, double*, const int*, int*, std::size_t);
void dsyevd_(const char*, const char*, const int*, double*, const int*, double*, double*,
             const int*, int*, const int*, int*, std::size_t, std::size_t);
double dlansy_(const char*, const char*, const int*, const double*, const int*, double*,
               std::size_t, std::size_t);
}
// NOLINTEND(readability-identifier-naming,readability-named-parameter)

namespace gramsmith::detail {
namespace {

constexpr double one = 1.0;
constexpr double zero = 0.0;

/// Sizes as Fortran takes them. A leading dimension is at least 1, even for an empty matrix.
struct Sizes {
  explicit Sizes(Symmetric a, std::size_t columns = 0)
      : n(static_cast<int>(a.n)),
        rows(std::max(n, 1)),
        stride(std::max(static_cast<int>(a.stride), 1)),
        count(static_cast<int>(columns)) {}
  int n;
  int rows;
  int stride;
  int count;
};

template <class Function>
Function* openblas_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

}  // namespace

void multiply(Symmetric a, Columns b, double* product) {
  const Sizes size(a, b.count);
  dsymm_("L", "L", &size.n, &size.count, &one, a.data, &size.stride, b.data, &size.rows, &zero,
         product, &size.rows, 1, 1);
}

void add_outer(Symmetric a, double keep, double scale, Columns b) {
  const Sizes size(a, b.count);
  dsyrk_("L", "N", &size.n, &size.count, &scale, b.data, &size.rows, &keep, a.data, &size.stride, 1,
         1);
}

void add_cross(Symmetric a, double scale, Columns b, Columns c) {
  const Sizes size(a, b.count);
  dsyr2k_("L", "N", &size.n, &size.count, &scale, b.data, &size.rows, c.data, &size.rows, &one,
          a.data, &size.stride, 1, 1);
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
  const Sizes size(a);
  return dlansy_("F", "L", &size.n, a.data, &size.stride, nullptr, 1, 1);
}

bool is_positive_definite(Symmetric a) {
  const Sizes size(a);
  int info = 0;
  dpotrf_("L", &size.n, a.data, &size.stride, &info, 1);
  return info == 0;
}

void FullEigensolver::run(char job, Symmetric a, double* values) {
  const Sizes size(a);
  int info = 0;
  const auto call = [&](int work_size, int integer_work_size) {
    dsyevd_(&job, "L", &size.n, a.data, &size.stride, values, work_.data(), &work_size,
            integer_work_.data(), &integer_work_size, &info, 1, 1);
  };
  const auto grow = [](auto& work, auto needed) {
    work.resize(std::max(work.size(), static_cast<std::size_t>(needed)));
  };
  grow(work_, 1);
  grow(integer_work_, 1);
  call(-1, -1);
  grow(work_, work_[0]);
  grow(integer_work_, integer_work_[0]);
  call(static_cast<int>(work_.size()), static_cast<int>(integer_work_.size()));
  if (info != 0) {
    throw std::runtime_error(concat("LAPACK's dsyevd failed with info = ", info));
  }
}

bool set_blas_threads(int threads) {
  auto* set = openblas_function<void(int)>("openblas_set_num_threads");
  if (set != nullptr) {
    set(threads);
  }
  return set != nullptr;
}

std::string blas_description() {
  auto* configuration = openblas_function<char*()>("openblas_get_config");
  auto* threads = openblas_function<int()>("openblas_get_num_threads");
  if (configuration == nullptr || threads == nullptr) {
    return "not OpenBLAS";
  }
  return concat(configuration(), ", ", threads(), " threads");
}

}  // namespace gramsmith::detail
