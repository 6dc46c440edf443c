// Times SMKL against its published steps, and measures their memory: see docs/performance.md.
#include <fstream>
#include <iostream>
#include <list>
#include <malloc.h>
#include <set>

#include <benchmark/benchmark.h>

#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/framework/base/system_files.hpp>
#include <gramsmith/framework/linalg/lapack.hpp>
#include <gramsmith/gramsmith.hpp>

namespace gramsmith::detail {
namespace {

/// Memory is measured first, while freed matrices go back to the system at once and the heap has no
/// holes. Times are taken with the limits that glibc settles on by itself.
void keep_freed_memory(bool keep) {
  mallopt(M_MMAP_THRESHOLD, keep ? 32 << 20 : 16 << 10);
  mallopt(M_TRIM_THRESHOLD, keep ? 64 << 20 : 16 << 10);
}

struct Case {
  std::string name;
  Dataset data;
  arma::uword clusters;
  /// Fewer if the exact method converges sooner. The first rounds are its dearest.
  std::size_t rounds = 30;
  std::optional<double> exact_seconds{};

  [[nodiscard]] KernelList kernels() const {
    return data.visit([](const auto& matrix) { return kernel_bank(matrix); });
  }
};

void time_exact(benchmark::State& state, Case& problem) {
  keep_freed_memory(true);
  const KernelList kernels = problem.kernels();
  double seconds = 0.0;
  for ([[maybe_unused]] const auto repetition : state) {
    const AlternatingResult result = SMKL{SpectralIndicator{problem.clusters}}.solve(
        kernels, {.max_iterations = problem.rounds});
    state.SetIterationTime(result.seconds());
    seconds += result.seconds();
    problem.rounds = result.iterations();
    state.SetLabel(concat(problem.rounds, " rounds, J = ", std::to_string(result.objective())));
  }
  problem.exact_seconds = seconds / static_cast<double>(state.iterations());
}

void time_clipped(benchmark::State& state, Case& problem) {
  keep_freed_memory(true);
  const KernelList kernels = problem.kernels();
  double seconds = 0.0;
  for ([[maybe_unused]] const auto repetition : state) {
    const AlternatingResult result = SMKLClipped{SpectralIndicator{problem.clusters}}.solve(
        kernels, {.tolerance = 1e-300, .max_iterations = problem.rounds});
    state.SetIterationTime(result.seconds());
    seconds += result.seconds();
    state.SetLabel(
        concat(result.iterations(), " rounds, J = ", std::to_string(result.objective())));
  }
  if (problem.exact_seconds) {
    state.counters["exact/clipped"] =
        *problem.exact_seconds * static_cast<double>(state.iterations()) / seconds;
  }
}

/// A line of Linux's account of this process.
double resident_bytes(const std::string& key) {
  return 1024 * number_in("/proc/self/status", key).value_or(NAN);
}

/// In n² doubles, the kernels included. A first run makes the BLAS touch its own buffers.
void measure_memory(benchmark::State& state, Case& problem) {
  const KernelList kernels = problem.kernels();
  const SMKL solver{SpectralIndicator{problem.clusters}};
  // The tight tolerance makes the graph step work in double precision, which takes the most.
  const AlternatingOptions options{.tolerance = 1e-8, .max_iterations = 2};
  static_cast<void>(solver.solve(kernels, options));
  for ([[maybe_unused]] const auto repetition : state) {
    static_cast<void>(malloc_trim(0));
    std::ofstream("/proc/self/clear_refs") << '5';
    const double before = resident_bytes("VmRSS:");
    state.SetIterationTime(solver.solve(kernels, options).seconds());
    const double matrix = sizeof(double) * static_cast<double>(kernels[0].n_elem);
    state.counters["peak/n²"] =
        static_cast<double>(kernels.size()) + ((resident_bytes("VmHWM:") - before) / matrix);
  }
}

/// Ten groups in 200 dimensions, of which 190 are noise. Such kernels have full rank.
Case generate(arma::uword n) {
  const arma::mat features =
      arma::join_rows(blobs(n, 10, 6.0, n).features, normal_matrix(n, 190, 1));
  return {concat("generated-", n), {.values = features}, 10};
}

Case read_case(const Path& path) {
  Dataset data = read_dataset(path);
  const std::set<std::string> classes(data.true_labels.begin(), data.true_labels.end());
  if (classes.empty()) {
    reject(path.string(), " must be a MAT file of features and true classes");
  }
  return {path.stem(), std::move(data), classes.size()};
}

auto* add(Case& problem, const std::string& what, void (*body)(benchmark::State&, Case&)) {
  return benchmark::RegisterBenchmark((problem.name + "/" + what).c_str(), body, std::ref(problem))
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace
}  // namespace gramsmith::detail

int main(int argc, char** argv) try {
  using namespace gramsmith::detail;
  keep_freed_memory(false);
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("blas", blas_description());
  std::list<Case> cases{generate(200), generate(700), generate(1500)};
  for (const char* argument : std::span(argv + 1, argv + argc)) {
    cases.push_back(read_case(argument));
  }
  for (Case& problem : cases) {
    add(problem, "memory", measure_memory)->Iterations(1);
  }
  for (Case& problem : cases) {
    add(problem, "exact", time_exact);
    add(problem, "clipped", time_clipped);
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
