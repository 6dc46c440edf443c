#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/graphs/laplacian_solver.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/partial_eigensolver.hpp>
#include <gramsmith/framework/linalg/subspace_iteration.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/embedding/spectral_embedding.hpp>

namespace gramsmith::detail {
namespace {

/// Makes the Laplacian invertible, and is below the first gap of the longest path that we take.
constexpr double inverse_shift = 1e-11;

/// Below this, the singular vectors of a factor would be mostly rounding.
constexpr double least_factor_eigenvalue = 1e-9;

/// Past this size the neighbours are approximate, and further digits would only cost products. A
/// damped vector needs them all the same, since its faint rows are told from rounding.
constexpr arma::uword most_precise_points = 40'000;
constexpr double rough_residual = 1e-4;

/// Largest first.
arma::mat top_eigenvectors(arma::mat matrix, arma::uword k) {
  const arma::uword n = matrix.n_rows;
  const arma::uword width = (2 * k) + 16;
  // A forged graph's spectrum falls off quickly, so a few Krylov steps replace the decomposition.
  if (20 * width <= n) {
    PartialEigensolver partial;
    partial.bind(lower(matrix));
    partial.resize(width);
    for (arma::uword spent = 0; spent < n; spent += width) {
      partial.refine();
      if (arma::norm(partial.residuals(k), "fro") < 1e-8) {
        return arma::fliplr(partial.vectors().tail_cols(k));
      }
    }
  }
  decompose_in_place(matrix);
  return arma::fliplr(matrix.tail_cols(k));
}

/// D^-1/2 G D^-1/2, on the distinct points.
class NormalizedGraph {
 public:
  NormalizedGraph(const WeightedGraph& graph, const Copies& copies, const arma::vec& damping)
      : graph_(graph),
        multiply_(graph.multiplier()),
        copies_(copies),
        loops_(graph.loops()),
        degrees_(graph.degrees()) {
    // A loop gives a node without edges the eigenvalue 1 that every other component has.
    const arma::uvec lone = arma::find(degrees_ == 0.0);
    has_lone_nodes_ = !lone.is_empty();
    loops_(lone).ones();
    degrees_ += loops_;
    scale_ = inverse_roots(merged(degrees_));
    if (!damping.is_empty()) {
      scale_ %= damping(copies.originals);
    }
  }

  [[nodiscard]] arma::uword size() const { return scale_.n_elem; }

  [[nodiscard]] arma::mat times(const arma::mat& block) const {
    const arma::mat scaled = spread(block.each_col() % scale_);
    arma::mat product = multiply_(scaled);
    for (arma::uword column = 0; column < product.n_cols; ++column) {
      product.col(column) += scaled.col(column) % loops_;
    }
    product = merged(std::move(product));
    product.each_col() %= scale_;
    return product;
  }

  [[nodiscard]] arma::mat dense() const {
    arma::mat matrix = graph_.dense();
    matrix.diag() = loops_;
    if (!copies_.none()) {
      matrix = merged(merged(std::move(matrix)).t());
    }
    return scaled_on_both_sides(std::move(matrix), scale_);
  }

  /// The top `fewest` to `count` eigenpairs of this matrix, if the graph is a product BBᵀ of such a
  /// rank. They come from the singular vectors of the scaled B, which need no iteration.
  [[nodiscard]] std::optional<SpectralEmbedding> eigenpairs_of_factor(arma::uword fewest,
                                                                      arma::uword count) const {
    arma::mat factor = graph_.factor();
    if (factor.n_cols < fewest || has_lone_nodes_) {
      return std::nullopt;
    }
    arma::mat scaled = merged(std::move(factor));
    scaled.each_col() %= scale_;
    arma::mat directions = scaled.t() * scaled;
    arma::vec values = arma::reverse(decompose_in_place(directions));
    count = std::min(count, arma::accu(values > least_factor_eigenvalue * values.front()));
    if (count < fewest) {
      return std::nullopt;
    }
    values.resize(count);
    directions =
        arma::fliplr(directions.tail_cols(count)).eval().each_row() / arma::sqrt(values).t();
    return SpectralEmbedding{values, scaled * directions};
  }

  /// About (I − this)⁻¹, if the graph has a quick factorisation and no damping.
  [[nodiscard]] BlockProduct inverse() const {
    auto solve = graph_.quick_solver(inverse_shift * degrees_, most_core_nodes);
    if (!solve) {
      return nullptr;
    }
    return [this, solve = std::move(solve)](const arma::mat& block) -> arma::mat {
      const arma::mat solved = solve(spread(block.each_col() % scale_).each_col() % degrees_);
      return merged(solved.each_col() % degrees_).each_col() % scale_;
    };
  }

  /// Gives each copy the row of its original.
  [[nodiscard]] arma::mat spread(arma::mat rows) const {
    return copies_.none() ? std::move(rows) : arma::mat(rows.rows(copies_.place));
  }

 private:
  /// Adds up the rows of copies.
  [[nodiscard]] arma::mat merged(arma::mat rows) const {
    if (copies_.none()) {
      return rows;
    }
    arma::mat sums(copies_.originals.n_elem, rows.n_cols);
    for (arma::uword j = 0; j < rows.n_cols; ++j) {
      for (arma::uword node = 0; node < rows.n_rows; ++node) {
        sums.at(copies_.place[node], j) += rows.at(node, j);
      }
    }
    return sums;
  }

  const WeightedGraph& graph_;
  BlockProduct multiply_;
  const Copies& copies_;
  arma::vec loops_;
  arma::vec degrees_;
  arma::vec scale_;
  bool has_lone_nodes_ = false;
};

/// Of the normalised graph itself, and not yet of its Laplacian.
SpectralEmbedding top_eigenpairs(const WeightedGraph& graph, const NormalizedGraph& normalized,
                                 arma::uword count, const EmbeddingOptions& options) {
  if (auto found = normalized.eigenpairs_of_factor(options.fewest.value_or(count), count)) {
    return std::move(*found);
  }
  TopEigenvectors top;
  if (graph.is_dense() || graph.size() <= max_direct_points) {
    top = {top_eigenvectors(normalized.dense(), count), true};
  } else {
    // The eigensolver holds about ten blocks, each half as wide again as the embedding.
    require_bytes(15.0 * sizeof(double) * static_cast<double>(graph.size() * count),
                  concat(count, " eigenvectors of ", graph.size(), " points"));
    const bool is_rough = graph.size() > most_precise_points && options.damping.is_empty();
    const double residual = std::max(options.residual, is_rough ? rough_residual : 0.0);
    LongStep step("finding eigenvectors");
    top = filtered_eigenvectors(
        [&](const arma::mat& block) {
          step.advance();
          return normalized.times(block);
        },
        normalized.size(), count, residual,
        [&] { return options.damping.is_empty() ? normalized.inverse() : nullptr; });
  }
  const arma::vec values = arma::sum(top.vectors % normalized.times(top.vectors)).t();
  return {values, std::move(top.vectors), top.converged};
}

}  // namespace

SpectralEmbedding spectral_embedding(const WeightedGraph& graph, const Copies& copies,
                                     arma::uword count, const EmbeddingOptions& options) {
  const NormalizedGraph normalized(graph, copies, options.damping);
  SpectralEmbedding top = top_eigenpairs(graph, normalized, count, options);
  const double largest = options.damping.is_empty() ? 1.0 : top.eigenvalues.max();
  return {arma::sort(arma::clamp(1.0 - top.eigenvalues / largest, 0.0, 2.0)),
          normalized.spread(std::move(top.vectors)), top.converged};
}

}  // namespace gramsmith::detail
