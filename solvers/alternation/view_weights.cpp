#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/solvers/alternation/view_weights.hpp>

namespace gramsmith {

BlockStep SelfWeighted::update(AlternatingState& state, const Turn& /*turn*/) {
  // A view that equals the graph would get an infinite weight, and hold it there for ever.
  constexpr double least_distance = 1e-7;
  constexpr double endless_growth = 1e12;
  const detail::GraphMatrix graph = state.matrix();
  if (graph.size() == 0) {
    return {};
  }
  const double size = std::sqrt(detail::squared_norm(graph));
  state.weights.set_size(state.views.size());
  double largest_view = 0.0;
  for (std::size_t view = 0; view < state.views.size(); ++view) {
    const double distance = std::sqrt(detail::squared_distance(graph, state.views[view]));
    largest_view = std::max(largest_view, std::sqrt(detail::squared_norm(state.views[view])));
    state.weights[view] = 0.5 / std::max({distance, least_distance * size, 1e-100});
  }
  if (size > endless_growth * std::max(largest_view, 1.0)) {
    throw UnboundedError(
        "the graph leaves its views without end, so add a set that bounds it, such as nonnegative");
  }
  return {};
}

Coupling::Coupling(double weight) : weight_(weight) {
  detail::require_positive(weight, "the weight of the coupling");
}

double Coupling::default_for(const arma::mat& gram) {
  const double mean = arma::mean(gram.diag());
  return mean > 0.0 ? mean / 2 : 1.0;
}

void Coupling::start(AlternatingState& state, const Turn& turn) const {
  state.weights.set_size(turn.inputs.size());
  if (turn.inputs.size() > 0) {
    state.weights.fill(weight_ ? *weight_ : default_for(turn.inputs[0].to_dense().dense()));
  }
}

}  // namespace gramsmith
