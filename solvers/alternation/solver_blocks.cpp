#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/solvers/alternation/solver_blocks.hpp>

namespace gramsmith::detail {

void SolvedGraph::start(AlternatingState& state, const Turn& /*turn*/) const {
  state.directed = solver_.directed;
}

BlockStep SolvedGraph::update(AlternatingState& state, const Turn& turn) {
  const arma::vec weights = state.view_weights();
  if (!variable_ || state.learns_views || weights.n_elem > 1) {
    input_ = state.views.weighted_mean(weights);
    input_ = solver_.directed ? input_ : symmetric_part_of(input_);
  }
  if (!variable_) {
    state.pull = variable_.emplace(solver_, input_).pull();
    state.curvature = variable_->curvature();
    if (state.pull == 0.0 && weights.n_elem > 1) {
      reject("there are ", weights.n_elem, " views, but the graph's objective has no frobenius ",
             "term to draw it to them");
    }
  }
  std::vector<RoundTerm> added;
  if (!state.embedding.is_empty() && state.alpha > 0.0) {
    added.push_back(roughness_term(state.alpha, state.embedding));
  }
  const BlockStep step = variable_->solve(added, turn, state.warnings, input_, arma::accu(weights));
  const Result& result = *variable_->result();
  if (result.sparse() != nullptr) {
    state.sparse_graph = *result.sparse();
    state.graph.reset();
  } else {
    state.sparse_graph.reset();
    state.graph = result.graph();
  }
  state.constraints = result.constraints();
  return step;
}

double SolvedGraph::value(const AlternatingState& state) const {
  const arma::vec weights = state.view_weights();
  double sum = 0.0;
  for (std::size_t view = 0; view < state.views.size() && variable_ && state.pull > 0.0; ++view) {
    const double squares = squared_distance(state.matrix(), state.views[view]);
    sum += state.self_weighted ? std::sqrt(squares) : weights[view] * squares;
  }
  return state.pull * sum;
}

// Before there is a graph, a view is on its own or, if it has a weight already, is drawn to zero.
void SolvedViews::start(AlternatingState& state, const Turn& turn) {
  if (turn.inputs.size() == 0) {
    reject("a block for each view needs views, and not kernels");
  }
  for (std::size_t view = 0; view < turn.inputs.size(); ++view) {
    variables_.emplace_back(solver_, turn.inputs[view]);
  }
  state.learns_views = true;
  failure_ = update(state, turn).failure;
}

BlockStep SolvedViews::update(AlternatingState& state, const Turn& turn) {
  if (failure_) {
    return {.failure = failure_};
  }
  const bool has_graph = state.matrix().size() > 0;
  GraphMatrix target =
      has_graph ? state.matrix() : GraphMatrix(arma::sp_mat(turn.points(), turn.points()));
  target = solver_.directed || !state.directed ? target : symmetric_part_of(target);
  const arma::vec weights = state.view_weights();
  BlockStep whole;
  std::vector<GraphMatrix> views;
  for (std::size_t view = 0; view < variables_.size(); ++view) {
    std::vector<RoundTerm> added;
    if ((has_graph || !state.weights.is_empty()) && state.pull > 0.0) {
      added.push_back(attraction_term(state.pull * weights[view], target));
    }
    whole += variables_[view].solve(added, turn, state.warnings);
    views.push_back(variables_[view].graph());
  }
  state.views = Views(std::move(views));
  return whole;
}

}  // namespace gramsmith::detail
