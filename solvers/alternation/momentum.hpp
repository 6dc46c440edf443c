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

/// Two variables that are drawn to each other creep, unless the graph is drawn to where the views
/// are heading, as in Nesterov's method. A round that this makes worse is played again without.
class Momentum {
 public:
  /// `last` is the round before, if it left the weights of J as they were.
  BlockStep play(const std::function<BlockStep()>& round, const Round* last,
                 AlternatingState& state) {
    const Views views = state.views;
    const Views before = std::exchange(before_, views);
    run_ = last != nullptr && state.learns_views && !state.self_weighted ? run_ + 1 : 0;
    if (run_ < 2) {
      return round();
    }
    const arma::mat embedding = state.embedding;
    const double rate = (run_ - 1.0) / (run_ + 2.0);
    std::vector<GraphMatrix> heading;
    heading.reserve(views.size());
    for (std::size_t view = 0; view < views.size(); ++view) {
      heading.push_back(
          Views(std::vector{views[view], before[view]}).weighted_mean({1.0 + rate, -rate}));
    }
    const Views ahead = state.views = Views(std::move(heading));
    BlockStep step = round();
    if (step.term <= last->objective || step.failure) {
      step.step = relative_move(ahead, state.views);
      return step;
    }
    run_ = 0;
    state.views = views;
    state.embedding = embedding;
    state.alpha = last->alpha;
    return round();
  }

  /// Whether the last round's step was measured from where the views were heading. It is then the
  /// error in the condition for a stationary point, and its trend says nothing.
  [[nodiscard]] bool is_running() const { return run_ >= 2; }

 private:
  static double relative_move(const Views& from, const Views& to) {
    double most = 0.0;
    for (std::size_t view = 0; view < to.size(); ++view) {
      const double size = std::max(squared_norm(to[view]), std::numeric_limits<double>::min());
      most = std::max(most, squared_distance(from[view], to[view]) / size);
    }
    return std::sqrt(most);
  }

  Views before_;
  int run_ = 0;
};

}  // namespace gramsmith::detail
