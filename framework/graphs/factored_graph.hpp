#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/graphs/components.hpp>

namespace gramsmith {

namespace detail {

/// An entry of the lower triangle where G is not simply BBᵀ.
struct ListedEntry {
  std::uint32_t row;
  std::uint32_t column;
  /// G there, exactly.
  double value;
  /// G − BBᵀ there.
  double excess;
};

struct GraphFactors {
  /// B. Each column is zero outside one component.
  arma::mat factor;
  /// In pieces, which bound the memory that growing a list wastes. No entry stands twice.
  std::vector<std::vector<ListedEntry>> listed;
  /// Every entry that is not listed lies in it. It holds zero.
  Interval usual;
  /// G is zero between them.
  ComponentMap components;
  /// Whether G is BBᵀ with B ≥ 0. The graph finds that out.
  bool product = false;
};

arma::vec diagonal_of(const GraphFactors& factors);

}  // namespace detail

/// A symmetric graph held as BBᵀ plus a sparse correction. Copies share their storage.
class FactoredGraph {
 public:
  explicit FactoredGraph(detail::GraphFactors factors);

  [[nodiscard]] arma::uword size() const { return factor().n_rows; }

  /// B, n × rank.
  [[nodiscard]] const arma::mat& factor() const;

  /// G · `block`, in time proportional to the storage.
  [[nodiscard]] arma::mat times(const arma::mat& block) const;

  [[nodiscard]] arma::vec diagonal() const;

  /// G's columns for `nodes`, which are ascending. Each call reads all of the storage.
  [[nodiscard]] arma::mat columns(const arma::uvec& nodes) const;

  /// A copy of G's rows and columns for `nodes`, which are ascending.
  [[nodiscard]] FactoredGraph subgraph(const arma::uvec& nodes) const;

  /// The n × n matrix, which the first call builds. Throws `InputError` if it would not fit.
  [[nodiscard]] const arma::mat& dense() const;

 private:
  friend const detail::GraphFactors& factors_of(const FactoredGraph& graph);

  struct Shared;
  std::shared_ptr<Shared> shared_;
};

namespace detail {

/// BBᵀ for a nonnegative B.
FactoredGraph product_graph(arma::mat factor);

/// Whether the graph is one such, with no correction. Much is then known from B alone.
bool is_product(const FactoredGraph& graph);

/// Shows each column in turn, and holds only a block of them at a time.
void for_each_column(const FactoredGraph& graph,
                     const std::function<void(arma::uword node, const arma::vec& column)>& visit);

/// An entry within the rounding of BBᵀ is no edge.
ComponentMap connected_components(const FactoredGraph& graph);

}  // namespace detail
}  // namespace gramsmith
