// Binds the parts to a random graph, and to the same with its points in another order. Parts that
// treat all points alike do the same in both.
#include <cmath>

#include <gramsmith/experiments/study/point_probe.hpp>
#include <gramsmith/experiments/trials/dice.hpp>
#include <gramsmith/experiments/trials/splits.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/indices.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword most_points_to_probe = 5000;
constexpr double probe_matrices = 8.0;

/// Positive and positive definite, which most terms' domains allow.
arma::mat probe_matrix(arma::uword points, Dice& dice) {
  arma::mat matrix(points, points);
  matrix.imbue([&] { return std::abs(dice.normal()); });
  return arma::symmatu(matrix) + (2 * std::sqrt(points) * arma::eye(points, points));
}

bool differ(double one, double other) {
  constexpr double rounding = 1e-9;
  return one != other && !std::isunordered(one, other) &&
         !(std::abs(one - other) < rounding * (std::abs(one) + std::abs(other)));
}

struct Probe {
  const Problem& problem;
  const arma::mat& input;
  const arma::mat& graph;
};

bool bounds_differ(const Interval& one, const Interval& other) {
  return differ(one.lower, other.lower) || differ(one.upper, other.upper);
}

double distance_to(const AnySet& set, const arma::mat& graph) {
  const arma::mat image = set.map.apply ? set.map.apply(graph) : graph;
  arma::mat projected = image;
  set.project(projected);
  // The image's own size keeps rounding from counting where the set holds it.
  return arma::norm(image - projected, "fro") + (1e-3 * arma::norm(image, "fro"));
}

/// Point i of `moved` is point `order[i]` of `set`.
bool tables_differ(const AnySet& set, const AnySet& moved, const arma::uvec& order) {
  for (arma::uword i = 0; i < order.n_elem; ++i) {
    if ((set.row_sum && differ(set.row_sum(order[i]), moved.row_sum(i))) ||
        (set.row_bounds && bounds_differ(set.row_bounds(order[i]), moved.row_bounds(i)))) {
      return true;
    }
    for (arma::uword j = 0; set.own_bounds && j < order.n_elem; ++j) {
      if (bounds_differ(set.own_bounds(order[j], order[i]), moved.own_bounds(j, i))) {
        return true;
      }
    }
  }
  return false;
}

bool probes_differ(const Probe& first, const Probe& second, const arma::uvec& order) {
  for (std::size_t place = 0; place < first.problem.sets.size(); ++place) {
    const AnySet& set = first.problem.sets[place];
    const AnySet& moved = second.problem.sets.at(place);
    if (tables_differ(set, moved, order) ||
        (set.project && !set.project_spectrum &&
         differ(distance_to(set, first.graph), distance_to(moved, second.graph)))) {
      return true;
    }
  }
  const auto value = [](const Probe& probe, std::size_t place) {
    const AnyTerm& term = probe.problem.objective.terms.at(place);
    return term.value(term.argument_at(probe.graph), probe.input);
  };
  for (std::size_t place = 0; place < first.problem.objective.terms.size(); ++place) {
    if (differ(value(first, place), value(second, place))) {
      return true;
    }
  }
  return false;
}

void inspect_on(const MethodConfig& config, const DataSpec& data, const arma::mat& input,
                const std::optional<Labels>& known, const ProblemVisitor& see) {
  const Method& method = config.method;
  Settings settings = config.settings;
  settings.trace_norm = settings.trace_norm.value_or(1.0);
  const GraphMatrix graph = GraphMatrix::borrow(input);
  const KernelList no_kernels;
  const MethodInput seen{graph, no_kernels, data.points(), data.point_names, known};
  std::ostringstream unseen;
  const Console console{unseen, unseen};
  method.inspect({{seen, settings, console}, settings.solver, nullptr, method.parameters},
                 {graph, settings.directed}, see);
}

bool treats_points_apart(const MethodConfig& config, const DataSpec& data) {
  Dice dice(0, Drawn::subsample);
  arma::uvec cycle = indices_below(data.points());
  dice.shuffle(cycle);
  // No point stays in its place.
  arma::uvec order(cycle.n_elem);
  order(cycle) = arma::shift(cycle, 1);
  const arma::mat input = probe_matrix(data.points(), dice);
  const arma::mat graph = probe_matrix(data.points(), dice);
  const arma::mat moved_input = input(order, order);
  const arma::mat moved_graph = graph(order, order);
  const Labels known = stratified_split(data.truth, 1.0, 0);
  std::vector<std::optional<arma::uword>> moved_known(order.n_elem);
  std::ranges::transform(order, moved_known.begin(), [&](arma::uword from) { return known[from]; });
  bool is_apart = false;
  inspect_on(config, data, input, known, [&](const Problem& first) {
    inspect_on(config, data, moved_input, Labels(moved_known, known.class_names()),
               [&](const Problem& second) {
                 is_apart = probes_differ({first, input, graph}, {second, moved_input, moved_graph},
                                          order);
               });
  });
  return is_apart;
}

}  // namespace

std::optional<bool> refers_to_points(const MethodConfig& config, const DataSpec& data) {
  if (!config.method.needs.all_points) {
    return false;
  }
  if (!config.method.inspect || data.points() > most_points_to_probe ||
      !fits_in_memory(data.points(), probe_matrices, std::nullopt)) {
    return std::nullopt;
  }
  try {
    return treats_points_apart(config, data);
  } catch (const std::exception&) {
    // A part may refuse the random graph. If it fails on the real one too, its rows say why.
    return std::nullopt;
  }
}

}  // namespace gramsmith::detail
