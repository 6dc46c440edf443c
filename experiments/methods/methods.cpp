#include <algorithm>

#include <gramsmith/experiments/methods/named_methods.hpp>
#include <gramsmith/experiments/pipeline/point_matrix.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/solvers/nonnegative_factor/factor_solve.hpp>

namespace gramsmith::detail {
namespace {

/// The matrix itself, and the copies that making it takes.
constexpr double point_matrix_copies = 2.0;

}  // namespace

double NamedWeight::value_in(const PartContext& context) const {
  const auto& known = context.settings.weights;
  if (const auto found = known.find(name); found != known.end()) {
    return found->second;
  }
  return by_default(context);
}

bool Method::has_set(std::string_view set) const {
  return outline && std::ranges::count(outline->sets, set, &AnySet::name) > 0;
}

bool Method::has_factor() const {
  return outline && std::ranges::any_of(outline->sets, &AnySet::implies_psd);
}

double Method::matrices() const {
  // The graph, and two sparse copies of a dense input.
  if (outline && outline->plan.on_factor) {
    return 4.0;
  }
  if (outline) {
    return solver_matrices(*outline) + (is_point_matrix(takes) ? point_matrix_copies : 0.0) +
           (needs.rounds ? alternation_matrices : 0.0);
  }
  return needs.kernels ? alternation_matrices : 3.0;
}

Learned Method::run(const MethodInput& input, const Settings& settings, const Observer& observer,
                    const Console& console, const Learned* start) const {
  Options options = settings.solver;
  options.observer = observer;
  options.warm_start = std::get_if<Result>(start);
  return solve({{input, settings, console}, options, start, parameters});
}

InputForm input_form(const Settings& settings, const Method& method) {
  if (method.needs.kernels) {
    return InputForm::kernels;
  }
  if (is_point_matrix(method.takes) || is_list(method.takes)) {
    return method.takes;
  }
  const bool sparse = method.outline
                          ? settings.on_list || may_factor(*method.outline, settings.solver)
                          : settings.solver.storage != Storage::dense;
  return sparse ? InputForm::sparse_graph : InputForm::dense_graph;
}

void require_room_for_factor(const Settings& settings, const Method& method, arma::uword points) {
  if (!method.needs.width) {
    return;
  }
  const arma::uword rank = std::min(
      settings.rank.value_or(factor_rank_per_cluster * settings.clusters.value_or(1)), points);
  const auto entries =
      static_cast<double>(points * std::min(settings.neighbors.value_or(0), points));
  require_bytes((2 * sizeof(double) * entries) +
                    factor_bytes(static_cast<double>(points), entries, static_cast<double>(rank)),
                concat("a factor of rank ", rank, " on ", points, " points"));
}

}  // namespace gramsmith::detail
