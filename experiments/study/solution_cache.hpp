#pragma once

#include <future>
#include <memory>
#include <vector>

#include <gramsmith/experiments/methods/learned.hpp>
#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/record.hpp>

namespace gramsmith::detail {

/// A graph as a method left it.
struct Solution {
  std::shared_ptr<const Input> input;
  /// The method's input graph, normalised if it asks for that, and the radius that goes with it.
  GraphMatrix prepared;
  std::optional<double> radius;
  Learned learned{};
  /// The columns of a trial that describe the solve.
  Trial facts{};
  std::vector<double> curve{};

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
  Lazy<Solution> find(std::size_t index);

  /// Solves for one split, starting from the solution without labels.
  [[nodiscard]] Solution solve_split(const MethodConfig& config, const Solution& base,
                                     const Labels& known) const;

 private:
  Lazy<Input> input(std::size_t index);
  Lazy<Solution> defer_solve(std::size_t index, Lazy<Solution> start);
  void solve(MethodConfig config, const std::optional<Labels>& known, const Learned* start,
             Solution& solution) const;

  const StudyPlan& plan_;
  Observer observer_;
  std::vector<Lazy<Input>::weak_type> inputs_;
  std::vector<Lazy<Solution>::weak_type> solutions_;
};

/// Adds a sentence to a row's message.
void add_message(Trial& row, const std::string& sentence);

}  // namespace gramsmith::detail
