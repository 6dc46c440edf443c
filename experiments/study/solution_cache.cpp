#include <cmath>

#include <gramsmith/experiments/study/solution_cache.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/singular_values.hpp>

namespace gramsmith::detail {
namespace {

/// Beyond this, counting eigenvalues would take longer than most solves.
constexpr arma::uword most_points_for_rank = 3000;

template <class Make>
auto deferred(Make make) {
  return std::make_shared<const std::shared_future<std::invoke_result_t<Make&>>>(
      std::async(std::launch::deferred, std::move(make)));
}

DrawnInput build(const StudyPlan& study, const InputPlan& plan, std::size_t draw) {
  DrawnInput drawn{study.draw(study.samples[plan.sample], draw), {}};
  if (!plan.graph.empty()) {
    const Stopwatch watch;
    drawn.input = input_of(*drawn.data, plan.settings, plan.form);
    drawn.seconds = watch.seconds();
  }
  return drawn;
}

std::size_t numerical_rank(const arma::mat& graph) {
  const arma::vec sizes =
      graph.is_symmetric(1e-10) ? arma::abs(eigenvalues(graph)) : singular_values(graph);
  return arma::accu(sizes > 1e-6 * sizes.max());
}

template <class AnyResult>
void describe_solve(const AnyResult& result, Trial& facts) {
  const Status status = result.status();
  facts.solver_status = to_string(status);
  facts.status =
      status == Status::optimal || status == Status::stationary ? "ok" : facts.solver_status;
  facts.iterations = result.iterations();
  facts.objective = result.objective();
  facts.solve_seconds = result.seconds();
  for (const SetReport& set : result.constraints()) {
    facts.violations[set.name] = std::max(facts.violations[set.name], set.violation);
  }
  for (const std::string& warning : result.warnings()) {
    add_message(facts, warning);
  }
}

const Learned* start_from(const Solution& solution) {
  return solution.has_graph() ? &solution.learned : nullptr;
}

/// The penalty starts afresh: after a long step in the radius, a grown one is slower than a cold
/// start.
Learned start_for_next_setting(const Lazy<Solution>& before) {
  const Learned* learned = nullptr;
  try {
    learned = before ? start_from(before->get()) : nullptr;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): its own rows report that.
  }
  if (const auto* result = std::get_if<Result>(learned)) {
    ResultData data = data_of(*result);
    data.last.penalty = 0.0;
    return Result(std::move(data));
  }
  return learned != nullptr ? *learned : Learned{};
}

}  // namespace

void add_message(Trial& row, const std::string& sentence) {
  if (row.message.find(sentence) == std::string::npos) {
    row.message += concat(row.message.empty() ? "" : "; ", sentence);
  }
}

SolutionCache::SolutionCache(const StudyPlan& plan, Observer observer)
    : plan_(plan), observer_(std::move(observer)) {}

Lazy<DrawnInput> SolutionCache::input(std::size_t index, std::size_t draw) {
  Lazy<DrawnInput> found = inputs_[{index, draw}].lock();
  if (!found) {
    inputs_[{index, draw}] = found =
        deferred([this, index, draw] { return build(plan_, plan_.inputs[index], draw); });
  }
  return found;
}

Lazy<Solution> SolutionCache::find(std::size_t index, std::size_t draw) {
  const auto is_gone = [](const auto& entry) { return entry.second.expired(); };
  std::erase_if(inputs_, is_gone);
  std::erase_if(solutions_, is_gone);
  Lazy<Solution> found;
  std::vector<std::size_t> missing;
  for (std::optional link = index; link && !found; link = plan_.solves[*link].start) {
    found = solutions_[{*link, draw}].lock();
    if (!found) {
      missing.insert(missing.begin(), *link);
    }
  }
  for (const std::size_t link : missing) {
    solutions_[{link, draw}] = found = defer_solve(link, draw, std::move(found));
  }
  return found;
}

Lazy<Solution> SolutionCache::defer_solve(std::size_t index, std::size_t draw,
                                          Lazy<Solution> start) {
  const SharedSolve& plan = plan_.solves[index];
  return deferred(
      [this, &plan, draw, source = input(plan.input, draw), start = std::move(start)]() mutable {
        // The one before is let go of, so that a long sweep does not keep every solution.
        const Learned warm = start_for_next_setting(std::exchange(start, nullptr));
        Solution solution{{source, &source->get()}, source->get().input.for_method()};
        if (!plan.config.method.solve) {
          return solution;
        }
        const Stopwatch watch;
        Settings settings = plan.config.settings;
        settings.kind = plan_.inputs[plan.input].settings.kind;
        if (const auto warning = prepare_graph(solution.prepared, settings)) {
          add_message(solution.facts, *warning);
        }
        solution.radius = settings.trace_norm;
        solution.seconds = solution.source->seconds + watch.seconds();
        solve(plan.config, std::nullopt, &warm, solution);
        if (const GraphMatrix found = solution.graph(); draw == 0 && solution.has_graph() &&
                                                        !solution.facts.rank && found.size() > 0 &&
                                                        found.size() <= most_points_for_rank) {
          solution.facts.rank = numerical_rank(found.to_dense().dense());
        }
        return solution;
      });
}

Solution SolutionCache::solve_split(const MethodConfig& config, const Solution& base,
                                    const Labels& known) const {
  Solution solution{.source = base.source,
                    .prepared = base.prepared,
                    .radius = base.radius,
                    .seconds = base.seconds};
  solve(config, known, start_from(base), solution);
  return solution;
}

void SolutionCache::solve(MethodConfig config, const std::optional<Labels>& known,
                          const Learned* start, Solution& solution) const {
  const Input& source = solution.source->input;
  const MethodInput seen{solution.prepared, source.kernels, source.points,
                         source.names,      known,          source.view_matrices};
  config.settings.trace_norm = solution.radius;
  const Observer watch = [&](const Progress& progress) {
    solution.curve.resize(progress.iteration);
    solution.curve.back() = std::isfinite(progress.error_estimate) ? progress.error_estimate : 0.0;
    return observer_(progress);
  };
  std::ostringstream unseen;
  Trial& facts = solution.facts;
  const Stopwatch clock;
  try {
    solution.learned = config.method.run(seen, config.settings, watch, {unseen, unseen}, start);
  } catch (const UnboundedError& error) {
    facts.status = "unbounded";
    add_message(facts, error.what());
  }
  solution.seconds += clock.seconds();
  for (const std::string& warning : source.warnings) {
    add_message(facts, warning);
  }
  if (const auto* result = std::get_if<Result>(&solution.learned)) {
    describe_solve(*result, facts);
    facts.rank = result->rank();
  } else if (const auto* rounds = std::get_if<AlternatingResult>(&solution.learned)) {
    describe_solve(*rounds, facts);
  }
  if (solution.has_graph() && !config.dropped.empty()) {
    facts.violations.merge(dropped_violations(config, seen, solution.graph().to_dense().dense(),
                                              is_directed(solution.learned)));
  }
}

}  // namespace gramsmith::detail
