#pragma once

#include <future>
#include <map>
#include <memory>
#include <vector>

#include <gramsmith/experiments/methods/learned.hpp>
#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/record.hpp>

namespace gramsmith::detail {

/// One draw of the data, and what methods get of it.
struct DrawnInput {
  SharedData data;
  Input input;
  /// For building it.
  double seconds = 0.0;
};

/// A graph as a method left it.
struct Solution {
  std::shared_ptr<const DrawnInput> source;
  /// The method's input graph, normalised if it asks for that, and the radius that goes with it.
  GraphMatrix prepared;
  std::optional<double> radius{};
  Learned learned{};
  /// The columns of a trial that describe the solve.
  Trial facts{};
  std::vector<double> curve{};
  /// From the data to this graph.
  double seconds = 0.0;

  [[nodiscard]] GraphMatrix graph() const { return graph_of(learned, prepared); }
  [[nodiscard]] bool has_graph() const {
    return facts.status != "infeasible" && facts.status != "unbounded";
  }
};

/// Computed by the first thread that asks, while any others wait. A failure is thrown to each.
template <class T>
using Lazy = std::shared_ptr<const std::shared_future<T>>;

/// Builds each input and makes each shared solve once, and keeps it for as long as a thread holds
/// it.
class SolutionCache {
 public:
  /// `observer` sees every iteration of every thread.
  SolutionCache(const StudyPlan& plan, Observer observer);

  /// Returns at once. For one thread at a time.
  Lazy<Solution> find(std::size_t index, std::size_t draw);

  /// Solves for one split, starting from the solution without labels.
  [[nodiscard]] Solution solve_split(const MethodConfig& config, const Solution& base,
                                     const Labels& known) const;

 private:
  /// A place in the plan, and a draw.
  using Instance = std::pair<std::size_t, std::size_t>;

  Lazy<DrawnInput> input(std::size_t index, std::size_t draw);
  Lazy<Solution> defer_solve(std::size_t index, std::size_t draw, Lazy<Solution> start);
  void solve(MethodConfig config, const std::optional<Labels>& known, const Learned* start,
             Solution& solution) const;

  const StudyPlan& plan_;
  Observer observer_;
  std::map<Instance, Lazy<DrawnInput>::weak_type> inputs_;
  std::map<Instance, Lazy<Solution>::weak_type> solutions_;
};

/// Adds a sentence to a row's message.
void add_message(Trial& row, const std::string& sentence);

}  // namespace gramsmith::detail
