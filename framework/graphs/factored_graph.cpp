#include <algorithm>
#include <cmath>
#include <mutex>
#include <ranges>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/framework/graphs/factored_graph.hpp>
#include <gramsmith/framework/graphs/subgraphs.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>

namespace gramsmith {
namespace {

/// `given` and `product` have `width` numbers for each point, so an entry touches runs of memory.
GRAMSMITH_VECTORIZED void add_excess_product(const std::vector<detail::ListedEntry>& entries,
                                             const double* given, double* product,
                                             std::size_t width) {
  for (const detail::ListedEntry& entry : entries) {
    const double excess = entry.row == entry.column ? entry.excess / 2 : entry.excess;
    const std::size_t row = entry.row * width;
    const std::size_t column = entry.column * width;
#pragma omp simd
    for (std::size_t k = 0; k < width; ++k) {
      product[row + k] += excess * given[column + k];
      product[column + k] += excess * given[row + k];
    }
  }
}

/// Each point's place among `nodes`, or `points` if it has none.
arma::uvec places_among(const arma::uvec& nodes, arma::uword points) {
  if (!nodes.is_sorted("strictascend") || arma::any(nodes >= points)) {
    detail::reject("the nodes must be ascending, and below the graph's ", points, " points");
  }
  arma::uvec places(points, arma::fill::value(points));
  places(nodes) = detail::indices_below(nodes.n_elem);
  return places;
}

/// The nodes that share a mark, which is below `limit`, are a component.
detail::ComponentMap components_by_mark(arma::uvec marks, arma::uword limit) {
  std::vector<arma::uword> numbers(limit, limit);
  std::vector<arma::uword> sizes;
  for (arma::uword& mark : marks) {
    if (numbers[mark] == limit) {
      numbers[mark] = sizes.size();
      sizes.push_back(0);
    }
    mark = numbers[mark];
    ++sizes[mark];
  }
  return {std::move(marks), arma::uvec(sizes)};
}

/// Two nodes of BBᵀ have an edge where they share a column of the nonnegative B.
detail::ComponentMap components_by_columns(const arma::mat& factor) {
  const arma::uword n = factor.n_rows;
  detail::JoinedNodes columns(factor.n_cols);
  arma::uvec marks = factor.n_cols + detail::indices_below(n);
  for (arma::uword k = 0; k < factor.n_cols; ++k) {
    for (arma::uword node = 0; node < n; ++node) {
      if (factor.at(node, k) > 0.0) {
        columns.join(std::min(marks[node], k), k);
        marks[node] = k;
      }
    }
  }
  marks.transform(
      [&](arma::uword mark) { return mark < factor.n_cols ? columns.root(mark) : mark; });
  return components_by_mark(std::move(marks), factor.n_cols + n);
}

/// The diagonal of BBᵀ, without a copy of B.
arma::vec squared_row_lengths(const arma::mat& factor) {
  arma::vec squares(factor.n_rows);
  for (arma::uword k = 0; k < factor.n_cols; ++k) {
    squares += arma::square(factor.col(k));
  }
  return squares;
}

}  // namespace

struct FactoredGraph::Shared {
  detail::GraphFactors factors;
  std::once_flag built;
  arma::mat dense;
};

FactoredGraph::FactoredGraph(detail::GraphFactors factors) : shared_(std::make_shared<Shared>()) {
  factors.product = std::ranges::all_of(factors.listed, std::ranges::empty) &&
                    std::isinf(factors.usual.upper) &&
                    std::ranges::all_of(factors.factor, [](double entry) { return entry >= 0.0; });
  shared_->factors = std::move(factors);
}

FactoredGraph detail::product_graph(arma::mat factor) {
  ComponentMap components = components_by_columns(factor);
  return FactoredGraph({std::move(factor), {}, {.lower = 0.0}, std::move(components)});
}

bool detail::is_product(const FactoredGraph& graph) { return factors_of(graph).product; }

const detail::GraphFactors& factors_of(const FactoredGraph& graph) {
  return graph.shared_->factors;
}

const arma::mat& FactoredGraph::factor() const { return shared_->factors.factor; }

arma::mat FactoredGraph::times(const arma::mat& block) const {
  if (block.n_rows != size()) {
    detail::reject("a graph of ", size(), " points cannot multiply ", block.n_rows, " rows");
  }
  const arma::mat given = block.t();
  const arma::mat projected = given * factor();
  arma::mat product = projected * factor().t();
  for (const auto& piece : shared_->factors.listed) {
    add_excess_product(piece, given.memptr(), product.memptr(), given.n_rows);
  }
  return product.t();
}

arma::vec FactoredGraph::diagonal() const { return diagonal_of(shared_->factors); }

arma::vec detail::diagonal_of(const GraphFactors& factors) {
  arma::vec loops = squared_row_lengths(factors.factor);
  loops.clamp(factors.usual.lower, factors.usual.upper);
  for (const detail::ListedEntry& entry : std::views::join(factors.listed)) {
    if (entry.row == entry.column) {
      loops[entry.row] = entry.value;
    }
  }
  return loops;
}

arma::mat FactoredGraph::columns(const arma::uvec& nodes) const {
  const detail::GraphFactors& factors = shared_->factors;
  const arma::uword n = size();
  const arma::uvec places = places_among(nodes, n);
  arma::mat block = factor() * arma::mat(factor().rows(nodes)).t();
  block.clamp(factors.usual.lower, factors.usual.upper);
  for (const detail::ListedEntry& entry : std::views::join(factors.listed)) {
    if (places[entry.column] < n) {
      block.at(entry.row, places[entry.column]) = entry.value;
    }
    if (places[entry.row] < n) {
      block.at(entry.column, places[entry.row]) = entry.value;
    }
  }
  return block;
}

FactoredGraph FactoredGraph::subgraph(const arma::uvec& nodes) const {
  const detail::GraphFactors& whole = shared_->factors;
  const arma::uword n = size();
  const arma::uvec places = places_among(nodes, n);
  detail::GraphFactors part{factor().rows(nodes),
                            {},
                            whole.usual,
                            components_by_mark(whole.components.of_node(nodes), n)};
  part.factor = part.factor.cols(arma::find(arma::any(part.factor))).eval();
  for (const auto& piece : whole.listed) {
    std::vector<detail::ListedEntry>& kept = part.listed.emplace_back();
    for (const detail::ListedEntry& entry : piece) {
      if (places[entry.row] < n && places[entry.column] < n) {
        kept.push_back({static_cast<std::uint32_t>(places[entry.row]),
                        static_cast<std::uint32_t>(places[entry.column]), entry.value,
                        entry.excess});
      }
    }
    kept.shrink_to_fit();
  }
  return FactoredGraph(std::move(part));
}

const arma::mat& FactoredGraph::dense() const {
  std::call_once(shared_->built, [this] {
    const detail::GraphFactors& factors = shared_->factors;
    detail::require_within_limit(size());
    detail::require_memory(size(), 1.0);
    arma::mat graph(size(), size());
    detail::add_outer(detail::lower(graph), 0.0, 1.0, detail::columns(factor()));
    // This product may round differently from the one that the list was made from.
    graph.clamp(factors.usual.lower, factors.usual.upper);
    for (const detail::ListedEntry& entry : std::views::join(factors.listed)) {
      graph.at(entry.row, entry.column) = entry.value;
    }
    detail::mirror_lower(graph, graph);
    shared_->dense = std::move(graph);
  });
  return shared_->dense;
}

void detail::for_each_column(
    const FactoredGraph& graph,
    const std::function<void(arma::uword node, const arma::vec& column)>& visit) {
  const arma::uword n = graph.size();
  const arma::uword width = std::clamp<arma::uword>(n / 16, 1, 256);
  for (arma::uword first = 0; first < n; first += width) {
    const arma::mat block =
        graph.columns(arma::regspace<arma::uvec>(first, std::min(first + width, n) - 1));
    for (arma::uword j = 0; j < block.n_cols; ++j) {
      visit(first + j, block.unsafe_col(j));
    }
  }
}

// Of the nodes of one known component, only one set can hold most. Its columns need not be formed,
// since every edge that leaves it shows at the other end. So a few columns usually settle all.
detail::ComponentMap detail::connected_components(const FactoredGraph& graph) {
  if (is_product(graph)) {
    return components_by_columns(graph.factor());
  }
  constexpr std::size_t width = 128;
  const arma::uword n = graph.size();
  const ComponentMap& known = factors_of(graph).components;
  const arma::vec roundings = 1e-6 * arma::sqrt(squared_row_lengths(graph.factor()));
  JoinedNodes sets(n);
  for (arma::uword next = 0; next < n;) {
    std::vector<arma::uword> open;
    for (; next < n && open.size() < width; ++next) {
      if (2 * sets.size_with(next) <= known.sizes[known.of_node[next]]) {
        open.push_back(next);
      }
    }
    const arma::mat block = graph.columns(arma::uvec(open));
    for (std::size_t j = 0; j < open.size(); ++j) {
      for (const arma::uword other :
           arma::uvec(arma::find(arma::abs(block.col(j)) > roundings * roundings[open[j]]))) {
        sets.join(open[j], other);
      }
    }
  }
  arma::uvec roots(n);
  for (arma::uword node = 0; node < n; ++node) {
    roots[node] = sets.root(node);
  }
  return components_by_mark(std::move(roots), n);
}

}  // namespace gramsmith
