#include <algorithm>
#include <stdexcept>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/loaded_function.hpp>
#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/framework/linalg/lapack.hpp>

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
void dsytrd_(const char*, const int*, double*, const int*, double*, double*, double*, double*,
             const int*, int*, std::size_t);
void dstedc_(const char*, const int*, double*, double*, double*, const int*, double*, const int*,
             int*, const int*, int*, std::size_t);
void dormtr_(const char*, const char*, const char*, const int*, const int*, double*, const int*,
             const double*, double*, const int*, double*, const int*, int*, std::size_t,
             std::size_t, std::size_t);
void dsyevr_(const char*, const char*, const char*, const int*, double*, const int*, const double*,
             const double*, const int*, const int*, const double*, int*, double*, double*,
             const int*, int*, double*, const int*, int*, const int*, int*, std::size_t,
             std::size_t, std::size_t);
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

/// Counts of −1 ask a routine for the sizes that it wants.
struct Scratch {
  double* reals;
  int real_count;
  int* integers;
  int integer_count;
};

}  // namespace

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
  if (info != 0) {
    throw std::runtime_error(concat("LAPACK's ", name, " failed with info = ", info));
  }
}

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
  workspace_.run("dsyevd", [&](const Scratch& work, int* info) {
    dsyevd_(&job, "L", &size.n, a.data, &size.stride, values, work.reals, &work.real_count,
            work.integers, &work.integer_count, info, 1, 1);
  });
}

void StagedEigensolver::find_values(Symmetric a, double* values) {
  const Sizes size(a);
  std::vector<double> subdiagonal(a.n);
  reflection_scales_.resize(a.n);
  vectors_.resize(a.n * a.n);
  workspace_.run("dsytrd", [&](const Scratch& work, int* info) {
    dsytrd_("L", &size.n, a.data, &size.stride, values, subdiagonal.data(),
            reflection_scales_.data(), work.reals, &work.real_count, info, 1);
  });
  workspace_.run("dstedc", [&](const Scratch& work, int* info) {
    dstedc_("I", &size.n, values, subdiagonal.data(), vectors_.data(), &size.rows, work.reals,
            &work.real_count, work.integers, &work.integer_count, info, 1);
  });
}

double* StagedEigensolver::top_vectors(Symmetric a, std::size_t count) {
  const Sizes size(a, count);
  double* top = vectors_.data() + ((a.n - count) * a.n);
  workspace_.run("dormtr", [&](const Scratch& work, int* info) {
    dormtr_("L", "L", "N", &size.n, &size.count, a.data, &size.stride, reflection_scales_.data(),
            top, &size.rows, work.reals, &work.real_count, info, 1, 1, 1);
  });
  return top;
}

bool bottom_eigenvectors(Symmetric a, std::size_t count, double* vectors) {
  const Sizes size(a, count);
  constexpr int first = 1;
  std::vector<double> values(a.n);
  std::vector<int> supports(2 * a.n);
  int found = 0;
  int info = 0;
  Workspace().run("dsyevr", [&](const Scratch& work, int* /*fatal*/) {
    dsyevr_("V", "I", "L", &size.n, a.data, &size.stride, &zero, &zero, &first, &size.count, &zero,
            &found, values.data(), vectors, &size.rows, supports.data(), work.reals,
            &work.real_count, work.integers, &work.integer_count, &info, 1, 1, 1);
  });
  return info == 0 && found == size.count;
}

std::string blas_description() {
  auto* configuration = loaded_function<char*()>("openblas_get_config");
  return configuration != nullptr ? concat(configuration(), ", ", thread_count(), " threads")
                                  : "not OpenBLAS";
}

}  // namespace gramsmith::detail
