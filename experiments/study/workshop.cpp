#include <cmath>

#include <gramsmith/experiments/study/recipes.hpp>
#include <gramsmith/experiments/study/workshop.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>

namespace gramsmith::detail {
namespace {

/// Beyond this, counting eigenvalues would take longer than most solves.
constexpr arma::uword most_points_for_rank = 3000;

template <class Make>
auto deferred(Make make) {
  return std::make_shared<const std::shared_future<std::invoke_result_t<Make&>>>(
      std::async(std::launch::deferred, std::move(make)));
}

Input build(const InputPlan& plan) {
  if (plan.data->ready) {
    return *plan.data->ready;
  }
  Input input;
  input.points = plan.data->points();
  input.names = plan.data->point_names;
  Settings settings = plan.settings;
  std::ostringstream unseen;
  build_input(plan.data->views, settings,
              plan.kernels ? InputForm::kernels : InputForm::dense_graph, {unseen, unseen}, input);
  return input;
}

std::size_t numerical_rank(const arma::mat& graph) {
  const arma::vec sizes = arma::abs(eigenvalues(graph));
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
    remark(facts, warning);
  }
}

const Learned* start_from(const Forged& forged) {
  return forged.facts.status == "infeasible" ? nullptr : &forged.learned;
}

/// The penalty starts afresh: after a long step in the radius, a grown one is slower than a cold
/// start.
Learned start_for_next_setting(const Lazy<Forged>& before) {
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

void remark(Trial& row, const std::string& sentence) {
  if (row.message.find(sentence) == std::string::npos) {
    row.message += concat(row.message.empty() ? "" : "; ", sentence);
  }
}

Workshop::Workshop(const StudyPlan& plan, Observer observer)
    : plan_(plan),
      observer_(std::move(observer)),
      inputs_(plan.inputs.size()),
      forgings_(plan.forgings.size()) {}

Lazy<Input> Workshop::input(std::size_t index) {
  Lazy<Input> found = inputs_[index].lock();
  if (!found) {
    inputs_[index] = found = deferred([&plan = plan_.inputs[index]] { return build(plan); });
  }
  return found;
}

Lazy<Forged> Workshop::forging(std::size_t index) {
  Lazy<Forged> found;
  std::vector<std::size_t> missing;
  for (std::optional link = index; link && !found; link = plan_.forgings[*link].start) {
    found = forgings_[*link].lock();
    if (!found) {
      missing.insert(missing.begin(), *link);
    }
  }
  for (const std::size_t link : missing) {
    forgings_[link] = found = defer_forging(link, std::move(found));
  }
  return found;
}

Lazy<Forged> Workshop::defer_forging(std::size_t index, Lazy<Forged> start) {
  const Forging& plan = plan_.forgings[index];
  return deferred([this, &plan, source = input(plan.input), start = std::move(start)]() mutable {
    // The one before is let go of, so that a long sweep does not keep every solution.
    const Learned warm = start_for_next_setting(std::exchange(start, nullptr));
    Settings settings = plan.recipe.settings;
    settings.kind = plan_.inputs[plan.input].settings.kind;
    GraphMatrix graph = source->get().graph;
    const auto warning = prepare_graph(graph, settings);
    Forged forged{{source, &source->get()}, graph, settings.trace_norm};
    if (warning) {
      remark(forged.facts, *warning);
    }
    solve(plan.recipe, std::nullopt, &warm, forged);
    if (const arma::mat& found = forged.graph();
        !forged.facts.rank && !found.is_empty() && found.n_rows <= most_points_for_rank) {
      forged.facts.rank = numerical_rank(found);
    }
    return forged;
  });
}

Forged Workshop::solve_split(const Recipe& recipe, const Forged& base, const Labels& known) const {
  Forged forged{base.input, base.prepared, base.radius};
  solve(recipe, known, start_from(base), forged);
  return forged;
}

void Workshop::solve(Recipe recipe, const std::optional<Labels>& known, const Learned* start,
                     Forged& forged) const {
  const Input& source = *forged.input;
  const MethodInput seen{forged.prepared, source.kernels, source.points, source.names, known};
  recipe.settings.trace_norm = forged.radius;
  const Observer watch = [&](const Progress& progress) {
    forged.curve.resize(progress.iteration);
    forged.curve.back() = std::isfinite(progress.error_estimate) ? progress.error_estimate : 0.0;
    return observer_(progress);
  };
  forged.learned = solve_recipe(recipe, seen, watch, start);

  Trial& facts = forged.facts;
  for (const std::string& warning : source.warnings) {
    remark(facts, warning);
  }
  if (const auto* result = std::get_if<Result>(&forged.learned)) {
    describe_solve(*result, facts);
    facts.rank = result->rank();
  } else if (const auto* rounds = std::get_if<AlternatingResult>(&forged.learned)) {
    describe_solve(*rounds, facts);
  }
  if (facts.status != "infeasible") {
    facts.violations.merge(dropped_violations(recipe, seen, forged.graph()));
  }
}

}  // namespace gramsmith::detail
