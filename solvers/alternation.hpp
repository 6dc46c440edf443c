#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/kernel_list.hpp>
#include <gramsmith/framework/model/result.hpp>

// What `Alternating`, its blocks and their users exchange.
namespace gramsmith {

/// The state after every block has had a turn.
struct Round {
  /// From 1.
  std::size_t iteration = 0;
  double seconds = 0.0;
  /// J, the sum of the blocks' terms.
  double objective = 0.0;
  /// The largest relative move of a block.
  double step = 0.0;
  /// The estimated relative distance to the point that the rounds converge to.
  double error_estimate = std::numeric_limits<double>::infinity();
  /// The α that `objective` was computed with.
  double alpha = 0.0;
  /// Of the blocks' own solvers.
  std::size_t inner_iterations = 0;
};

class AlternatingResult;

struct AlternatingOptions {
  /// The relative distance to a stationary point that the solver aims for.
  double tolerance = 1e-4;
  /// In rounds.
  std::size_t max_iterations = 500;
  /// In seconds.
  double time_limit = std::numeric_limits<double>::infinity();
  /// Called after every round.
  std::function<Control(const Round&)> observer{};
  /// For the k-means that finds the clusters.
  std::uint64_t seed = 0;
  /// The result of a similar problem of the same size, whose graph and kernel the rounds start
  /// from.
  const AlternatingResult* warm_start = nullptr;
};

/// The variables that the blocks share.
struct AlternatingState {
  /// S. It starts as the identity.
  arma::mat graph;
  /// K, and the weight of each given kernel in it.
  arma::mat kernel;
  arma::vec weights;
  /// P, and its weight α in the graph's objective. Empty until there is one.
  arma::mat embedding;
  double alpha = 0.0;

  /// A kernel block may leave these, to save the graph block work: B with orthogonal columns and
  /// K = BBᵀ, and tr(K − 2KS + SKS). The graph block clears them.
  arma::mat kernel_factor;
  std::optional<double> expression_error;

  arma::uvec clusters;
  std::vector<SetReport> constraints;
  std::vector<std::string> warnings;

  /// Not public: where our graph block's last solve ended, for a warm start.
  std::shared_ptr<const detail::ResultData> graph_solve;
};

/// What a block is given beside the state.
struct Turn {
  const KernelList& kernels;
  /// The relative error that an inner solve may leave.
  double accuracy;
  /// The seconds that are left.
  double time_limit;
  std::uint64_t seed;
};

/// What a block's turn came to.
struct BlockStep {
  /// Its part of J: the terms that no later block changes.
  double term = 0.0;
  /// How far its variable moved, relative to its size.
  double step = 0.0;
  /// False keeps the rounds going, however small the steps.
  bool settled = true;
  std::size_t inner_iterations = 0;
  /// Ends the solve with this status.
  std::optional<Status> failure{};
};

/// A policy that minimises J over one variable. Each solve works on a copy, so it may keep a warm
/// start. The members `start` and `finish`, with the arguments of `update`, are optional.
template <class B>
concept AlternatingBlock =
    std::copy_constructible<B> && requires(B& block, AlternatingState& state, const Turn& turn) {
      { block.update(state, turn) } -> std::same_as<BlockStep>;
    };

namespace detail {
AlternatingState resumed_state(const AlternatingResult& result);
}  // namespace detail

class AlternatingResult {
 public:
  AlternatingResult(AlternatingState state, std::vector<Round> history, Status status,
                    double seconds)
      : state_(std::move(state)),
        history_(std::move(history)),
        status_(status),
        seconds_(seconds) {}

  [[nodiscard]] const arma::mat& graph() const& { return state_.graph; }
  [[nodiscard]] arma::mat graph() && { return std::move(state_.graph); }

  /// The consensus kernel.
  [[nodiscard]] const arma::mat& kernel() const { return state_.kernel; }

  /// 1 / (2‖H_i − K‖) for each given kernel: its closeness to the consensus, not its quality.
  [[nodiscard]] const arma::vec& weights() const { return state_.weights; }

  /// P: the Laplacian's lowest eigenvectors, or a score for each class of the labels.
  [[nodiscard]] const arma::mat& embedding() const { return state_.embedding; }

  /// Numbered from 0 in order of first appearance. Empty unless a block clusters.
  [[nodiscard]] const arma::uvec& clusters() const { return state_.clusters; }

  /// J is not convex, so the best status is `stationary`.
  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] const std::vector<Round>& history() const { return history_; }
  [[nodiscard]] double objective() const { return history_.back().objective; }
  [[nodiscard]] double alpha() const { return history_.back().alpha; }
  [[nodiscard]] double error_estimate() const { return history_.back().error_estimate; }
  [[nodiscard]] std::size_t iterations() const { return history_.size(); }
  [[nodiscard]] double seconds() const { return seconds_; }

  /// The graph's sets, as of its last solve.
  [[nodiscard]] const std::vector<SetReport>& constraints() const { return state_.constraints; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return state_.warnings; }

 private:
  friend AlternatingState detail::resumed_state(const AlternatingResult& result);

  AlternatingState state_;
  std::vector<Round> history_;
  Status status_;
  double seconds_;
};

namespace detail {

/// The n × n matrices that SMKL's rounds hold at their peak, beside the kernels.
inline constexpr double alternation_matrices = 11.0;

}  // namespace detail
}  // namespace gramsmith
