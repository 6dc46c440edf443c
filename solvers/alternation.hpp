#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/kernel_list.hpp>
#include <gramsmith/framework/graphs/views.hpp>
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
  /// The result of a similar problem of the same size, which the rounds start from.
  const AlternatingResult* warm_start = nullptr;
};

/// The variables that the blocks share.
struct AlternatingState {
  /// The graph. Beside kernels it starts as the identity. It is empty until a block has set it,
  /// and while the graph is sparse.
  arma::mat graph;
  std::optional<arma::sp_mat> sparse_graph;
  bool directed = false;

  /// The matrices A_v that the graph is drawn to, which start as the inputs. A term ‖G − W‖² of
  /// the graph's solver stands for Σ weights_v ‖G − A_v‖² or, if `self_weighted`, for Σ‖G − A_v‖.
  Views views;
  /// A block that replaces the views must set this.
  bool learns_views = false;
  /// One for each view, or for each given kernel. Empty stands for ones.
  arma::vec weights;
  bool self_weighted = false;
  /// The weight of that term, and the second derivative of the graph's other terms.
  double pull = 1.0;
  double curvature = 0.0;

  /// K.
  arma::mat kernel;
  /// P, and its weight α in the graph's objective. Empty until there is one.
  arma::mat embedding;
  double alpha = 0.0;

  /// A kernel block may leave these, to save the graph block work: B with orthogonal columns and
  /// K = BBᵀ, and tr(K − 2KS + SKS). The graph block clears them.
  arma::mat kernel_factor;
  std::optional<double> expression_error;

  arma::uvec clusters;
  /// How many connected components the graph has, and how many a block asked for.
  arma::uword components = 0;
  std::optional<arma::uword> wanted_components;
  std::vector<SetReport> constraints;
  std::vector<std::string> warnings;

  /// Not public: where our graph block's last solve ended, for a warm start.
  std::shared_ptr<const detail::ResultData> graph_solve;

  /// Not public: the graph in the form that it has.
  [[nodiscard]] detail::GraphMatrix matrix() const {
    return sparse_graph ? detail::GraphMatrix::borrow(*sparse_graph)
                        : detail::GraphMatrix::borrow(graph);
  }
  [[nodiscard]] arma::vec view_weights() const {
    return weights.is_empty() ? arma::vec(arma::ones(views.size())) : weights;
  }
};

/// What a block is given beside the state.
struct Turn {
  /// What `solve` was given: the one or the other is empty.
  const KernelList& kernels;
  const Views& inputs;
  /// The relative error that an inner solve may leave.
  double accuracy;
  /// The seconds that are left.
  double time_limit;
  std::uint64_t seed;

  [[nodiscard]] arma::uword points() const { return std::max(kernels.points(), inputs.points()); }
};

/// What a block's turn came to.
struct BlockStep {
  /// Its part of J: the terms that no other block changes. The others go in its `value`.
  double term = 0.0;
  /// How far its variable moved, relative to its size.
  double step = 0.0;
  /// False keeps the rounds going, however small the steps.
  bool settled = true;
  std::size_t inner_iterations = 0;
  /// Ends the solve with this status.
  std::optional<Status> failure{};

  /// Both turns as one.
  BlockStep& operator+=(const BlockStep& other) {
    return *this = {term + other.term, std::max(step, other.step), settled && other.settled,
                    inner_iterations + other.inner_iterations, failure ? failure : other.failure};
  }
};

/// A policy that minimises J over one variable. Each solve works on a copy, so it may keep a warm
/// start. The members `start` and `finish`, with the arguments of `update`, are optional. So is
/// `double value(const AlternatingState&)`, which is added to J at the end of each round.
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
      : state_(std::move(state)), history_(std::move(history)), status_(status), seconds_(seconds) {
    if (state_.sparse_graph) {
      sparse_.emplace(std::move(*state_.sparse_graph));
      state_.sparse_graph.reset();
    }
  }

  /// If the graph is sparse, the first call builds it.
  [[nodiscard]] const arma::mat& graph() const& {
    return sparse_ ? sparse_->dense() : state_.graph;
  }
  [[nodiscard]] arma::mat graph() && {
    return sparse_ ? arma::mat(sparse_->dense()) : std::move(state_.graph);
  }
  /// Null unless the graph's solver kept to a list of entries.
  [[nodiscard]] const arma::sp_mat* sparse() const {
    return sparse_ ? &sparse_->matrix() : nullptr;
  }
  [[nodiscard]] bool directed() const { return state_.directed; }

  /// The matrices that the graph was drawn to, if a block learned them. Else it is empty.
  [[nodiscard]] const Views& views() const { return state_.views; }

  /// The number of the graph's connected components, and whether that is the k of its block.
  [[nodiscard]] arma::uword components() const { return state_.components; }
  [[nodiscard]] bool has_k_components() const { return state_.wanted_components == components(); }

  /// The consensus kernel.
  [[nodiscard]] const arma::mat& kernel() const { return state_.kernel; }

  /// 1 / (2‖H_i − K‖) for each given kernel, or the weight of each view. It shows their
  /// closeness to the consensus, not their quality.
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
  std::optional<detail::SparseGraph> sparse_;
  std::vector<Round> history_;
  Status status_;
  double seconds_;
};

namespace detail {

/// The n × n matrices that SMKL's rounds hold at their peak, beside the kernels.
inline constexpr double alternation_matrices = 11.0;

}  // namespace detail
}  // namespace gramsmith
