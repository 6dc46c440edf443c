#include <algorithm>
#include <cmath>

#include <gramsmith/framework/linalg/block_products.hpp>
#include <gramsmith/framework/linalg/sparse_product.hpp>
#include <gramsmith/learners/affinities/metric_sample.hpp>
#include <gramsmith/learners/affinities/principal_axes.hpp>
#include <gramsmith/learners/affinities/whitening.hpp>
#include <gramsmith/learners/embedding/trimmed_graph.hpp>
#include <gramsmith/learners/fusion/coordinates.hpp>

namespace gramsmith::detail {
namespace {

// Chosen on the neighbour graphs of eight sets of views.
constexpr arma::uword diffusion_vectors = 50;
constexpr double diffusion_steps = 4.0;
constexpr double diffusion_residual = 1e-5;
/// Of the mean row's length. What is left of a shorter row is the eigensolver's error.
constexpr double faintest_diffusion_row = 1e-2;

}  // namespace

arma::mat with_unit_spread(arma::mat points) {
  points.each_row() -= arma::mean(points);
  const double largest = arma::abs(points).max();
  if (largest == 0.0) {
    return points;
  }
  points /= largest;
  const arma::mat scatter = product_in_blocks(points, Form::transposed, points);
  return points / std::sqrt(arma::norm(scatter, "fro") / static_cast<double>(points.n_rows));
}

arma::mat evened(arma::mat points) {
  points = with_unit_spread(std::move(points));
  const double power = evening_power(points);
  return with_unit_spread(shorten_rows(std::move(points), power));
}

arma::mat narrowed(arma::mat points, arma::uword most) {
  if (points.n_cols <= most) {
    return points;
  }
  arma::mat sample = metric_sample(points);
  sample.each_row() -= arma::mean(sample);
  return product_in_blocks(points, Form::plain, principal_axes(sample, most));
}

arma::mat joined_coordinates(const std::vector<MappedPoints>& metrics) {
  arma::mat joined;
  arma::uword widest = 0;
  for (const MappedPoints& mapped : metrics) {
    joined = arma::join_rows(joined, with_unit_spread(mapped.coordinates));
    widest = std::max(widest, mapped.coordinates.n_cols);
  }
  return with_unit_spread(narrowed(std::move(joined), widest));
}

arma::mat coordinates_of_graph(const arma::sp_mat& graph) {
  const WeightedGraph whole(graph);
  const arma::uvec linked = arma::find(whole.degrees() > 0.0);
  if (linked.n_elem < 3) {
    return arma::zeros(graph.n_rows, 1);
  }
  const WeightedGraph part = whole.subgraph(linked);
  const arma::vec counts = part.edge_counts();
  SpectralEmbedding embedding = spectral_embedding(
      part, no_copies(linked.n_elem), std::min(diffusion_vectors, linked.n_elem - 1),
      {is_network(counts) ? degree_damping(counts) : arma::vec(), diffusion_residual});
  // The first eigenvalue may dwarf the others, and tells nothing.
  const arma::vec kept = arma::clamp(1.0 - embedding.eigenvalues, 1e-9, 1.0);
  embedding.vectors.each_row() %=
      arma::pow(arma::clamp(kept / kept[1], 0.0, 1.0), diffusion_steps).t();
  const arma::vec lengths = arma::sqrt(arma::sum(arma::square(embedding.vectors), 1));
  const arma::uvec reached = arma::find(lengths > faintest_diffusion_row * arma::mean(lengths));
  arma::mat coordinates(graph.n_rows, kept.n_elem);
  coordinates.rows(linked(reached)) = arma::normalise(embedding.vectors.rows(reached), 2, 1);
  return coordinates;
}

arma::mat mean_of_neighbors(const arma::sp_mat& graph, const arma::mat& rows,
                            const arma::vec& is_known) {
  arma::vec totals = symmetric_times(graph, is_known);
  arma::mat sums = symmetric_times(graph, rows);
  sums.each_col() /= totals.replace(0.0, 1.0);
  return sums;
}

}  // namespace gramsmith::detail
