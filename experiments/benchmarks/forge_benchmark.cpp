// Times NLK by the paper's Algorithm 1, by the tuned path, and rebuilt from other parts: see
// docs/performance.md.
#include <iostream>
#include <list>

#include <benchmark/benchmark.h>
#include <boost/algorithm/string/split.hpp>

#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/framework/linalg/lapack.hpp>
#include <gramsmith/gramsmith.hpp>

namespace gramsmith::detail {
namespace {

struct Case {
  std::string name;
  arma::sp_mat input;
  /// By default half of the trace norm, found before the clock starts.
  std::optional<double> radius{};
  std::optional<Labels> labels{};
  /// Columns P, then the optimum times P.
  arma::mat probe{};
  /// If set, the paper's algorithm runs three iterations and is charged for this many.
  std::optional<double> paper_steps{};
  std::optional<double> paper_seconds{};

  [[nodiscard]] Result solve(const Options& options = {}) const {
    const TraceNormBall ball{radius.value_or(0.0)};
    return labels ? NLKSemi{ball, LabelZero{*labels}}.solve(input, options)
                  : NLK{ball}.solve(input, options);
  }

  /// Also returns the mean time of an iteration. The dense input is made before the clock starts.
  [[nodiscard]] std::pair<Result, double> solve_as_paper() const {
    const TraceNormBall ball{radius.value_or(0.0)};
    const arma::mat dense(input);
    double iteration_seconds = 0.0;
    const Options options{.max_iterations = paper_steps ? 3 : Options{}.max_iterations,
                          .observer = [&](const Progress& progress) {
                            iteration_seconds =
                                progress.seconds / static_cast<double>(progress.iteration);
                            return Control::proceed;
                          }};
    Result result = labels ? PaperAlgorithm<NLKSemi>{ball, LabelZero{*labels}}.solve(dense, options)
                           : PaperAlgorithm<NLK>{ball}.solve(dense, options);
    return {std::move(result), iteration_seconds};
  }

  void prepare() {
    if (!radius) {
      radius = TraceNormBall::default_for(input).radius();
    }
    if (probe.is_empty()) {
      const arma::mat signs = arma::sign(normal_matrix(input.n_rows, 8, 1));
      probe = arma::join_rows(signs, solve({.tolerance = 5e-5}).graph() * signs);
    }
  }

  [[nodiscard]] double error_of(const Result& result) const {
    const arma::mat expected = probe.tail_cols(probe.n_cols / 2);
    return arma::norm(result.graph() * probe.head_cols(probe.n_cols / 2) - expected, "fro") /
           arma::norm(expected, "fro");
  }
};

void describe(benchmark::State& state, const Case& problem, const Result& result) {
  state.counters["error"] = problem.error_of(result);
  state.counters["steps"] = static_cast<double>(result.iterations());
  state.counters["rank"] = static_cast<double>(result.rank().value_or(0));
  state.SetLabel(concat(result.status(), result.factored() ? ", factored" : ", dense"));
}

void measure_paper(benchmark::State& state, Case& problem) {
  problem.prepare();
  double seconds = 0.0;
  for ([[maybe_unused]] const auto repetition : state) {
    const auto [result, iteration_seconds] = problem.solve_as_paper();
    const double charged =
        problem.paper_steps ? *problem.paper_steps * iteration_seconds : result.seconds();
    state.SetIterationTime(charged);
    seconds += charged;
    describe(state, problem, result);
  }
  problem.paper_seconds = seconds / static_cast<double>(state.iterations());
}

void measure_fused(benchmark::State& state, Case& problem, const Options& options) {
  problem.prepare();
  double seconds = 0.0;
  std::optional<Result> last;
  for ([[maybe_unused]] const auto repetition : state) {
    state.SetIterationTime(last.emplace(problem.solve(options)).seconds());
    seconds += last->seconds();
  }
  if (last) {
    describe(state, problem, *last);
  }
  if (problem.paper_seconds) {
    state.counters["speedup"] =
        *problem.paper_seconds * static_cast<double>(state.iterations()) / seconds;
  }
}

void compare_with_one_thread(benchmark::State& state, Case& problem) {
  problem.prepare();
  double one_seconds = 0.0;
  double all_seconds = 0.0;
  for ([[maybe_unused]] const auto repetition : state) {
    all_seconds += problem.solve().seconds();
    const SerialBlas serial;
    const double seconds = problem.solve().seconds();
    state.SetIterationTime(seconds);
    one_seconds += seconds;
  }
  state.counters["over_all_threads"] = one_seconds / all_seconds;
}

// NLK's sets as a user would write them, with no help from the library.
struct OwnNonnegative {
  static constexpr std::string_view name = "own-nonnegative";
  static Interval bounds(arma::uword /*i*/, arma::uword /*j*/) { return {.lower = 0.0}; }
};

struct OwnPsd {
  static constexpr std::string_view name = "own-psd";
  static constexpr bool implies_psd = true;
  static void project_spectrum(arma::vec& values) { values.clamp(0.0, arma::datum::inf); }
};

struct OwnBall {
  static constexpr std::string_view name = "own-ball";
  double radius;
  void project_spectrum(arma::vec& values) const {
    const arma::vec sums = arma::cumsum(arma::sort(arma::abs(values), "descend"));
    const arma::vec counts = arma::regspace(1.0, static_cast<double>(values.n_elem));
    const double shift = std::max(arma::max((sums - radius) / counts), 0.0);
    values -= arma::clamp(values, -shift, shift);
  }
};

using OwnNLK = SplittingALM<Frobenius, OwnPsd, OwnBall, OwnNonnegative>;

Result solve_with_own_sets(const Case& problem) {
  return OwnNLK{OwnBall{problem.radius.value_or(0.0)}}.solve(problem.input);
}

Result solve_as_expression(const Case& problem) {
  const SymmetricVariable g{problem.input.n_rows};
  const double radius = problem.radius.value_or(0.0);
  const auto nearest = minimize(sum_squares(g - problem.input));
  // NOLINTNEXTLINE(modernize-use-nullptr): the literal 0 of a constraint converts to a pointer.
  return nearest.subject_to(psd(g), trace_norm(g) <= radius, g >= 0).solve();
}

Result solve_by_flags(const Case& problem) {
  Settings settings;
  settings.constraints = {"psd", "trace-norm=" + format_number(problem.radius.value_or(0.0)),
                          "nonnegative"};
  const Input unused;
  return solver_of(listed_parts(settings),
                   {unused.seen_with(unused.known), settings, {std::cout, std::cerr}})
      .solve(problem.input);
}

/// Takes turns with the alias, so that both meet the same load on the machine.
void compare_with_alias(benchmark::State& state, Case& problem, Result (*solve)(const Case&)) {
  problem.prepare();
  double own_seconds = 0.0;
  double alias_seconds = 0.0;
  for ([[maybe_unused]] const auto repetition : state) {
    alias_seconds += problem.solve().seconds();
    const Result result = solve(problem);
    state.SetIterationTime(result.seconds());
    own_seconds += result.seconds();
    state.counters["error"] = problem.error_of(result);
  }
  state.counters["over_alias"] = own_seconds / alias_seconds;
}

void register_case(Case& problem) {
  const auto add = [&](const std::string& algorithm, auto body, const auto&... arguments) {
    benchmark::RegisterBenchmark((problem.name + "/" + algorithm).c_str(), body, std::ref(problem),
                                 arguments...)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  };
  add("paper", measure_paper);
  add("fused", measure_fused, Options{});
  add("dense", measure_fused, Options{.storage = Storage::dense});
  add("one-thread", compare_with_one_thread);
  if (!problem.labels) {
    add("expression", compare_with_alias, solve_as_expression);
    add("own-sets", compare_with_alias, solve_with_own_sets);
    add("constraints", compare_with_alias, solve_by_flags);
  }
}

void add_generated(std::list<Case>& cases) {
  constexpr arma::uword classes = 8;
  for (const arma::uword n : {400U, 1000U}) {
    const Blobs data = blobs(n, classes, 4.0, n);
    const arma::sp_mat input =
        normalize_symmetric(KnnAffinity{}.sparse_from_features(data.features));
    cases.push_back({concat("generated-", n, "-half"), input});
    cases.push_back({concat("generated-", n, "-k"), input, classes});
    cases.push_back({concat("generated-", n, "-semi"), input, classes, Labels(data.some_labels())});
  }
}

/// From GRAPH[,name=NAME][,radius=C][,labels=FILE][,probe=FILE][,paper-steps=N].
Case read_case(const std::string& argument) {
  std::vector<std::string> parts;
  boost::algorithm::split(parts, argument, [](char c) { return c == ','; });
  Case problem{Path(parts.front()).stem(),
               normalize_symmetric(arma::sp_mat(read_dataset(parts.front()).dense()))};
  const arma::uword n = problem.input.n_rows;

  for (const std::string& part : std::span(parts).subspan(1)) {
    const std::string value = part.substr(part.find('=') + 1);
    if (part.starts_with("name=")) {
      problem.name = value;
    } else if (part.starts_with("radius=")) {
      problem.radius = TraceNormBall{parse_number(value).value_or(NAN)}.radius();
    } else if (part.starts_with("labels=")) {
      problem.labels = read_labels(value, n).labels;
    } else if (part.starts_with("paper-steps=")) {
      problem.paper_steps = checked_radius(parse_number(value).value_or(NAN), "paper-steps");
    } else if (part.starts_with("probe=")) {
      problem.probe = read_dataset(value).values;
      if (problem.probe.n_rows != n || problem.probe.n_cols % 2 != 0) {
        reject(value, " must have ", n, " rows and an even number of columns");
      }
    } else {
      reject("'", part, "' is none of name=, radius=, labels=, probe= and paper-steps=");
    }
  }
  return problem;
}

}  // namespace
}  // namespace gramsmith::detail

int main(int argc, char** argv) try {
  using namespace gramsmith::detail;
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("blas", blas_description());
  std::list<Case> cases;
  add_generated(cases);
  for (const char* argument : std::span(argv + 1, argv + argc)) {
    cases.push_back(read_case(argument));
  }
  for (Case& problem : cases) {
    register_case(problem);
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
