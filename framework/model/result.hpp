#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/progress.hpp>
#include <gramsmith/framework/graphs/factored_graph.hpp>
#include <gramsmith/framework/graphs/graph_matrix.hpp>
#include <gramsmith/framework/graphs/sparse_graph.hpp>

namespace gramsmith {

enum class Status : unsigned char {
  optimal,     ///< The estimated distance to the optimum is within the tolerance.
  stationary,  ///< The stop rule was met, but optimality is not established.
  infeasible,
  iteration_limit,
  time_limit,
  interrupted,
};

/// "optimal", "iteration-limit" and so on.
std::string_view to_string(Status status);
std::ostream& operator<<(std::ostream& stream, Status status);

/// The algorithms of docs/method.md.
enum class Algorithm : unsigned char {
  projection,          ///< The problem was a single projection.
  admm,                ///< ADMM on dense matrices.
  factored,            ///< The primal-dual iteration on a low-rank factor.
  newton,              ///< Newton's method on the dual.
  low_rank,            ///< Coordinate descent on a factor with rows of fixed length.
  dual_gradient,       ///< Gradient steps on the dual of a log determinant.
  nonnegative_factor,  ///< Projected gradient steps on a nonnegative factor.
  rows,                ///< Each row of a directed graph on its own.
  closed_form,         ///< A formula in the singular vectors of the points.
};

/// "projection", "low-rank" and so on.
std::string_view to_string(Algorithm algorithm);

/// What one set did in a solve.
struct SetReport {
  std::string name;
  /// The graph's distance from the set, relative to ‖G‖. After a partial eigendecomposition, an
  /// upper bound on it.
  double violation = 0.0;
  double multiplier_norm = 0.0;
  /// The time of the set's block, which fused sets share.
  double seconds = 0.0;
  /// False if the multiplier is zero within the solve's error, so that the set changed nothing.
  bool active = false;
};

class Result;

namespace detail {

/// What the factored iteration resumes from.
struct FactoredState;

struct ResultData {
  /// These two are empty if there is `factored` or `sparse`.
  arma::mat graph;
  arma::mat factor;
  std::optional<FactoredGraph> factored;
  std::optional<SparseGraph> sparse;
  bool directed = false;
  Status status = Status::iteration_limit;
  Algorithm algorithm = Algorithm::admm;
  Progress last;
  std::vector<SetReport> constraints;
  std::vector<std::string> warnings;
  std::vector<std::string> conflict;
  /// One for each block, and for a symmetric graph lower triangles only. Warm starts resume from
  /// them.
  std::vector<arma::mat> multipliers;
  std::shared_ptr<const FactoredState> factored_state;

  [[nodiscard]] const arma::mat& dense_graph() const {
    if (sparse) {
      return sparse->dense();
    }
    return factored ? factored->dense() : graph;
  }
  /// In the form that it has. It refers to this result.
  [[nodiscard]] GraphMatrix matrix() const {
    if (sparse) {
      return GraphMatrix::borrow(sparse->matrix());
    }
    return factored ? GraphMatrix(*factored) : GraphMatrix::borrow(graph);
  }
  [[nodiscard]] arma::uword points() const { return matrix().size(); }
};

const ResultData& data_of(const Result& result);
ResultData take_data(Result&& result);

}  // namespace detail

class Result {
 public:
  explicit Result(detail::ResultData data) : data_(std::move(data)) {}

  /// Symmetric unless it is `directed`, and inside the entrywise sets exactly; above an eigenvalue
  /// floor to rounding, where the sets leave room; inside the others within the tolerance. After a
  /// solve that made no n × n array, the first call builds it.
  [[nodiscard]] const arma::mat& graph() const& { return data_.dense_graph(); }
  [[nodiscard]] arma::mat graph() && {
    return data_.graph.is_empty() ? arma::mat(data_.dense_graph()) : std::move(data_.graph);
  }

  [[nodiscard]] bool directed() const { return data_.directed; }

  /// The same graph as a sparse matrix, if the solve kept to a list of entries. Else null.
  [[nodiscard]] const arma::sp_mat* sparse() const {
    return data_.sparse ? &data_.sparse->matrix() : nullptr;
  }

  /// The same graph without an n × n array, if the solve's storage was factored.
  [[nodiscard]] const std::optional<FactoredGraph>& factored() const { return data_.factored; }

  /// B, n × rank, where BBᵀ is the spectral iterate. Empty unless a set implies PSD.
  [[nodiscard]] const arma::mat& factor() const {
    return data_.factored ? data_.factored->factor() : data_.factor;
  }

  [[nodiscard]] Status status() const { return data_.status; }

  /// The algorithm that ended the solve.
  [[nodiscard]] Algorithm algorithm() const { return data_.algorithm; }

  [[nodiscard]] double objective() const { return data_.last.objective; }

  /// A proven bound on the optimum, for a convex problem. It can exceed
  /// `objective()`, since the graph is feasible only within the tolerance.
  [[nodiscard]] std::optional<double> lower_bound() const { return data_.last.lower_bound; }

  /// The objective less the bound, over the larger of their sizes.
  [[nodiscard]] std::optional<double> relative_gap() const;
  /// Of the spectral iterate, if there is a spectral set.
  [[nodiscard]] std::optional<std::size_t> rank() const { return data_.last.rank; }

  [[nodiscard]] double error_estimate() const { return data_.last.error_estimate; }
  [[nodiscard]] std::size_t iterations() const { return data_.last.iteration; }
  [[nodiscard]] double seconds() const { return data_.last.seconds; }

  /// In the order of the solver's sets.
  [[nodiscard]] const std::vector<SetReport>& constraints() const { return data_.constraints; }

  /// If the status is `infeasible`, the names of sets that have no graph in common.
  [[nodiscard]] const std::vector<std::string>& conflict() const { return data_.conflict; }

  /// Sentences for the user: a repaired input, a trivial answer, the sets in conflict.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return data_.warnings; }

 private:
  friend const detail::ResultData& detail::data_of(const Result& result);
  friend detail::ResultData detail::take_data(Result&& result);

  detail::ResultData data_;
};

}  // namespace gramsmith
