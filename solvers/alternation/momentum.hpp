#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/solvers/alternation.hpp>

namespace gramsmith::detail {

/// Two variables that are drawn to each other creep, and so do the views' weights, unless a round
/// starts from where they are heading, as in Nesterov's method. A round that this makes worse is
/// played again without.
class Momentum {
 public:
  /// `last` is the round before, if it left the weights of J as they were.
  BlockStep play(const std::function<BlockStep()>& round, const Round* last,
                 AlternatingState& state) {
    const Views views = state.views;
    const arma::vec weights = state.weights;
    const Views views_before = std::exchange(views_before_, views);
    const arma::vec weights_before = std::exchange(weights_before_, weights);
    run_ = last != nullptr && (state.learns_views || state.self_weighted) ? run_ + 1 : 0;
    leads_views_ = false;
    if (run_ < 2) {
      return round();
    }
    const arma::mat embedding = state.embedding;
    const double rate = (run_ - 1.0) / (run_ + 2.0);
    if (state.self_weighted) {
      state.weights %= arma::pow(weights / weights_before, rate);
    }
    if (state.learns_views) {
      state.views = heading(views_before, views, rate);
    }
    const Views ahead = state.views;
    const arma::vec shares = arma::normalise(state.weights, 1);
    BlockStep step = round();
    if (step.term <= last->objective || step.failure) {
      leads_views_ = state.learns_views;
      if (leads_views_) {
        step.step = std::max(relative_move(ahead, state.views),
                             arma::norm(arma::normalise(state.weights, 1) - shares, 1));
      }
      return step;
    }
    run_ = 0;
    state.views = views;
    state.weights = weights;
    state.embedding = embedding;
    state.alpha = last->alpha;
    return round();
  }

  /// Whether the last round's step was measured from where the views were heading. It is then the
  /// error in the condition for a stationary point, and its trend says nothing.
  [[nodiscard]] bool leads_views() const { return leads_views_; }

 private:
  static Views heading(const Views& from, const Views& to, double rate) {
    std::vector<GraphMatrix> ahead;
    ahead.reserve(to.size());
    for (std::size_t view = 0; view < to.size(); ++view) {
      ahead.push_back(Views(std::vector{to[view], from[view]}).weighted_mean({1.0 + rate, -rate}));
    }
    return Views(std::move(ahead));
  }

  static double relative_move(const Views& from, const Views& to) {
    double most = 0.0;
    for (std::size_t view = 0; view < to.size(); ++view) {
      const double size = std::max(squared_norm(to[view]), std::numeric_limits<double>::min());
      most = std::max(most, squared_distance(from[view], to[view]) / size);
    }
    return std::sqrt(most);
  }

  Views views_before_;
  arma::vec weights_before_;
  int run_ = 0;
  bool leads_views_ = false;
};

}  // namespace gramsmith::detail
