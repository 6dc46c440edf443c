// Times `read_dataset` on the file given. compare_read_with_pandas.py runs it.
#include <iostream>
#include <string>

#include <benchmark/benchmark.h>

#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/framework/base/system_files.hpp>

namespace {

void time_reading(benchmark::State& state, const std::string& path) {
  double matrix_bytes = 0.0;
  for ([[maybe_unused]] const auto repetition : state) {
    matrix_bytes =
        static_cast<double>(sizeof(double) * gramsmith::read_dataset(path).values.n_elem);
  }
  // Not getrusage, whose peak may be that of the process which started this one.
  const double kilobytes =
      gramsmith::detail::number_in("/proc/self/status", "VmHWM:").value_or(0.0);
  state.counters["peak_over_matrix"] = 1024 * kilobytes / matrix_bytes;
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    std::cerr << "usage: gramsmith_read_benchmark DENSE_FILE\n";
    return 2;
  }
  benchmark::RegisterBenchmark("read", time_reading, argv[1])
      ->Iterations(1)
      ->Unit(benchmark::kSecond);
  benchmark::RunSpecifiedBenchmarks();
}
