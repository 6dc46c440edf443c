#include <algorithm>
#include <cmath>
#include <ranges>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/graphs/laplacian_solver.hpp>
#include <gramsmith/framework/graphs/subgraphs.hpp>
#include <gramsmith/framework/linalg/conjugate_gradients.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/sparse_product.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/embedding/weighted_graph.hpp>
#include <gramsmith/solvers/nonnegative_factor/coarsening.hpp>

namespace gramsmith {
namespace {

constexpr std::string_view what = "a learner's graph";
/// Up to here, a block of vectors stays in the cache in any order.
constexpr arma::uword most_cached_nodes = 10'000;

/// A weight this small is no edge, since its inverse would overflow the scores.
double negligible(double largest) {
  if (largest > 1e100) {
    detail::reject(what, " has the weight ", largest, "; rescale it to at most 1e100");
  }
  return 1e-290 * std::max(largest, 1.0);
}

bool has_negative_weight(const FactoredGraph& graph) {
  const detail::GraphFactors& factors = factors_of(graph);
  bool found =
      std::ranges::any_of(std::views::join(factors.listed),
                          [](const detail::ListedEntry& entry) { return entry.value < 0.0; });
  if (!found && factors.usual.lower < 0.0) {
    detail::for_each_column(graph, [&](arma::uword /*node*/, const arma::vec& column) {
      found = found || column.min() < 0.0;
    });
  }
  return found;
}

bool stays_factored(const FactoredGraph& graph) {
  return detail::is_product(graph) ||
         (graph.size() > detail::max_direct_points && !has_negative_weight(graph));
}

}  // namespace

template <class Matrix>
std::optional<std::string> detail::drop_negative_weights(Matrix& weights) {
  const double least = weights.min();
  if (least >= 0.0) {
    return std::nullopt;
  }
  const bool is_rounding = least >= -1e-9 * weights.max();
  weights.transform([](double weight) { return std::max(weight, 0.0); });
  if (is_rounding) {
    return std::nullopt;
  }
  return concat("negative weights, down to ", least, ", were taken as zero");
}

template std::optional<std::string> detail::drop_negative_weights(arma::mat&);
template std::optional<std::string> detail::drop_negative_weights(arma::sp_mat&);

template <class Matrix>
void WeightedGraph::repair(Matrix& weights) {
  detail::require_square(weights, what);
  warning_ = detail::symmetrize(weights);
  if (const auto negative = detail::drop_negative_weights(weights)) {
    warning_ = warning_ ? detail::concat(*warning_, "; ", *negative) : negative;
  }
  loops_ = weights.diag();
  weights.clean(negligible(weights.max()));
  weights.diag().zeros();
}

WeightedGraph::WeightedGraph(arma::mat weights)
    : WeightedGraph(detail::GraphMatrix(std::move(weights))) {}

WeightedGraph::WeightedGraph(const arma::sp_mat& weights)
    : WeightedGraph(detail::GraphMatrix::borrow(weights)) {}

WeightedGraph::WeightedGraph(const FactoredGraph& weights)
    : WeightedGraph(detail::GraphMatrix(weights)) {}

WeightedGraph::WeightedGraph(detail::GraphMatrix weights) : weights_(std::move(weights)) {
  const FactoredGraph* factored = weights_.factored();
  if (factored == nullptr || !stays_factored(*factored)) {
    weights_.modify([this](auto& matrix) { repair(matrix); });
  } else {
    loops_ = factored->diagonal();
    nodes_ = detail::indices_below(size());
  }
}

WeightedGraph::WeightedGraph(detail::GraphMatrix weights, arma::uvec nodes, arma::vec loops)
    : weights_(std::move(weights)), nodes_(std::move(nodes)), loops_(std::move(loops)) {}

arma::mat WeightedGraph::times(const arma::mat& block) const {
  if (const FactoredGraph* factored = weights_.factored()) {
    arma::mat whole(factored->size(), block.n_cols);
    whole.rows(nodes_) = block;
    return factored->times(whole).rows(nodes_) - block.each_col() % loops_;
  }
  if (block.n_rows != size()) {
    detail::reject("a graph of ", size(), " nodes cannot multiply ", block.n_rows, " rows");
  }
  return is_dense() ? arma::mat(weights_.dense() * block)
                    : detail::symmetric_times(weights_.sparse(), block);
}

std::function<arma::mat(const arma::mat&)> WeightedGraph::multiplier() const {
  if (!weights_.is_sparse() || size() <= most_cached_nodes) {
    return [graph = *this](const arma::mat& block) { return graph.times(block); };
  }
  return [weights = weights_,
          order = detail::coarsen(weights_.sparse(), 1.0, 1).order](const arma::mat& block) {
    return detail::symmetric_times(weights.sparse(), block, order);
  };
}

bool WeightedGraph::is_product() const {
  return weights_.factored() != nullptr && detail::is_product(*weights_.factored());
}

arma::mat WeightedGraph::factor() const {
  return is_product() ? arma::mat(weights_.factored()->factor().rows(nodes_)) : arma::mat();
}

arma::vec WeightedGraph::degrees() const {
  // Taking the loops out of a factored product can leave a rounding error below zero.
  return arma::clamp(times(arma::ones(size())), 0.0, arma::datum::inf);
}

arma::vec WeightedGraph::edge_counts() const {
  if (weights_.is_sparse()) {
    return arma::spones(weights_.sparse()) * arma::ones(size());
  }
  arma::vec counts(size(), arma::fill::value(static_cast<double>(size() - 1)));
  for (arma::uword node = 0; is_dense() && node < size(); ++node) {
    counts[node] = static_cast<double>(arma::accu(weights_.dense().col(node) != 0.0));
  }
  return counts;
}

arma::mat WeightedGraph::dense() const {
  if (weights_.factored() != nullptr) {
    return times(arma::eye(size(), size()));
  }
  return weights_.visit_matrix([](const auto& matrix) { return arma::mat(matrix); });
}

arma::sp_mat WeightedGraph::sparse() const {
  return weights_.is_sparse() ? weights_.sparse() : arma::sp_mat(dense());
}

std::vector<arma::uvec> WeightedGraph::components() const {
  const FactoredGraph* factored = weights_.factored();
  return detail::groups_of(factored != nullptr && size() < factored->size()
                               ? detail::connected_components(factored->subgraph(nodes_))
                               : detail::connected_components(weights_));
}

std::vector<arma::uvec> WeightedGraph::components_without_faint(double share) const {
  if (weights_.factored() != nullptr) {
    return components();
  }
  const arma::vec least = share * (degrees() + loops_);
  if (is_dense()) {
    arma::mat firm = weights_.dense();
    for (arma::uword node = 0; node < size(); ++node) {
      const arma::vec weights = firm.col(node);
      firm.col(node) = weights % (weights >= arma::clamp(least, 0.0, least[node]));
    }
    return detail::groups_of(detail::connected_components(firm));
  }
  const arma::sp_mat firm =
      detail::with_entries(weights_.sparse(), [&](arma::uword i, arma::uword j, double weight) {
        return weight < std::min(least[i], least[j]) ? 0.0 : weight;
      });
  return detail::groups_of(detail::connected_components(firm));
}

WeightedGraph WeightedGraph::subgraph(const arma::uvec& nodes) const {
  if (nodes.n_elem == size()) {
    return *this;
  }
  const FactoredGraph* factored = weights_.factored();
  if (factored == nullptr) {
    return {is_dense() ? detail::GraphMatrix(arma::mat(weights_.dense()(nodes, nodes)))
                       : detail::GraphMatrix(detail::sparse_subgraph(weights_.sparse(), nodes)),
            {},
            loops_(nodes)};
  }
  // A copy would save little time, and take as much memory again.
  if (2 * nodes.n_elem > factored->size()) {
    return {weights_, nodes_(nodes), loops_(nodes)};
  }
  return {detail::GraphMatrix(factored->subgraph(nodes_(nodes))),
          detail::indices_below(nodes.n_elem), loops_(nodes)};
}

std::function<arma::mat(const arma::mat&)> WeightedGraph::solver(const arma::vec& excess) const {
  if (excess.n_elem != size() || !arma::all(excess >= 0.0)) {
    detail::reject("the excess must have a nonnegative entry for each of the ", size(), " nodes");
  }
  arma::vec grounded = excess;
  // Any node can be held at zero, but all others would hang on the faint link of an outlier.
  if (excess.is_zero()) {
    const arma::vec strengths = degrees();
    grounded[strengths.index_max()] = strengths.max();
  }
  if (weights_.factored() != nullptr) {
    return [graph = *this, diagonal = arma::vec(degrees() + grounded)](const arma::mat& right) {
      return detail::solve_by_products([&](const arma::mat& block) { return graph.times(block); },
                                       diagonal, right);
    };
  }
  return weights_.visit_matrix(
      [&](const auto& matrix) { return detail::laplacian_solver(matrix, grounded); });
}

std::function<arma::mat(const arma::mat&)> WeightedGraph::quick_solver(
    const arma::vec& excess, arma::uword most_left) const {
  return weights_.is_sparse() ? detail::factorized_laplacian(weights_.sparse(), excess, most_left)
                              : nullptr;
}

}  // namespace gramsmith
